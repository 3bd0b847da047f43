"""XLSX workbooks, a row at a time."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from kb.readers.blocks import Block, Document, Doubt
from kb.readers.limits import check_zip
from kb.readers.office.package import is_strict, transitional
from kb.readers.sheets.formats import shown
from kb.readers.sheets.workbook import Run, cell_text, in_font, sheet_blocks
from kb.readers.tables.grid import EMPTY, Cell, GridRow, Merge, merged_rows

# openpyxl gives none of these while it streams.
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?!<v>[^<])')
_STYLED_IN_CELL = re.compile(rb"<is>\s*<r>")
_SHIFTS = {"superscript": 1, "subscript": -1}
_REMARKS = re.compile(r"xl/(threaded)?comments", re.IGNORECASE)


def read_xlsx(path: Path) -> Document:
    check_zip(path)
    return Document(_sheets(path))


def _sheets(path: Path) -> Iterator[Block]:
    with ExitStack() as files:

        def opened() -> IO[bytes]:
            return files.enter_context(transitional(path) if is_strict(path) else path.open("rb"))

        @cache
        def book(*, as_typed: bool, streams: bool) -> Any:
            with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
                return load_workbook(opened(), streams, data_only=not as_typed, rich_text=True)

        package, sheets = ZipFile(opened()), book(as_typed=False, streams=True).worksheets
        for sheet in sheets:
            merges, has_formulas, streams = _scanned(package.read(sheet._worksheet_path))  # noqa: SLF001
            forms = (
                book(as_typed=typed, streams=streams) for typed in sorted({False, has_formulas})
            )
            rows = merged_rows(_rows(*(form[sheet.title] for form in forms)), merges)
            yield from sheet_blocks(sheet.title, rows, is_alone=len(sheets) == 1)
            if has_formulas:
                yield Doubt(
                    f"formulas on {sheet.title} have no saved result, and were read as typed"
                )
        if any(map(_REMARKS.match, package.namelist())):
            yield Doubt("the comments on its cells were not read")


def _scanned(markup: bytes) -> tuple[list[Merge], bool, bool]:
    """A sheet's merges, whether a formula lacks its value, and whether it can be streamed."""
    bounds = (range_boundaries(place.decode()) for place in _MERGE.findall(markup))
    merges = [
        Merge(range(top, end + 1), range(left - 1, right)) for left, top, right, end in bounds
    ]
    return merges, bool(_UNCALCULATED.search(markup)), not _STYLED_IN_CELL.search(markup)


def _rows(sheet: Any, as_typed: Any = None) -> Iterator[GridRow]:
    for each in (each for each in (sheet, as_typed) if hasattr(each, "reset_dimensions")):
        each.reset_dimensions()  # some programs state them wrongly, which would cut rows off
    pairs = zip(sheet.rows, as_typed.rows if as_typed else repeat(None), strict=False)
    for number, (cells, typed) in enumerate(pairs, 1):
        # A formula that was never calculated has no value, and is kept as it was typed.
        both = zip(cells, typed or cells, strict=True)
        yield GridRow([_cell(f if _lacks_value(cell) else cell) for cell, f in both], number)


def _lacks_value(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n"


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return EMPTY
    font = cell.font
    if isinstance(value, CellRichText):
        runs = [_run(str(part), getattr(part, "font", font)) for part in value]
    else:
        runs = [
            Run(shown(getattr(value, "text", value), cell.number_format or ""), bool(font.strike))
        ]
    return Cell(in_font(cell_text(runs), font.name), bool(font.b))


def _run(text: str, font: Any) -> Run:
    return Run(text, bool(font.strike), _SHIFTS.get(font.vertAlign, 0))
