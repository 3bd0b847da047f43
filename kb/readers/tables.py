"""Turns a table of any format into rows that carry their column names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from kb.readers.outline import Block, paragraph, tidy
from kb.text.sentences import SENTENCE_CHARS, split_sentences

_LOOKED_AT = 50  # rows that the header is looked for in
_LONGEST_SUBJECT, _WIDEST_SPAN = 60, 100
_AMOUNT = re.compile(r"(?!(19|20)\d\d$)[-+$€£]?\d[\d.,]*%?")  # but not a year


class TableRow(NamedTuple):
    cells: Sequence[str]
    number: int  # as a person would count to it
    links: Sequence[str] = ()
    page: int | None = None


class Cell(NamedTuple):
    """A cell of a table in markup, with its spans as they were typed."""

    text: str
    links: Sequence[str]
    rowspan: str
    colspan: str


def spanned_rows(table: Iterable[Iterable[Cell]]) -> Iterator[TableRow]:
    """A cell that spans rows is repeated in each."""
    spanning: dict[int, tuple[str, int]] = {}  # by column: its text, and the last row it reaches
    for number, row in enumerate(table):
        texts, links = list[str](), list[str]()
        for cell in [*row, None]:
            while spanning.get(len(texts), ("", -1))[1] >= number:
                texts.append(spanning[len(texts)][0])
            if cell:
                spanning[len(texts)] = cell.text, number + _span(cell.rowspan) - 1
                texts += [cell.text, *[""] * (min(_span(cell.colspan), _WIDEST_SPAN) - 1)]
                links += cell.links
        yield TableRow(texts, number or 1, links)


def table_blocks(table: Iterable[TableRow]) -> Iterator[Block]:
    """Titles above the header are kept as text. No cell is dropped, even one with no column."""
    tidied = (row._replace(cells=list(map(tidy, row.cells))) for row in table)
    rows = (row for row in tidied if any(row.cells))
    opening = list(islice(rows, _LOOKED_AT))
    place = _header_place(opening)
    for row in opening[: place or 0]:
        yield paragraph(" ".join(row.cells), row.links, row.page)
    header = [] if place is None else opening[place].cells
    columns = [name.replace("_", " ") for name in header]
    for row in chain(opening if place is None else opening[place + 1 :], rows):
        if row.cells != header:  # a header that is repeated on each page
            yield row_block(zip_longest(columns, row.cells, fillvalue=""), row)


def row_block(fields: Iterable[tuple[str, str]], row: TableRow) -> Block:
    filled = [(column, cell) for column, cell in fields if cell]
    text = "; ".join(f"{column}: {cell}" if column else cell for column, cell in filled)
    sentences = [text] if len(text) <= SENTENCE_CHARS else split_sentences(text)
    names = (cell for _, cell in filled[:2] if any(map(str.isalpha, cell)))
    subject = next(names, "")
    subject = subject if len(subject) <= _LONGEST_SUBJECT else ""
    return Block(tuple(sentences), tuple(row.links), row.page, row.number, subject)


def _header_place(rows: Sequence[TableRow]) -> int | None:
    """The first row that is about as full as most, unless it is plainly data."""
    if len(rows) < 2:
        return None
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = max(
        Counter(n for n in filled if n > 1 or max(filled) == 1).items(), key=lambda pair: pair[::-1]
    )[0]
    place = next(n for n, count in enumerate(filled) if count >= min(usual, max(2, 0.6 * usual)))
    is_data = any(map(_AMOUNT.fullmatch, rows[place].cells)) or place == len(rows) - 1
    return None if is_data else place


def _span(stated: str) -> int:
    return max(int(stated), 1) if stated.strip().isdecimal() and len(stated) < 9 else 1
