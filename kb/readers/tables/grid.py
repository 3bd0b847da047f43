"""A table as it is drawn, before anything is known of what its cells mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kb.readers.blocks import Block
from kb.readers.characters import tidy_lines

_WIDEST_SPAN = 100


class Cell(NamedTuple):
    """Every place that a merged cell covers has a copy of it."""

    text: str = ""
    is_header: bool = False  # it is marked as one, or is in bold
    from_left: bool = False
    from_above: bool = False
    links: Sequence[str] = ()
    inner: Sequence[Block] = ()  # its notes, and the tables in it


EMPTY = Cell()


@dataclass(slots=True)
class GridRow:
    cells: list[Cell]
    number: int  # as a person would count to it
    page: int | None = None
    gap: int = 0  # empty rows above it

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else EMPTY

    @property
    def place(self) -> str:
        """For a message. A document has many a row 1."""
        page = f" on page {self.page}" if self.page else ""
        return f"row {self.number}{page} ({self.first.text[:30]!r})"

    @property
    def distinct(self) -> list[Cell]:
        return [cell for cell in self.cells if (cell.text or cell.inner) and not cell.from_left]

    @property
    def first(self) -> Cell:
        return next(iter(self.distinct), EMPTY)

    @property
    def columns(self) -> list[int]:
        """Those that it fills."""
        return [n for n, cell in enumerate(self.cells) if cell.text or cell.inner]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]

    @property
    def links(self) -> list[str]:
        return [link for cell in self.cells for link in cell.links]

    @property
    def is_line(self) -> bool:
        """Whether it has one cell, as a title or a note does."""
        return len(self.distinct) == 1 and not self.first.inner

    @property
    def is_wide(self) -> bool:
        """Whether it has a cell that spans columns."""
        return any(cell.from_left for cell in self.cells)

    @property
    def is_marked(self) -> bool:
        return all(cell.is_header for cell in self.distinct)


class Spanning(NamedTuple):
    """A cell of a table in markup, where the places that it covers are left out."""

    cell: Cell
    rows: int
    columns: int


class Merge(NamedTuple):
    """The places that a cell of a sheet covers."""

    rows: range
    columns: range


def stated_span(stated: str | None) -> int:
    digits = (stated or "").strip()
    return max(int(digits), 1) if digits.isdecimal() and len(digits) < 9 else 1


def spanned_rows(table: Iterable[Iterable[Spanning]]) -> Iterator[GridRow]:
    hanging: dict[int, tuple[Cell, int]] = {}  # by column: the cell, and the last row it reaches
    for number, row in enumerate(table):
        placed = {
            column: cell._replace(from_above=True, inner=())
            for column, (cell, last) in hanging.items()
            if last >= number
        }
        column = 0
        for cell, rows, columns in row:
            while column in placed:
                column += 1
            for step in range(min(columns, _WIDEST_SPAN)):
                placed[column] = cell._replace(from_left=True, inner=()) if step else cell
                hanging[column] = placed[column], number + rows - 1
                column += 1
        cells = [placed.get(n, EMPTY) for n in range(max(placed, default=-1) + 1)]
        yield GridRow(cells, number or 1)


def merged_rows(rows: Iterable[GridRow], merges: Iterable[Merge]) -> Iterator[GridRow]:
    """Merges name rows by their numbers, and columns from 0."""
    starting: dict[int, list[Merge]] = {}
    for merge in merges:
        starting.setdefault(merge.rows.start, []).append(merge)
    open_: list[tuple[Merge, Cell]] = []
    for row in rows:
        open_ = [(merge, cell) for merge, cell in open_ if row.number in merge.rows]
        open_ += [(merge, row.at(merge.columns.start)) for merge in starting.get(row.number, ())]
        for merge, cell in open_:
            columns, is_below = merge.columns[:_WIDEST_SPAN], row.number > merge.rows.start
            row.cells += [EMPTY] * (columns.stop - len(row.cells))
            for n in columns:
                row.cells[n] = cell._replace(from_left=n > columns.start, from_above=is_below)
        yield row


def filled_rows(rows: Iterable[GridRow]) -> Iterator[GridRow]:
    """Tidied, and without empty rows or empty ends. Each knows the gap above it."""
    gap = 0
    for row in rows:
        cells = [_tidied(cell) if cell.text else cell for cell in row.cells]
        while cells and not (cells[-1].text or cells[-1].inner):
            cells.pop()
        if any((cell.text or cell.inner) and not cell.from_above for cell in cells):
            yield GridRow(cells, row.number, row.page, gap + row.gap)
            gap = 0
        elif not cells:
            gap += 1


def _tidied(cell: Cell) -> Cell:
    text = tidy_lines(cell.text)
    return cell if text == cell.text else cell._replace(text=text)
