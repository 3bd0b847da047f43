"""Cuts text into sentences, and sentences into passages, without changing a character."""

import re
from collections.abc import Iterable, Iterator

from sentencex import get_sentence_boundaries

from kb.text.names import Span

PASSAGE_CHARS = 1500  # about 350 tokens, which an encoder takes beside a question
SENTENCE_CHARS = 700
_PLAUSIBLE_SENTENCE = 350

_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)
_PIECE = re.compile(rf"\S.{{0,{SENTENCE_CHARS - 1}}}(?=\s|\Z)|\S{{{SENTENCE_CHARS}}}", re.DOTALL)
_LINE_BREAKS = str.maketrans("\r\n", "  ")


def split_sentences(text: str) -> list[str]:
    """A line break inside a paragraph ends nothing. An endless sentence is cut at a space."""
    return [
        piece.of(sentence)
        for paragraph in _PARAGRAPH.findall(text)
        for sentence in _sentences_of(paragraph)
        for piece in _pieces(sentence)
    ]


def line_spans(sentence: str) -> list[Span]:
    """Where to cut a given "sentence" that is really a paragraph; a true one stays whole."""
    if len(sentence) <= _PLAUSIBLE_SENTENCE:
        return _pieces(sentence)
    spans, end = [], 0
    for part in split_sentences(sentence):
        start = sentence.index(part, end)
        end = start + len(part)
        spans.append(Span(start, end))
    return spans


def pack(sentences: Iterable[str], chars: int = PASSAGE_CHARS) -> Iterator[tuple[str, ...]]:
    """Groups consecutive sentences up to the size of a passage."""
    group: list[str] = []
    for sentence in sentences:
        if group and sum(map(len, group)) + len(sentence) > chars:
            yield tuple(group)
            group = []
        group.append(sentence)
    if group:
        yield tuple(group)


def _sentences_of(paragraph: str) -> Iterator[str]:
    start = 0
    for boundary in get_sentence_boundaries("en", paragraph.translate(_LINE_BREAKS))[:-1]:
        end = boundary["end_index"]
        # "Mamma Mia! is a film": a title's own mark ends no sentence.
        inside_title = boundary["boundary_symbol"] != "." and paragraph[end : end + 1].islower()
        if not inside_title:
            yield paragraph[start:end]
            start = end
    yield paragraph[start:]


def _pieces(sentence: str) -> list[Span]:
    """Stretches of at most SENTENCE_CHARS that cover the sentence; nearly always one."""
    return [Span(*piece.span()) for piece in _PIECE.finditer(sentence.rstrip())]
