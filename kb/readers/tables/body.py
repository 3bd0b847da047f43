"""Gives each value its label, once it is known where the labels are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from kb.readers.blocks import Block, Paragraph, Row, Table
from kb.readers.tables.grid import Cell, GridRow
from kb.readers.tables.headers import as_label

_ROWS_AT_ONCE, _PAIRS_IN_A_ROW, _LONGEST_SECTION = 1000, 12, 100
# The models' vocabularies lack these signs, so yes and no would read alike.
_SIGNS = dict.fromkeys("✓✔✅☑☒🗸", "yes") | dict.fromkeys("✗✘✖✕❌☐", "no")


def body_tables(
    body: Iterable[GridRow], names: Sequence[str], header: Sequence[GridRow], captions: list[str]
) -> Iterator[Block]:
    """A line across the table names the rows under it, or else is a remark."""
    repeats, rows = [row.texts for row in header if len(names) > 1], list[Row]()
    section, continues = list[str](), False
    yield from (note for row in header for cell in row.cells for note in cell.inner)
    has_sections = None
    for row, following in pairwise(chain(body, [None])):
        assert row is not None
        if has_sections is None:  # plain lines are sections where the body opens with one
            has_sections = len(names) > 2 and len(row.cells) == 1
        is_across = (len(names) > 1 or row.is_wide) and _is_across(row, has_sections)
        if rows and (is_across or len(rows) == _ROWS_AT_ONCE):
            yield Table(rows, captions + section, continues)
            rows, continues = [], True
        if not is_across:
            rows += [] if row.texts in repeats else [_row(row, names)]
        elif following and not following.is_line and len(row.first.text) <= _LONGEST_SECTION:
            section = [as_label(row.first.text)]
        else:
            yield Paragraph(row.first.text, row.links, row.page)
    yield from [Table(rows, captions + section, continues)] if rows else []


def form_tables(form: Iterable[GridRow], captions: list[str]) -> Iterator[Block]:
    """Labels and values describe one thing, so they stay together, a dozen at a time."""
    groups: list[tuple[list[str], list[GridRow]]] = [([], [])]
    for row in form:
        if row.is_line and (row.is_wide or (row.gap and not row.first.text.endswith(":"))):
            groups.append(([as_label(row.first.text)], []))
        elif len(groups[-1][1]) == _PAIRS_IN_A_ROW:
            groups.append((groups[-1][0], [row]))
        elif any(other.first.text == row.first.text for other in groups[-1][1][:1]):
            groups.append((groups[-1][0], [row]))  # the form again, for the next thing
        else:
            groups[-1][1].append(row)
    for number, (section, rows) in enumerate(groups):
        if rows:
            yield Table([_record(rows)], captions + section, number > 0, is_form=True)
        else:
            yield from map(Paragraph, section)


def _is_across(row: GridRow, has_sections: bool) -> bool:
    if len(row.cells) > 1 and not (row.cells[1].from_left or not row.cells[0].text):
        return False  # the usual row, told quickly
    return (
        row.is_line
        and not row.first.from_above
        and bool((row.is_wide and row.columns[0] == 0) or row.is_marked or row.gap or has_sections)
    )


def _row(row: GridRow, names: Sequence[str]) -> Row:
    named = zip(chain(names, [""] * len(row.cells)), row.cells, strict=False)
    return _filled(row, row.links, list(named))


def _record(rows: Sequence[GridRow]) -> Row:
    named: list[tuple[str, Cell]] = []
    for row in rows:
        cells = row.distinct
        while cells:
            label = cells.pop(0)
            if cells and not (label.text.endswith(":") and cells[0].text.endswith(":")):
                value = cells.pop(0)
                named.append(
                    (as_label(label.text), value._replace(inner=[*label.inner, *value.inner]))
                )
            else:
                named.append(("", label))
    return _filled(rows[0], [link for row in rows for link in row.links], named)


def _filled(row: GridRow, links: Sequence[str], named: Sequence[tuple[str, Cell]]) -> Row:
    cells: list[tuple[str, str]] = []
    for name, cell in named:
        is_repeat = (
            cell.from_left and cells and (cells[-1][0] == name or cell.text == named[0][1].text)
        )
        if cell.text and not is_repeat:  # "Total" across three columns is said once
            cells.append((name, _value(cell.text)))
    inner = [_within(block, name, cells[:1]) for name, cell in named for block in cell.inner]
    return Row(cells, row.number, links, row.page, inner)


def _within(block: Block, column: str, key: Sequence[tuple[str, str]]) -> Block:
    """The rows of a table in a cell say whose cell it is."""
    if not isinstance(block, Table):
        return block
    rows = [
        row._replace(
            cells=[*key, *row.cells], inner=[_within(inner, "", key) for inner in row.inner]
        )
        for row in block.rows
    ]
    return replace(block, rows=rows, captions=[*filter(None, [column]), *block.captions])


def _value(text: str) -> str:
    if meaning := _SIGNS.get(text.rstrip("\ufe0f")):
        return f"{text} ({meaning})"
    return re.sub(r"(?<![.,;:!?])\n", ", ", text).replace("\n", " ") if "\n" in text else text
