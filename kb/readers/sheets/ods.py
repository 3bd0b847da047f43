"""ODS workbooks, which store each cell both as a value and as it is shown."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from kb.readers.blocks import Block, Document
from kb.readers.html.tree import Element
from kb.readers.office.odf_package import OdfPackage, name_of, stated, stated_count
from kb.readers.sheets.workbook import Run, cell_text, sheet_blocks
from kb.readers.tables.grid import EMPTY, Cell, GridRow, Merge, merged_rows

_MOST_REPEATS = 1000  # of a cell or a row. Empty ones are repeated to the sheet's very edge.
_NUMBER = re.compile(r"\d(?:[\d.,'\xa0\u202f]*\d)?")


def read_ods(path: Path) -> Document:
    return Document(_sheets(OdfPackage(path)))


def _sheets(package: OdfPackage) -> Iterator[Block]:
    sheets = package.body.findall("{*}spreadsheet/{*}table")
    for sheet in sheets:
        rows = merged_rows(*_grid(sheet, package))
        yield from sheet_blocks(stated(sheet, "name"), rows, is_alone=len(sheets) == 1)


def _grid(sheet: Element, package: OdfPackage) -> tuple[list[GridRow], list[Merge]]:
    rows, merges, number = list[GridRow](), list[Merge](), 1
    for row in sheet.iter("{*}table-row"):
        cells, column = list[Cell](), 0
        for element in row.iterchildren("*"):
            repeats = stated_count(element, "columns-repeated")
            if (cell := _cell(element, package)).text:
                cells += [EMPTY] * (min(column, 16_384) - len(cells)) + [cell] * min(
                    repeats, _MOST_REPEATS
                )
            height = stated_count(element, "rows-spanned")
            width = stated_count(element, "columns-spanned")
            if height * width > 1:
                merges.append(Merge(range(number, number + height), range(column, column + width)))
            column += repeats
        repeats = stated_count(row, "rows-repeated")
        rows += (GridRow(list(cells), number + n) for n in range(min(repeats, _MOST_REPEATS)))
        number += repeats
    return rows, merges


def _cell(element: Element, package: OdfPackage) -> Cell:
    look = package.look(stated(element, "style-name"))
    if look.is_unread or name_of(element) != "table-cell":
        return EMPTY
    text = " ".join(cell_text(_runs(line, package)) for line in element.iterfind("{*}p"))
    if moment := stated(element, "date-value"):
        text = re.sub(r"( 00:00)?:00$", "", moment.replace("T", " "))
    elif (value := stated(element, "value")) and not text.startswith(
        ("#N", "#D", "#V", "#R", "Err")
    ):
        text = _unrounded(text, Decimal(value), stated(element, "value-type") == "percentage")
    return Cell(text or stated(element, "string-value"), look.is_bold)


def _runs(element: Element, package: OdfPackage) -> Iterator[Run]:
    look = package.look(stated(element, "style-name"))
    yield Run(
        element.text or " " * (name_of(element) in ("s", "tab", "line-break")),
        look.is_unread,
        look.shift,
    )
    for child in element.iterchildren("*"):
        yield from _runs(child, package)
        yield Run(child.tail or "", look.is_unread, look.shift)


def _unrounded(text: str, value: Decimal, is_percentage: bool) -> str:
    exact = abs(value.scaleb(2 * is_percentage)).normalize()
    if not text.strip("#"):
        return f"{'-' * (value < 0)}{exact:f}{'%' * is_percentage}"
    text = re.sub(r"^\((.*)\)$", r"-\1", text) if value < 0 else text
    numbers = _NUMBER.findall(text)
    if len(numbers) != 1 or _significant(numbers[0]) == _significant(f"{exact:f}"):
        return text
    if re.search(r"\d ?(k|K|m|M|bn)\b", text) and exact >= 1000:  # it is shown in thousands
        return f"{text} ({exact:,f})"
    return text.replace(
        numbers[0], f"{exact:,f}" if re.search(r",\d{3}", numbers[0]) else f"{exact:f}"
    )


def _significant(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")
