"""Describes each linked thing for the linker, and keeps the likely ones."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from pyoxigraph import Literal, NamedNode
from torch import Tensor

from engine.models.parser_models import Encoded
from graphs.semantic.structure import Entity
from kb.rdf.knowledge_base import Facts
from kb.rdf.linking import Linked, name_fit
from kb.rdf.names import Named
from kb.rdf.vocabulary import TYPE
from kb.text.names import Span
from kb.text.words import STOP_WORDS, words
from nn.guide import LINK_FEATURES, Linker

_KEPT, _KEPT_CLASSES = 40, 8
_LIKELY, _ANCHORS, _QUALIFYING = -3.0, 3, 200  # a logit; things asked about; values of each


class Mentioned(NamedTuple):
    linked: Linked
    logit: float  # that the question's query uses it


def likely_things(
    question: str, encoded: Encoded, found: Sequence[Linked], linker: Linker
) -> dict[Entity, Mentioned]:
    """Best first. A few classes are kept however unlikely, since they cost little to try."""
    if not found:
        return {}
    logits = linker(encoded.tokens, *link_inputs(question, encoded, found)).tolist()
    ranked = sorted(map(Mentioned, found, logits), key=lambda m: m.logit, reverse=True)
    classes = [m for m in ranked[_KEPT:] if m.linked.thing.members and m.linked.fit >= 0.9]
    return {
        Entity(m.linked.thing.term, m.linked.thing.names[0], m.linked.span): m
        for m in ranked[:_KEPT] + classes[:_KEPT_CLASSES]
    }


def with_class_words(
    things: dict[Entity, Mentioned], question: str, facts: Facts
) -> dict[Entity, Mentioned]:
    """In "the Oslo depot", where Oslo is a depot, the second word is a part of the name."""
    classes = [e for e, m in things.items() if m.linked.thing.members and m.linked.fit >= 0.9]
    pairs = [
        (entity, class_)
        for entity, mentioned in things.items()
        for class_ in classes
        if mentioned.linked.fit >= 0.9
        and isinstance(entity.term, NamedNode)
        and facts.vocabulary.is_plain(entity.term)
        and question[entity.span.end : class_.span.start].isspace()
    ]
    queries = [f"SELECT ?c WHERE {{ {entity.term} {TYPE} ?c }}" for entity, _ in pairs]
    found = dict(things)
    for (entity, class_), rows in zip(pairs, facts.select_each(queries), strict=True):
        if {"c": class_.term} in rows:
            logit = max(things[entity].logit, things[class_].logit)
            longer = entity._replace(span=Span(entity.span.start, class_.span.end))
            found = {e: m for e, m in found.items() if not e.span.meets(longer.span)}
            found[longer] = Mentioned(things[entity].linked, logit)
    return dict(sorted(found.items(), key=lambda item: item[1].logit, reverse=True))


def with_qualifying_things(
    things: dict[Entity, Mentioned], question: str, facts: Facts
) -> dict[Entity, Mentioned]:
    """Beside a show, one name may mean a role in it, however many namesakes are famous."""
    named = {e: m.logit for e, m in things.items() if not e.label.islower()}
    pooled = {  # that the word names anything at all
        span: math.log(sum(math.exp(logit) for e, logit in named.items() if e.span == span))
        for span in (entity.span for entity in named if entity.span.of(question).isalpha())
    }
    singles = {span: logit for span, logit in pooled.items() if logit > _LIKELY}
    likely = (entity for entity, logit in named.items() if logit > _LIKELY)
    anchors = [entity for entity in likely if singles.keys() - {entity.span}][:_ANCHORS]
    found, known = dict(things), {entity.term for entity in things}
    for anchor in anchors:
        for thing in _qualifying(anchor, facts):
            for span, logit in singles.items():
                word, label = span.of(question), thing.names[0]
                is_new = thing.term not in known and not span.meets(anchor.span)
                if is_new and not label.islower() and set(words(word)) <= set(words(label)):
                    linked = Linked(thing, span, name_fit(word, label), by_label=True)
                    found[Entity(thing.term, label, span)] = Mentioned(linked, logit)
    return dict(sorted(found.items(), key=lambda item: item[1].logit, reverse=True))


def _qualifying(anchor: Entity, facts: Facts) -> list[Named]:
    if not isinstance(anchor.term, NamedNode) or facts.vocabulary.is_plain(anchor.term):
        return []
    pattern = f"{anchor.term} ?p ?s . ?s ?q ?v {facts.vocabulary.only_qualifiers('?q')}"
    rows = facts.backend.select(f"SELECT DISTINCT ?v WHERE {{ {pattern} }} LIMIT {_QUALIFYING}")
    values = [value for row in rows if isinstance(value := row.get("v"), NamedNode)]
    names = facts.names(values)
    return [Named(value, names[value], incoming=1) for value in values]


def link_inputs(question: str, encoded: Encoded, found: Sequence[Linked]) -> tuple[Tensor, Tensor]:
    """Each mention's first and last token, and its features."""
    ends = torch.tensor([end for _, end in encoded.offsets[:-1]])
    places = torch.tensor([(linked.span.start + 1, linked.span.end) for linked in found])
    spans = torch.searchsorted(ends, places).clamp(1, len(ends) - 1)
    return spans, torch.tensor([_features(question, linked, found) for linked in found])


def _features(question: str, linked: Linked, found: Sequence[Linked]) -> list[float]:
    thing, span, text = linked.thing, linked.span, linked.span.of(question)
    rivals = [other for other in found if other.span == span and other is not linked]
    around = [other for other in found if other.span.holds(span) and other.span != span]
    said, has_capitals = words(text) or [""], not question[1:].islower()
    rival_fame = sum(_fame(other) for other in rivals if other.fit >= linked.fit - 0.1)
    return LINK_FEATURES.row(
        words={
            "fit": linked.fit,
            "is_exact": linked.fit == 1,
            "is_whole_name": linked.fit >= 0.9,
            "by_label": linked.by_label,
            "count": min(len(said), 6) / 3,
            "length": min(len(text), 30) / 15,
            "ends_in_stop_word": said[0] in STOP_WORDS or said[-1] in STOP_WORDS,
            "is_capitalised": has_capitals and text[0].isupper() and span.start > 0,
            "is_lower_case": has_capitals and text.islower(),
        },
        thing={
            "is_proper": isinstance(thing.term, Literal) or not thing.names[0].islower(),
            "incoming": math.log1p(thing.incoming) / 5,
            "outgoing": math.log1p(thing.outgoing) / 5,
            "members": math.log1p(thing.members) / 5,
        },
        rivals={
            "fame_share": _fame(linked) / (_fame(linked) + rival_fame),
            "has_whole_name": any(other.fit >= 0.9 for other in rivals),
            "inside_whole_name": any(other.fit >= 0.9 for other in around),
            "inside_any": bool(around),
            "crosses_whole_name": any(
                other.fit >= 0.9 and other.span.meets(span) and not span.holds(other.span)
                for other in found
            ),
        },
    )


def _fame(linked: Linked) -> float:
    return 1.0 + linked.thing.incoming + linked.thing.outgoing
