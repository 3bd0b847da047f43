"""Gets a PDF page's lines and ruled tables, in the order in which the file draws them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kb.readers.pdf.fields import with_fields
from kb.readers.pdf.words import Box, Word, box_of, page_words

_COLUMN_GAP = 1.1  # in font sizes; a space between words is about a quarter
_FOOT = 0.6  # of a page's height


class Run(NamedTuple):
    """Words with only ordinary spaces between them."""

    text: str
    left: float
    right: float
    size: float
    is_bold: bool


@dataclass
class PdfLine:
    runs: list[Run]
    top: float
    page: int
    links: Sequence[str] = ()
    is_clause: bool = False  # it starts with a number that hangs beside the text

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)

    @property
    def size(self) -> float:
        return max(self.runs, key=lambda run: len(run.text)).size

    @property
    def is_bold(self) -> bool:
        return all(run.is_bold for run in self.runs)


class PdfCell(NamedTuple):
    lines: list[PdfLine]
    from_left: bool = False
    from_above: bool = False


@dataclass
class PdfTable:
    rows: list[list[PdfCell]]
    top: float
    page: int
    reaches_foot: bool  # of its page, so that it may go on overleaf


Content = PdfLine | PdfTable


def page_content(page: Any) -> list[Content]:
    words, number = with_fields(list(page_words(page)), page), page.page_number
    links = [(link["uri"], box_of(link)) for link in page.hyperlinks]
    found = (t for t in page.find_tables() if len(t.rows) > 1 and len(t.columns) > 1)
    tables = {Box(*table.bbox): table for table in found}
    content: list[Content] = []
    loose: list[Word] = []
    placed: set[Box] = set()
    for word in words:
        holder = next((box for box in tables if box.holds(word.place)), None)
        if holder is None:
            loose.append(word)
        elif holder not in placed:
            placed.add(holder)
            own = [other for other in words if holder.holds(other.place)]
            content += [*_lines(loose, number, links), _table(tables[holder], own, number, links)]
            loose = []
    return content + _lines(loose, number, links)


def _table(
    table: Any, words: Sequence[Word], page: int, links: Sequence[tuple[str, Box]]
) -> PdfTable:
    boxes = [Box(*cell) for cell in table.cells]
    lefts, tops = sorted({box.left for box in boxes}), sorted({box.top for box in boxes})
    rows = [[PdfCell([]) for _ in lefts] for _ in tops]
    held: dict[Box, list[Word]] = {box: [] for box in boxes}
    for word in words:  # one that no cell holds goes to the nearest
        box = next((box for box in boxes if box.holds(word.place)), None)
        held[box or min(boxes, key=lambda box: _distance(box, word.place))].append(word)
    for box, own in held.items():
        lines = _lines(own, page, links)
        for row, top in zip(rows, tops, strict=True):
            for column, left in enumerate(lefts if box.top <= top < box.bottom else ()):
                if box.left <= left < box.right:
                    row[column] = PdfCell(lines, left > box.left, top > box.top)
    return PdfTable(rows, table.bbox[1], page, table.bbox[3] > _FOOT * table.page.height)


def _distance(cell: Box, word: Box) -> float:
    return abs(cell.left - word.left) + 10 * abs(cell.top - word.top)


def _lines(words: Iterable[Word], page: int, links: Sequence[tuple[str, Box]]) -> list[PdfLine]:
    lines: list[list[Word]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if (
            last
            and last.turn == word.turn
            and abs(word.box.bottom - last.box.bottom) < last.size / 2
            and word.box.left >= last.box.left
        ):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [_line(line, page, links) for line in lines]


def _line(words: Sequence[Word], page: int, links: Sequence[tuple[str, Box]]) -> PdfLine:
    groups: list[list[Word]] = []
    for word in words:
        if groups and word.box.left - groups[-1][-1].box.right < _COLUMN_GAP * word.size:
            groups[-1].append(word)
        else:
            groups.append([word])
    own = [uri for uri, box in links if any(box.holds(word.place) for word in words)]
    return PdfLine(list(map(_run, groups)), words[0].box.top, page, own)


def _run(words: Sequence[Word]) -> Run:
    [(size, _)] = Counter(word.size for word in words for _ in word.text).most_common(1)
    text, is_bold = " ".join(word.text for word in words), all(word.is_bold for word in words)
    return Run(text, words[0].box.left, words[-1].box.right, size, is_bold)
