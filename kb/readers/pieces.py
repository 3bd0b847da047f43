"""Blocks as runs of sentences, and how those are packed when they exceed one passage."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kb.passage import PartKind
from kb.readers.blocks import Note, Row
from kb.readers.characters import tidy
from kb.text.sentences import PASSAGE_CHARS, SENTENCE_CHARS, pack, split_sentences

_LONGEST_LEAD = 400  # characters that are repeated, at the most


class Piece(NamedTuple):
    kind: PartKind
    sentences: tuple[str, ...]
    links: Sequence[str] = ()
    page: int | None = None
    depth: int = 0  # how many lists it is in
    marker: str = ""


def size(pieces: Iterable[Piece]) -> int:
    return sum(len(sentence) for piece in pieces for sentence in piece.sentences)


def prose_pieces(
    kind: PartKind,
    text: str,
    links: Sequence[str],
    page: int | None,
    depth: int = 0,
    marker: str = "",
) -> Iterator[Piece]:
    """One for each line."""
    for line in filter(None, map(tidy, text.split("\n"))):
        yield Piece(
            "item" if marker else kind, tuple(split_sentences(line)), links, page, depth, marker
        )
        marker = ""


def code_piece(text: str, page: int | None, depth: int, marker: str) -> Piece:
    lines = filter(None, map(str.strip, text.split("\n")))
    return Piece("code", tuple(s for line in lines for s in _whole(line)), (), page, depth, marker)


def row_pieces(row: Row, is_form: bool) -> list[Piece]:
    """A row reads `column: value; column: value`, and a form has a line for each label."""
    said = [f"{column}: {value}" if column else value for column, value in row.cells]
    lines = said if is_form else ["; ".join(said)]
    pieces = [Piece("paragraph", _whole(line), row.links, row.page) for line in lines]
    if not is_form and size(pieces) > PASSAGE_CHARS and len(said[0]) < _LONGEST_LEAD:
        rest = Piece("item", _whole("; ".join(said[1:])), row.links, row.page, depth=1)
        pieces = [Piece("paragraph", (said[0],), (), row.page), rest]  # so the key is repeated
    notes = (block for block in row.inner if isinstance(block, Note))
    pieces += (p for note in notes for p in prose_pieces("note", note.text, note.links, row.page))
    return [piece for piece in pieces if piece.sentences]


def packed(pieces: Sequence[Piece]) -> Iterator[Sequence[Piece]]:
    """A passage that starts inside a list repeats its lead-in, and the items that it is within."""
    if len(pieces) == 1 and size(pieces) <= PASSAGE_CHARS:
        yield pieces
        return
    passage: list[Piece] = []
    leads: list[Piece] = []
    used = 0
    for whole in pieces:
        can_lead = whole.kind == "item" or (whole.kind == "paragraph" and not whole.depth)
        if can_lead:
            leads = [lead for lead in leads if lead.depth < whole.depth]
        repeated = leads if size(leads) <= _LONGEST_LEAD else leads[:1]
        for number, sentences in enumerate(pack(whole.sentences, PASSAGE_CHARS - size(repeated))):
            piece = whole._replace(sentences=sentences, marker="" if number else whole.marker)
            if passage and (used + size([piece]) > PASSAGE_CHARS or piece.page != passage[-1].page):
                yield from [passage] if passage != list(repeated) else []
                passage, used = list(repeated), size(repeated)
            passage.append(piece)
            used += size([piece])
        if can_lead:
            lead = whole.sentences[:1] if whole.depth else whole.sentences[-1:]
            leads += [whole._replace(sentences=lead)] if len(lead[0]) <= _LONGEST_LEAD else []
    yield passage


def _whole(line: str) -> tuple[str, ...]:
    return (line,) if len(line) <= SENTENCE_CHARS else tuple(split_sentences(line))
