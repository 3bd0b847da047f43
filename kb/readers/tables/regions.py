"""Finds the separate tables of a sheet: below each other, or side by side."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise, takewhile

from kb.readers.blocks import Doubt
from kb.readers.tables.forms import is_form
from kb.readers.tables.grid import GridRow, filled_rows
from kb.readers.tables.kinds import Kind, column_kinds, header_odds, kind_of, mean_odds, share

LOOKED_AT = 50  # rows at the start of a table, from which its shape is judged
_NEAR = 12  # rows on each side of a gap
_PLAINLY_A_HEADER = 0.15  # mean log odds, after a gap of one row and with no other sign
_KEY = re.compile(r"(id|code|\bno\.?|number|\bref|rank|#)$", re.IGNORECASE)
_AFTER_A_GAP = (
    "follows a gap, and was read as part of the table above. "
    "If it is a header, make it bold, or put a title over it."
)


def regions(rows: Iterable[GridRow]) -> Iterator[Iterator[GridRow] | Doubt]:
    """Each must be used up before the next is asked for."""
    doubts: list[Doubt] = []
    for _, numbered in groupby(_numbered(rows, doubts), key=lambda pair: pair[0]):
        stacked = (row for _, row in numbered)
        opening = list(islice(stacked, LOOKED_AT))
        if gutter := _gutter(opening):
            whole = [*opening, *stacked]
            full = [row for row in whole if not row.is_line]
            if all(r.columns[0] < gutter <= r.columns[-1] for r in full) and not is_form(full):
                said = "were read as a second table. If they are not, delete the empty column."
                doubts.append(Doubt(f"the cells from column {gutter + 1} on {said}"))
            for side in (slice(gutter), slice(gutter, None)):
                yield from regions(filled_rows(replace(r, cells=r.cells[side]) for r in whole))
        else:
            yield chain(opening, stacked)
    yield from doubts[:1]


def _numbered(rows: Iterable[GridRow], doubts: list[Doubt]) -> Iterator[tuple[int, GridRow]]:
    """With the number of the table that each is in."""
    left, number = iter(rows), 0
    ahead, above = deque(islice(left, _NEAR)), deque[GridRow](maxlen=_NEAR)
    first = previous = None
    while ahead:
        row = ahead[0]
        if first and previous and _is_set_apart(previous, ahead):
            verdict = _starts_table(first, list(above), list(ahead))
            if verdict:
                number, first = number + 1, None
                above.clear()
            elif verdict is None:
                doubts.append(Doubt(f"{row.place} {_AFTER_A_GAP}"))
        if not row.is_line:
            above.extend([row] if first else [])
            first = first or row
        yield number, (previous := ahead.popleft())
        ahead.extend(islice(left, 1))


def _is_set_apart(previous: GridRow, ahead: Sequence[GridRow]) -> bool:
    row = ahead[0]
    if row.gap:
        is_spaced_throughout = len(ahead) > 1 and previous.gap == row.gap == ahead[1].gap
        return not is_spaced_throughout
    if row.cells[-1].is_header:
        return row.is_marked and not previous.is_marked
    return not _has_figures(row) and _has_figures(previous)


def _has_figures(row: GridRow) -> bool:
    return any(cell.text[-1:].isdigit() for cell in reversed(row.cells))


def _starts_table(first: GridRow, above: list[GridRow], ahead: list[GridRow]) -> bool | None:
    """None where it could be either."""
    gap, rest = ahead[0].gap, [row for row in ahead if not row.is_line]
    if not rest:
        return bool(gap and above)  # the notes under a table
    row, *later = rest
    below = list(takewhile(lambda other: other.gap <= later[0].gap, later))
    if not gap:
        if not (above and below) or row.texts == first.texts:
            return False
        if row.is_marked:
            return mean_odds(row, above) > 0
        each = [*header_odds(row, above).values(), *header_odds(row, below).values()]
        return len(each) == 2 * len(first.columns) and min(each) > 0 and _has_figures(below[0])
    if row.texts == first.texts:
        return bool(above)
    before = above or [first]
    labels_above = share(column_kinds(before, row.columns[0]), Kind.LABEL)
    if above and labels_above < 0.5 and is_form([row, *below], strictly=True):
        return True
    odds = mean_odds(row, before) + (mean_odds(row, below) if below else -1)
    is_marked = row.is_marked and not any(other.is_marked for other in [*above[-1:], *below[:1]])
    old, new = (
        {n for each in rows for n in each.columns} for rows in ([first, *above], [row, *below])
    )
    is_reshaped = (min(old), max(old)) != (min(new), max(new))
    signs = (
        (gap > 1)
        + is_reshaped
        + (not {*row.columns} <= old)
        + (row is not ahead[0])
        + 3 * is_marked
    )
    if odds / 2 > _PLAINLY_A_HEADER - 0.6 * signs and (below or signs > 1):
        return True
    has_values = any(share(column_kinds([row], n), Kind.VALUE, Kind.PERIOD) for n in row.columns)
    return None if (gap > 1 or odds > -1) and above and below and not has_values else False


def _gutter(rows: Sequence[GridRow]) -> int | None:
    """Where a second table starts, to the right of an empty column."""
    full = [row for row in rows if not row.is_line]
    used = sorted({column for row in full for column in row.columns})
    for place, (left, right) in enumerate(pairwise(used), 1):
        if right - left > 1 and 2 <= place <= len(used) - 2:
            outruns_left = any(row.columns[0] >= right for row in full[2:])
            if outruns_left or _names_rows(full, right):
                return right
    return None


def _names_rows(rows: Sequence[GridRow], column: int) -> bool:
    """Figures with no labels of their own belong to the rows on their left."""
    name, *values = [row.at(column).text for row in rows if row.at(column).text]
    kinds = Counter(map(kind_of, values))
    if share(kinds, Kind.VALUE) < 0.5:
        return kind_of(name) != Kind.PERIOD
    is_counting = values == [str(number + 1) for number in range(len(values))]
    return is_counting or bool(_KEY.search(name)) or name in rows[0].texts[:1]
