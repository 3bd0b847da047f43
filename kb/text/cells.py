"""Finds the cells in the text of a table row, which reads `column: value; column: value`."""

import re
from typing import NamedTuple

from kb.text.names import Span

_COLUMN = re.compile(r"(?:^|; )([^:;]{1,60}): ")
_KEY = re.compile(r"[^\W_]{0,3}\d{1,4}|[A-Z]")


class Cell(NamedTuple):
    whole: Span  # with its column's name
    value: Span


def cells(row: str) -> list[Cell]:
    columns = list(_COLUMN.finditer(row))
    ends = [*(column.start() for column in columns[1:]), len(row)]
    return [
        Cell(Span(column.start(1), end), Span(column.end(), end))
        for column, end in zip(columns, ends, strict=False)
    ]


def cell_with(value: str, row: str) -> Span | None:
    """The first cell that has just this value, and not one that only begins with it."""
    found = re.search(rf": ({re.escape(value)})(?:;|\.?\s*$)", row)
    return Span(*found.span(1)) if found else None


def keys(row: str) -> list[Span]:
    """Cells such as `grade: 3`, whose value names something only together with its column."""
    return [cell.whole for cell in cells(row) if _KEY.fullmatch(cell.value.of(row))]


def clash(one: str, other: str) -> bool:
    """Whether one row's first column is also in the other, with another value."""
    first, second = (
        {row[whole.start : value.start]: value.of(row) for whole, value in cells(row)}
        for row in (one.casefold(), other.casefold())
    )
    leading = {*list(first)[:1], *list(second)[:1]}
    return any(first[column] != second[column] for column in leading & first.keys() & second.keys())


def within_cell(span: Span, row: str) -> Span:
    """The part of the span that is in the first value that it meets. A one-word value is whole."""
    value = next((cell.value for cell in cells(row) if cell.value.meets(span)), None)
    if value is None:
        return span
    if " " not in value.of(row):
        return value
    return Span(max(span.start, value.start), min(span.end, value.end))
