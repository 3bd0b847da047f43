"""Finds the things that a question may be about. The parser chooses among them."""

from typing import NamedTuple

from kb.rdf.name_index import stem_key
from kb.rdf.names import Named, NameSource
from kb.text.names import Span, likeness, name_key, phrases, plain_title
from kb.text.words import STOP_WORDS

_MOST_PHRASES = 400  # bounds the work for a very long question; short phrases go first


class Linked(NamedTuple):
    """A thing, and the words that may mean it."""

    thing: Named
    span: Span
    fit: float  # 1 for a whole name as spelled, a little less for its stem, and less for a part
    by_label: bool


def link(question: str, source: NameSource) -> list[Linked]:
    spans: dict[str, Span] = {}
    for key, span in phrases(question, any_case=True):
        text = span.of(question)
        if not STOP_WORDS.issuperset(key.split()) or not text[1:].islower():
            spans.setdefault(text, span)
    found = []
    for text, things in source.called(sorted(spans, key=len)[:_MOST_PHRASES]).items():
        for thing in dict.fromkeys(things):
            fits = [name_fit(text, name) for name in thing.names]
            if max(fits) > 0:
                found.append(Linked(thing, spans[text], max(fits), fits[0] == max(fits)))
    return _longest_for_each_thing(found)


def name_fit(text: str, name: str) -> float:
    if name_key(text) in (name_key(name), name_key(plain_title(name))):
        return 1.0
    if stem_key(text) in (stem_key(name), stem_key(plain_title(name))):
        return 0.9
    return 0.8 * likeness(stem_key(text), stem_key(name))


def _longest_for_each_thing(found: list[Linked]) -> list[Linked]:
    kept: dict[Named, list[Linked]] = {}
    for linked in sorted(
        found, key=lambda x: (x.fit >= 0.9, x.span.end - x.span.start), reverse=True
    ):
        others = kept.setdefault(linked.thing, [])
        if not any(linked.span.meets(other.span) for other in others):
            others.append(linked)
    return [linked for group in kept.values() for linked in group]
