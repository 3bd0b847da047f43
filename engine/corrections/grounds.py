"""What a new correction rests on, and whether an old one's grounds are still there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from engine.corrections import quoting
from engine.corrections.quoting import digest_of
from kb.corrections import Correction, Quote
from kb.errors import InputError
from kb.index.index import Index
from kb.index.targets import real_path
from kb.passage import Passage
from kb.source import PassageSource

# The best passages for a question, among these or else among all.
Search = Callable[[PassageSource, str, Sequence[Passage] | None], list[Passage]]
_NOTED, _WATCHED = 20, 3  # of the passages nearest to a question that has no answer
_NAMESAKES = 50


class Standing(NamedTuple):
    """A correction that holds, and where its grounds are now."""

    correction: Correction
    passages: list[Passage]  # one for each quote
    file: str


def grounded(
    index: Index, search: Search, question: str, answer: str | None, target: str | None
) -> Correction:
    """`target` names a passage or a file. Without one, a passage must have the answer's words."""
    source = index.current().passages
    correction = Correction(question=question, answer=answer, made=date.today().isoformat())
    if answer is None and target is not None:
        raise InputError('"I don\'t know" rests on no passage, so it takes no source')
    if answer is None:
        return replace(correction, nearest=tuple(_nearest(source, question, _NOTED)))
    named = None if target is None else list(index.passages([target]))
    if target is not None and (file := _file_named(index, target)):
        correction = replace(correction, file=file, fingerprint=index.fingerprints()[file])
        if not any(map(str.isalpha, answer)):
            return correction  # a count may well stand in some row, by chance

    def rank(passages: Sequence[Passage] | None) -> list[Passage]:
        return search(source, question, passages)

    if not quoting.is_verdict(answer):
        among = quoting.candidates(source, question, answer) if named is None else named
        if quotes := quoting.quotes_for(question, [answer], among, rank):
            return replace(correction, quotes=tuple(quotes))
        items = quoting.items_of(answer)
        if quotes := quoting.quotes_for(question, items, among, rank):
            return replace(correction, quotes=tuple(quotes), items=tuple(items))
    if correction.file:
        return correction
    best = next((passage for passage in rank(named) if passage.sentences), None)
    if best is None or (named is None and not quoting.is_verdict(answer)):
        nearest = f"; the nearest passage is {best.id}" if best else ""
        raise InputError(
            f"no passage says {answer!r}, so use its words, or give the passage or the file that "
            f"the answer rests on as its source{nearest}"
        )
    return replace(correction, quotes=(quoting.telling_quote(question, best),))


def standing(correction: Correction, index: Index) -> Standing | None:
    """None where it has lapsed. Grounds that have only moved are followed."""
    source, file = index.current().passages, correction.file
    if correction.answer is None:
        is_news = set(_nearest(source, correction.question, _WATCHED)) - set(correction.nearest)
        return None if is_news else Standing(correction, [], "")
    if file:
        now = index.fingerprints()
        names = [file] if file in now else now
        file = next((name for name in names if now[name] == correction.fingerprint), "")
    passages = [p for quote in correction.quotes if (p := _passage_of(quote, source))]
    if len(passages) < len(correction.quotes) or (correction.file and not file):
        return None
    return Standing(correction, passages, file)


def _file_named(index: Index, target: str) -> str | None:
    path = str(real_path(target))
    return path if index.fingerprints().get(path) else None


def _passage_of(quote: Quote, source: PassageSource) -> Passage | None:
    """A copy in another document stands in only if the quote's own is gone."""
    [found] = source.mentioning([quote.sentence], "", _NAMESAKES)
    [own] = source.named([quote.document], quote.sentence, _NAMESAKES)
    is_there = any(passage.document == quote.document for passage in own.passages)
    same = (p for p in (*own.passages, *found.passages) if digest_of(p) == quote.digest)
    return next((p for p in same if p.document == quote.document or not is_there), None)


def _nearest(source: PassageSource, question: str, limit: int) -> list[str]:
    hits = [*source.search(question, limit), *source.similar(question, limit)]
    return list(dict.fromkeys(digest_of(hit.passage) for hit in hits))
