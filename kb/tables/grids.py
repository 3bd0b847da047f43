"""Gathers a source's rows, which are passages, into the tables that they came from."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from os.path import commonprefix

from kb.passage import Passage
from kb.text.cells import cells

_SECTION = "section"
_MOST_CELLS = 5_000_000  # a table is held in memory while its columns are typed


@dataclass
class Grid:
    """A table's cells as they were written. "" is an empty one."""

    source: str
    document: str
    title: str
    headings: tuple[str, ...] = ()  # that all of its rows are under
    columns: dict[str, list[str]] = field(default_factory=dict)
    positions: list[int] = field(default_factory=list)  # of each row's passage in the document
    _sections: list[tuple[str, ...]] = field(default_factory=list)

    @property
    def is_too_large(self) -> bool:
        return len(self.columns) * len(self.positions) > _MOST_CELLS

    def add(self, row: Passage, named: Sequence[tuple[str, str]]) -> None:
        seen = Counter[str]()
        for stated, text in named:
            name = stated or "column"
            seen[name] += 1
            own = name if stated and seen[name] == 1 else f"{name} {seen[name]}"
            column = self.columns.setdefault(own, [])
            column += [""] * (len(self.positions) - len(column))
            column[len(self.positions) :] = [sys.intern(text)]
        self.positions.append(row.position)
        self._sections.append(row.headings)

    def close(self) -> "Grid":
        """The lines that divide a table into sections become one more column."""
        for column in self.columns.values():
            column += [""] * (len(self.positions) - len(column))
        self.headings = tuple(commonprefix(self._sections))
        sections = [", ".join(own[len(self.headings) :]) for own in self._sections]
        if any(sections):
            self.columns.setdefault(_SECTION, sections)
        return self


def grids_of(passages: Iterable[Passage]) -> Iterator[Grid]:
    rows = (passage for passage in passages if passage.row is not None)
    for _, own in groupby(rows, key=lambda passage: passage.document):
        grids: dict[object, Grid] = {}
        for table, row, named in _with_cells(own):
            if table not in grids:
                grids[table] = Grid(row.source, row.document, row.title)
            if not grids[table].is_too_large:
                grids[table].add(row, named)
        yield from (grid.close() for grid in grids.values())


def _with_cells(
    rows: Iterable[Passage],
) -> Iterator[tuple[object, Passage, Sequence[tuple[str, str]]]]:
    """Format 1 kept only a row's text and number, so a lower number begins another table."""
    begun, last = 0, 0
    for row in rows:
        if row.cells:
            yield row.table, row, row.cells
        elif row.table is None and row.row and row.row != last:
            begun, last, text = begun + (row.row < last), row.row, row.text
            named = [
                (text[c.whole.start : c.value.start - 2], c.value.of(text)) for c in cells(text)
            ]
            yield from [((begun, row.headings), row, named)] if named else []
