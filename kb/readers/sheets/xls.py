"""XLS workbooks, in Excel's old binary format."""

from collections.abc import Iterator
from datetime import timedelta
from io import StringIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import xlrd

from kb.errors import InputError
from kb.readers.blocks import Block, Document
from kb.readers.limits import OFFICE_CONTAINER
from kb.readers.sheets.formats import shown
from kb.readers.sheets.workbook import Run, cell_text, in_font, sheet_blocks
from kb.readers.tables.grid import Cell, GridRow, Merge, merged_rows

_SHIFTS = {1: 1, 2: -1}


def read_xls(path: Path) -> Document:
    data = path.read_bytes()
    if data and not data.startswith((OFFICE_CONTAINER, b"\x09")):
        really = {b"P": ".xlsx", b"<": ".html"}.get(data.lstrip(b"\xef\xbb\xbf \r\n")[:1], ".csv")
        raise InputError(f"{path}: not an XLS workbook; if it is an export, rename it to {really}")
    try:
        book = (
            xlrd.open_workbook(
                file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO()
            )
            if data
            else None
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError(f"{path}: encrypted, and needs a password") from error
        raise
    return Document(_sheets(book) if book else ())


def _sheets(book: Any) -> Iterator[Block]:
    for sheet in book.sheets():
        rows = (
            GridRow([_cell(book, sheet, row, n) for n in range(sheet.row_len(row))], row + 1)
            for row in range(sheet.nrows)
        )
        merges = (Merge(range(a + 1, b + 1), range(c, d)) for a, b, c, d in sheet.merged_cells)
        yield from sheet_blocks(sheet.name, merged_rows(rows, merges), is_alone=book.nsheets == 1)


def _cell(book: Any, sheet: Any, row: int, column: int) -> Cell:
    cell = sheet.cell(row, column)
    style = book.xf_list[cell.xf_index]
    form = getattr(book.format_map.get(style.format_key), "format_str", None) or ""
    text = shown(_value(cell, form, book.datemode), form)
    changes = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
    runs = (
        (text[start:end], book.font_list[font])
        for (start, font), (end, _) in pairwise([*changes, (len(text), 0)])
    )
    said = cell_text(Run(t, bool(f.struck_out), _SHIFTS.get(f.escapement, 0)) for t, f in runs if t)
    own = book.font_list[style.font_index]
    return Cell(in_font(said, own.name), own.weight > 400)


def _value(cell: Any, form: str, date_system: int) -> object:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value)
    if cell.ctype != xlrd.XL_CELL_DATE:
        return cell.value
    if any(unit in form.lower() for unit in ("[h", "[m]", "[mm]", "[s")):
        return timedelta(days=cell.value)
    moment = xlrd.xldate_as_datetime(cell.value, date_system)
    return moment.time() if 0 <= cell.value < 1 else moment
