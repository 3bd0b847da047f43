"""XLSX workbooks. A cell is read as it is shown, but never rounded."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from kb.passage import Passage
from kb.readers.limits import check_zip, parsing
from kb.readers.outline import Element, Heading, file_passages
from kb.readers.tables import TableRow, table_blocks

_CURRENCY = re.compile(r"[€£¥]|\$(?![^\[]*\])|(?<=\[\$)[^-\]]+")


def read_spreadsheet(path: Path) -> Iterator[Passage]:
    return file_passages(path, _sheets(path))


def _sheets(path: Path) -> Iterator[Element]:
    with parsing(path, "an XLSX workbook"), path.open("rb") as one, path.open("rb") as other:
        check_zip(path)
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            values = load_workbook(one, read_only=True, data_only=True)
            formulas = load_workbook(other, read_only=True)
        for sheet, as_typed in zip(values.worksheets, formulas.worksheets, strict=True):
            blocks = table_blocks(_rows(sheet, as_typed))
            if first := next(blocks, None):
                if len(values.worksheets) > 1 or not re.fullmatch(r"Sheet\d*", sheet.title):
                    yield Heading(sheet.title, 2)
                yield first
                yield from blocks


def _rows(sheet: Any, as_typed: Any) -> Iterator[TableRow]:
    for each in (sheet, as_typed):
        each.reset_dimensions()  # some programs state them wrongly, which would cut rows off
    for number, (cells, typed) in enumerate(zip(sheet.rows, as_typed.rows, strict=True), 1):
        # A formula that was never calculated has no value, and is kept as it was typed.
        pairs = zip(cells, typed, strict=True)
        yield TableRow(
            [_shown(formula if cell.value is None else cell) for cell, formula in pairs], number
        )


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(
            Decimal(f"{value:.15g}" if isinstance(value, float) else value),
            cell.number_format or "",
        )
    return "" if value is None else str(getattr(value, "text", value))


def _number(value: Decimal, form: str) -> str:
    if "%" in form:
        return f"{value.scaleb(2):f}%"
    if re.fullmatch("0+", form) and value == int(value):  # a code that keeps its leading zeros
        return f"{int(value):0{len(form)}}"
    currency = _CURRENCY.search(form)
    digits = f"{value:,f}" if "#,#" in form else f"{value:f}"
    return f"{currency[0]}{digits}" if currency else digits
