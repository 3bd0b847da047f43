"""DOCX files: the body with its tracked changes accepted, and no page headers or footers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from kb.passage import Passage
from kb.readers.limits import check_zip, parsing
from kb.readers.outline import Element, Heading, file_passages, linked_files, paragraph, tidy
from kb.readers.tables import TableRow, table_blocks

_HEADING_STYLE = re.compile(r"title|heading (\d)", re.IGNORECASE)
_MARKS = {qn("w:noBreakHyphen"): "-"} | {qn(f"w:{tag}"): " " for tag in ("p", "br", "cr", "tab")}


def read_word(path: Path) -> Iterator[Passage]:
    with parsing(path, "a DOCX document"):
        check_zip(path)
        document = docx.Document(str(path))
        return file_passages(path, list(_Body(path, document).elements(document.element.body)))


class _Body:
    def __init__(self, path: Path, document: Any) -> None:
        self._path, self._relations = path, document.part.rels
        self._styles = {style.style_id: style.name or "" for style in document.styles}

    def elements(self, parent: Any) -> Iterator[Element]:
        for child in parent:
            if child.tag == qn("w:tbl"):
                yield from table_blocks(self._rows(child))
            elif child.tag != qn("w:p"):
                yield from self.elements(child)  # a content control, or the like
            elif style := _HEADING_STYLE.fullmatch(self._styles.get(child.style, "")):
                yield Heading(_text(child), int(style[1] or 1))
            elif not self._styles.get(child.style, "").lower().startswith("toc "):
                yield paragraph(_text(child), self._links(child))

    def _rows(self, table: Any) -> Iterator[TableRow]:
        above: list[str] = []
        for number, row in enumerate(table.tr_lst):
            cells = [""] * row.grid_before
            for cell in row.tc_lst:
                continues = cell.vMerge == "continue" and len(cells) < len(above)
                cells += [
                    above[len(cells)] if continues else _text(cell),
                    *[""] * (cell.grid_span - 1),
                ]
            above = cells
            yield TableRow(cells, number or 1, self._links(row))

    def _links(self, element: Any) -> list[str]:
        ids = (link.get(qn("r:id")) for link in element.iter(qn("w:hyperlink")))
        return linked_files(
            self._path, (self._relations[i].target_ref for i in ids if i in self._relations)
        )


def _text(element: Any) -> str:
    parts = element.iter(qn("w:t"), *_MARKS)
    return tidy("".join(_MARKS.get(part.tag) or part.text or "" for part in parts))
