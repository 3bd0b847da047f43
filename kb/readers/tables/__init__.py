"""Reads a grid of any format as its author meant it: rows that carry their column names."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from kb.readers.blocks import Block, Doubt, Paragraph
from kb.readers.tables.body import body_tables, form_tables
from kb.readers.tables.forms import is_form, is_pairs
from kb.readers.tables.grid import GridRow, filled_rows
from kb.readers.tables.headers import Header, column_names, find_header, under_lone_name
from kb.readers.tables.kinds import Kind, kind_of
from kb.readers.tables.regions import LOOKED_AT, regions

_LONGEST_CAPTION = 100


def table_blocks(
    grid: Iterable[GridRow], caption: str = "", *, is_headless: bool = False
) -> Iterator[Block]:
    """No cell is dropped. `is_headless` where the author left the header's cells blank."""
    if caption:
        yield Paragraph(caption)
    captions = [caption] * (0 < len(caption) <= _LONGEST_CAPTION)
    for region in regions(filled_rows(grid)):
        if isinstance(region, Doubt):
            yield region
        else:
            yield from _region_blocks(region, captions, is_headless)


def _region_blocks(
    rows: Iterator[GridRow], captions: list[str], is_headless: bool
) -> Iterator[Block]:
    opening = list(islice(rows, LOOKED_AT))
    if all(row.is_line for row in opening) and not _is_column(opening):
        yield from map(_line, chain(opening, rows))
        return
    lines = next((n for n, row in enumerate(opening) if not row.is_line), 0)
    is_headless = is_headless and not opening[0].is_marked
    is_narrow = all(len(row.cells) <= 2 for row in opening)
    if (is_form(opening[lines:]) and not under_lone_name(opening)) or (is_headless and is_narrow):
        yield from map(_line, opening[:lines])
        yield from form_tables(chain(opening[lines:], rows), captions + _title(opening[:lines]))
        return
    header = Header(0, 0) if is_headless else find_header(opening)
    above, body = opening[: header.start], opening[header.stop :]
    for are_pairs, run in groupby(above, key=is_pairs):
        remarks = list(run)
        yield from form_tables(remarks, captions) if are_pairs else map(_line, remarks)
    if header.doubt:
        yield Doubt(header.doubt)
    names = opening[header.start : header.stop]
    yield from body_tables(chain(body, rows), column_names(names), names, captions + _title(above))


def _is_column(rows: Sequence[GridRow]) -> bool:
    """Whether rows of one cell are a table of one column, and not lines of prose."""
    name = rows[0].first.text
    is_name = kind_of(name) in (Kind.LABEL, Kind.WORDS) or " " not in name
    return len(rows) > 1 and is_name and not rows[0].is_wide and not name.endswith((".", ":"))


def _line(row: GridRow) -> Paragraph:
    return Paragraph(" ".join(cell.text for cell in row.distinct), row.links, row.page)


def _title(above: Sequence[GridRow]) -> list[str]:
    lines = (row.first.text for row in above if row.is_line)
    return [text for text in lines if len(text) <= _LONGEST_CAPTION and ": " not in text][:1]
