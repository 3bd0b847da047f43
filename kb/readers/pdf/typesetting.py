"""Groups a PDF's lines into headings, paragraphs, lists and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kb.readers.blocks import GUESSED_LEVEL, Block, Heading, Item, List, Paragraph
from kb.readers.characters import tidy
from kb.readers.pdf.lines import Content, PdfCell, PdfLine, PdfTable
from kb.readers.pdf.unruled import stays_in_table, unruled_rows
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, GridRow

_BULLET = re.compile(r"([-*•●▪◦■\u2013\uf0a7\uf0b7]|\d{1,2}[.)]|\(?[a-z]\))\s")
_CLAUSE_NUMBER = re.compile(
    r"(§ ?|(art(icle|\.)|section|clause|rule) )?([A-Z]\.?)?\d{1,3}(\.\d{1,3})*[a-z]?[.)]?(\(\w+\))?"
    r"|\(?([a-z]|[ivx]+|\d+)[.)]|[^\w\s]|o",
    re.IGNORECASE,
)
_LARGER, _LONGEST_HEADING = 1.12, 90
_REMEMBERED = 12  # lines
_SLACK = 3  # points


class Typesetting:
    def __init__(self, content: Sequence[Content]) -> None:
        self._content = _with_numbers_joined(content)
        lines = [item for item in self._content if isinstance(item, PdfLine)]
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._body = max(sizes, key=sizes.__getitem__, default=0)
        self._larger = sorted({round(s) for s in sizes if s >= _LARGER * self._body}, reverse=True)
        steps = sorted(
            b.top - a.top
            for a, b in pairwise(lines)
            if a.size == b.size == self._body and b.top > a.top
        )
        self._leading = min(steps[len(steps) // 5], 2.1 * self._body) if steps else 1.3 * self._body
        self._words = {word for line in lines for word in re.findall(r"[\w-]+", line.text)}
        self._margins: dict[int, float] = {}  # how far right the lines reach that start at a place
        for line in lines:
            start = _start(line)
            self._margins[start] = max(self._margins.get(start, 0), line.runs[-1].right)

    def blocks(self) -> Iterator[Block]:
        group: list[Content] = []
        for item, following in pairwise([*self._content, None]):
            assert item is not None
            if group and not self._continues(group, item, following):
                yield from self._blocks(group)
                group = []
            group.append(item)
        yield from self._blocks(group) if group else ()

    def _continues(
        self, group: Sequence[Content], item: Content, following: Content | None
    ) -> bool:
        last = group[-1]
        if isinstance(last, PdfTable) and isinstance(item, PdfTable):
            is_overleaf = item.page > last.page and last.reaches_foot
            return is_overleaf and len(item.rows[0]) == len(last.rows[0])
        if not (isinstance(last, PdfLine) and isinstance(item, PdfLine)):
            return False
        recent = [line for line in group[-_REMEMBERED:] if isinstance(line, PdfLine)]
        if any(len(line.runs) > 1 for line in recent):
            return stays_in_table(recent, item, following)
        if len(item.runs) > 1:  # the top of a header's cell may stand above the rest of it
            is_close = 0 < item.top - last.top < 1.45 * item.size
            rows = (row for row in (item, following) if isinstance(row, PdfLine))
            first_column = min(row.runs[0].right for row in rows)
            return is_close and all(line.runs[0].left > first_column for line in recent)
        if _BULLET.match(item.text) or abs(item.size - last.size) > 0.5:
            return False
        if item.is_clause or last.text.endswith("\n"):
            return False
        if item.page != last.page or item.top < last.top:  # a new page, or a new column
            return item.text[0].islower()
        left, right = last.runs[0].left, last.runs[-1].right
        reach = max(self._margins.get(_start(last) + step, 0) for step in (-1, 0, 1))
        ended_early = right - left < 0.6 * (reach - left) and not item.text[0].islower()
        ended_early &= last.text[-1] in ".!?:" or last.is_bold != item.is_bold or len(group) == 1
        return (
            item.top - last.top < 1.2 * self._leading * last.size / self._body and not ended_early
        )

    def _blocks(self, group: Sequence[Content]) -> Iterator[Block]:
        lines = [item for item in group if isinstance(item, PdfLine)]
        if not lines or sum(len(line.runs) > 1 for line in lines) > 1:
            ruled = _ruled_rows([table for table in group if isinstance(table, PdfTable)])
            rows = enumerate(ruled or unruled_rows(lines))
            yield from table_blocks(
                GridRow(list(map(self._cell, cells)), n or 1, page) for n, (cells, page) in rows
            )
            return
        first, text = lines[0], self._unwrapped(lines)
        links = [link for line in lines for link in line.links]
        is_larger = first.size >= _LARGER * self._body
        is_bold = all(line.is_bold for line in lines) and text[-1] not in ".:"
        if (is_larger or is_bold) and len(text) <= _LONGEST_HEADING:
            yield Heading(tidy(text), self._level(first, text), first.page, is_guess=not is_larger)
        elif bullet := _BULLET.match(text):
            marker = bullet[1] if bullet[1][-1] in ".)" else "-"
            yield List([Item([Paragraph(text[bullet.end() :], links, first.page)], marker)])
        elif first.is_clause:
            yield List([Item([Paragraph(text, links, first.page)])])
        else:
            yield Paragraph(text, links, first.page)

    def _level(self, line: PdfLine, text: str) -> int:
        if round(line.size) in self._larger:
            return min(self._larger.index(round(line.size)) + 1, GUESSED_LEVEL - 3)
        numbered = re.match(r"\d+((\.\d+)*)\.? ", text)  # in one size, "2.1" is under "2"
        return GUESSED_LEVEL - (max(2 - numbered[1].count("."), 0) if numbered else text.isupper())

    def _cell(self, cell: PdfCell) -> Cell:
        is_bold = bool(cell.lines) and all(line.is_bold for line in cell.lines)
        links = [link for line in cell.lines for link in line.links]
        return Cell(self._unwrapped(cell.lines), is_bold, cell.from_left, cell.from_above, links)

    def _unwrapped(self, lines: Sequence[PdfLine]) -> str:
        """A hyphen at a line's end stays unless the document has the word without it."""

        def mend(match: re.Match[str]) -> str:
            joined = match[1] + match[2]
            is_split = joined in self._words or (
                joined.isalpha()
                and match[2].islower()
                and match[2] not in self._words
                and len(match[2]) < 5
            )
            return joined if is_split else f"{match[1]}-{match[2]}"

        text = re.sub(r"(\w+)-\r(\w+)", mend, "\r".join(line.text for line in lines))
        return text.replace("\r", " ").strip()


def _start(line: PdfLine) -> int:
    return round(line.runs[0].left / 30)


def _with_numbers_joined(content: Sequence[Content]) -> list[Content]:
    """A bullet or a clause's number that hangs beside its text is no column of a table."""
    joined: list[Content] = []
    for item in content:
        above = next((o for o in reversed(joined[-4:]) if len(getattr(o, "runs", ())) > 1), None)
        if isinstance(item, PdfLine) and len(item.runs) > 1:
            number, text, *rest = item.runs
            is_row = isinstance(above, PdfLine) and abs(above.runs[1].left - text.left) < 9 * _SLACK
            is_bullet = not any(map(str.isalnum, number.text))
            is_worded = len(text.text.split()) > 2 or text.is_bold or not number.text.isdigit()
            if (
                _CLAUSE_NUMBER.fullmatch(number.text)
                and not rest
                and is_worded
                and (is_bullet or not is_row)
            ):
                run = text._replace(
                    text=f"{'•' if is_bullet else number.text} {text.text}", left=number.left
                )
                item = replace(item, runs=[run], is_clause=True)
        joined.append(item)
    return joined


def _ruled_rows(parts: Sequence[PdfTable]) -> list[tuple[list[PdfCell], int]]:
    """With their pages. A row that a page's end cuts in two is joined again."""
    rows: list[tuple[list[PdfCell], int]] = []
    for part in parts:
        own = part.rows[bool(rows) and _texts(part.rows[0]) == _texts(rows[0][0]) :]
        if rows and own and not own[0][0].lines and not all(cell.lines for cell in own[0][1:]):
            for place, cell in enumerate(own.pop(0)):
                rows[-1][0][place] = (top := rows[-1][0][place])._replace(
                    lines=top.lines + cell.lines
                )
        rows += ((row, part.page) for row in own)
    return rows


def _texts(row: Sequence[PdfCell]) -> list[str]:
    return [line.text for cell in row for line in cell.lines]
