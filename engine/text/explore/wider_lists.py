"""Lists that no one passage holds: a long run of bullets, a section's headings, a table's rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from engine.text.reading import Item, Listing
from kb.passage import Line, Mention, Passage
from kb.source import PassageSource
from kb.text.cells import cell_with
from kb.text.names import Span
from kb.text.words import terms
from nn.tokens import Shape

_REACH = 100  # passages on each side
_GUESS = 0.15  # how likely such a list is, before System 2 has looked at it


class WiderLists:
    def __init__(self, source: PassageSource, passage: Passage, question: str) -> None:
        self._passage, self._asked = passage, set(terms(question))
        around = [p for p in (*source.neighbours(passage, _REACH), passage) if p.lines]
        self._around = sorted(around, key=lambda other: other.position)

    def continued(self, listing: Listing) -> Listing:
        """With the items that were cut off into the passages before and after."""
        place, runs = self._around.index(self._passage), self._passage.item_runs
        own = [item.line for item in listing.items]
        if own not in runs or self._passage.part_of(own[0]).depth > 1:
            return listing
        backwards = self._around[place::-1] if own == runs[0] else []
        forwards = self._around[place:] if own == _outer_runs(self._passage)[-1] else []
        before = takewhile(lambda pair: _goes_on(pair[1], pair[0]), pairwise(backwards))
        after = takewhile(lambda pair: _goes_on(*pair), pairwise(forwards))
        items = [
            *(Item.of(p, line) for _, p in [*before][::-1] for line in _outer_runs(p)[-1]),
            *listing.items,
            *(Item.of(p, line) for _, p in after for line in _outer_runs(p)[0]),
        ]
        return listing._replace(items=_distinct(items))

    def outlines(self, answer: Mention | None) -> Iterator[Listing]:
        """`answer` is one item, where the reader found one."""
        headings = self._passage.headings
        found = [self._under(headings, Shape.SUBHEADINGS), *self._of_table(answer)]
        found += [self._under(headings[:-1], Shape.HEADINGS)] if headings else []
        return (listing for listing in found if len(listing.items) > 1)

    def _under(self, parent: tuple[str, ...], shape: Shape) -> Listing:
        depth = len(parent)
        below = (p for p in self._around if p.headings[:depth] == parent and p.headings[depth:])
        items = [Item(p.headings[depth], p, p.lines[0], None) for p in below]
        return Listing(_distinct(items), shape, _GUESS)

    def _of_table(self, answer: Mention | None) -> Iterator[Listing]:
        """A column of the table that the passage is in or leads into, and of its like rows."""
        onward = self._around[self._around.index(self._passage) :][:2]
        row = next((p for p in onward if p.cells and p.headings == self._passage.headings), None)
        if row is None:
            return
        rows = [other for other in self._around if other.cells and other.table == row.table]
        holding = (name for name, value in row.cells if answer and answer.text in value)
        column = next(holding, row.cells[0][0])
        is_cut = any(abs(other.position - self._passage.position) == _REACH for other in rows)
        yield Listing(_column(rows, column), Shape.COLUMN, _GUESS, is_cut)
        asked = {
            name: self._asked.intersection(terms(v)) for name, v in row.cells if name != column
        }
        key = max(asked, key=lambda name: len(asked[name]), default="")
        if row == self._passage and asked.get(key):
            alike = [r for r in rows if asked[key] <= set(terms(dict(r.cells).get(key, "")))]
            if len(alike) < len(rows):
                yield Listing(_column(alike, column), Shape.ROWS, 3 * _GUESS, is_cut)


def _outer_runs(passage: Passage) -> list[list[Line]]:
    return [run for run in passage.item_runs if passage.part_of(run[0]).depth == 1]


def _goes_on(earlier: Passage, later: Passage) -> bool:
    """A passage that starts inside a list repeats its lead-in, if it has one."""
    is_open = bool(_outer_runs(earlier) and _outer_runs(later) and earlier.parts[-1].depth)
    resumes = is_open and (later.sentences[0] in earlier.sentences or bool(later.parts[0].depth))
    return resumes and earlier.headings == later.headings


def _column(rows: Sequence[Passage], column: str) -> tuple[Item, ...]:
    items = []
    for row in rows:
        if value := dict(row.cells).get(column):
            line = next((line for line in row.lines if value in line.text), row.lines[0])
            start = line.text.find(value)  # a long value runs over several lines
            anywhere = Span(start, start + len(value)) if start >= 0 else None
            items.append(Item.of(row, line, cell_with(value, line.text) or anywhere))
    return _distinct(items)


def _distinct(items: Sequence[Item]) -> tuple[Item, ...]:
    first: dict[str, Item] = {}
    for item in items:
        first.setdefault(item.text, item)
    return tuple(first.values())
