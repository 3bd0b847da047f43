"""Finds the rows at the top of a table that name its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kb.readers.tables.forms import is_pairs
from kb.readers.tables.grid import GridRow
from kb.readers.tables.kinds import Kind, column_kinds, header_odds, kind_of, mean_odds, share

_DEEPEST_HEADER, _MOST_LINES_ABOVE = 4, 15
_DATA = (Kind.VALUE, Kind.PERIOD, Kind.SENTENCE)
_CLEAR = 3  # log odds
_UNIT = re.compile(r"[(\[]?(in )?([^\d\s()]{1,8}[23]?|\W*000s?)[)\]]?")


class Header(NamedTuple):
    """Its rows. With none, it is where the values start."""

    start: int
    stop: int
    doubt: str = ""


def find_header(rows: Sequence[GridRow]) -> Header:
    if values := under_lone_name(rows):
        return Header(values - 1, values)
    start = _likeliest(rows)
    row, below = rows[start], rows[start + 1 :]
    if not below:
        return Header(start, start)
    if not (row.is_marked and not below[-1].is_marked) and _is_data(row, below):
        said = f"{row.place} looks like values, so the columns were given no names"
        return Header(start, start, said if len(row.columns) > 2 else "")
    stop = start + 1
    while stop < min(start + _DEEPEST_HEADER, len(rows) - 1) and _goes_on(rows, stop):
        stop += 1
    while start and not rows[start].gap and _is_groups(rows[start - 1], rows[start]):
        start -= 1
    return Header(start, stop, _doubt(rows[start:stop], rows[stop:]))


def _doubt(header: Sequence[GridRow], below: Sequence[GridRow]) -> str:
    row = header[-1]
    if (
        len(header) == 1
        and len(below) > 1
        and all(len(o.cells) == len(row.cells) + 1 for o in below)
    ):
        return f"{row.place} has a name too few for its columns, so the last has none"
    odds = header_odds(row, below)
    is_plain = not row.is_marked and Kind.LABEL not in map(kind_of, row.texts)
    if is_plain and len(row.cells) == 2 and max(odds.values(), default=0) < 0:
        return f"{row.place} was read as a header. If it is a label and a value, add a colon."
    return ""


def under_lone_name(rows: Sequence[GridRow]) -> int:
    """Where the values start, in a table of two columns that names only the second; else 0."""
    place = next((n for n, row in enumerate(rows) if not row.is_line), 0)
    columns = rows[place].columns
    is_named = place and not rows[place].gap and rows[place - 1].columns == columns[1:]
    return place if is_named and len(columns) == 2 else 0


def column_names(header: Sequence[GridRow]) -> list[str]:
    """The names that stand above each column, joined."""
    width = max((len(row.cells) for row in header), default=0)
    levels = [[row.at(n).text for n in range(width)] for row in header]
    if len(header) > 1 and _are_units(header[-1]):
        units = [text.strip("()[]") for text in levels.pop()]
    else:
        units = [""] * width
    for row, (names, lower) in zip(header, pairwise(levels), strict=False):
        for n in range(1, width):  # a merge that the format lost
            if not names[n] and lower[n] and lower[n - 1] and not row.is_wide:
                names[n] = names[n - 1]
    joined = (" ".join(dict.fromkeys(filter(None, names))) for names in zip(*levels, strict=True))
    return [
        as_label(name if kind_of(unit) == Kind.EMPTY or unit == name else f"{name} ({unit})")
        for name, unit in zip(joined, units, strict=True)
    ]


def as_label(text: str) -> str:
    return " ".join(text.replace("_", " ").split()).rstrip(":* ")


def _likeliest(rows: Sequence[GridRow]) -> int:
    """The first row that is about as full as most, unless it only says what the table is."""
    filled = [1 if row.is_line else len(row.columns) for row in rows]
    counts = Counter(n for n in filled if n > 1 or max(filled) == 1)
    usual = max(counts, key=lambda n: (counts[n], n))
    if usual == 1:  # a title over a single column stands apart from it
        return next((n for n, row in enumerate(rows[1:3], 1) if row.gap > rows[-1].gap), 0)
    first = next(n for n, count in enumerate(filled) if count >= min(usual, max(2, 0.6 * usual)))
    better = {}
    for place in range(first + 1, min(first + _MOST_LINES_ABOVE, len(rows) - 1)):
        row, above, below = rows[place], rows[first:place], rows[place + 1 :]
        if not row.is_line and all(other.is_line or _is_remark(other, row) for other in above):
            odds, rival = (mean_odds(candidate, below) for candidate in (row, rows[first]))
            is_wider = len(row.cells) > max(map(_width, above))
            if odds > (0 if is_wider else max(rival, 0) + 1):
                better[place] = odds * len(row.columns)
    return max(better, key=better.__getitem__, default=first)


def _width(row: GridRow) -> int:
    """A label and a value that is merged to the row's end count as two."""
    return 2 if len(row.distinct) == 2 and not row.at(1).from_left else len(row.cells)


def _is_remark(row: GridRow, header: GridRow) -> bool:
    if row.is_wide and (header.cells[0].from_above or header.columns[0] > row.columns[0]):
        return False
    if _width(row) < len(header.cells):
        return is_pairs(row) or (not row.is_marked and mean_odds(header, []) > mean_odds(row, []))
    is_labelled = is_pairs(row) and kind_of(row.distinct[1].text) != Kind.LABEL
    return is_labelled and not row.is_marked and mean_odds(header, []) > mean_odds(row, [])


def _is_data(row: GridRow, below: Sequence[GridRow]) -> bool:
    """Whether it has values like those under it, and nothing else says that it is a header."""
    if any(all(": " in each.at(n).text for each in (row, *below[:2])) for n in row.columns):
        return True  # cells that carry their own labels
    kinds = {n: kind_of(row.at(n).text) for n in row.columns}
    alike = [n for n, k in kinds.items() if k in _DATA and share(column_kinds(below, n), k) > 0.5]
    if not alike or row.columns[0] > max(other.columns[0] for other in below):
        return False
    odds = sum(value for n, value in header_odds(row, below).items() if n not in alike)
    texts = [row.at(n).text for n in alike]
    numbers = [float(found[0]) for text in texts if (found := re.search(r"\d+(\.\d+)?", text))]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(numbers) < len(alike) or not steps or min(steps) * max(steps) <= 0:
        return odds < _CLEAR
    # A scale, such as weights or sizes.
    look_unlike = all(_shape(row.at(n).text) != _shape(below[0].at(n).text) for n in alike)
    return not (odds > 0 or look_unlike or (len(steps) == 1 and len(numbers) > 2))


def _goes_on(rows: Sequence[GridRow], place: int) -> bool:
    """Whether this row is a further one of the header."""
    above, row, below = rows[place - 1], rows[place], rows[place + 1 :]
    if any(cell.from_above for cell in row.cells):
        return True
    if row.gap or (row.is_line and not row.columns[0]):
        return False
    if _are_units(row):
        named = [n for n in row.columns if n and kind_of(row.at(n).text) != Kind.EMPTY]
        if all(share(column_kinds(below, n), Kind.VALUE, Kind.PERIOD) > 0.5 for n in named):
            return True
    if row.is_marked and above.is_marked and not below[0].is_marked:
        return not _is_data(row, below)
    names = [above.at(n).text for n in row.columns if n]
    is_grouped = above.is_wide or "" in names or len(set(names)) < len(names)
    odds = header_odds(row, below)
    return is_grouped and mean_odds(row, below) > 0.5 and sum(n < -1 for n in odds.values()) < 2


def _is_groups(row: GridRow, header: GridRow) -> bool:
    """Whether the row above a header names groups of its columns."""
    kinds = {kind_of(cell.text) for cell in row.distinct}
    if kinds & {Kind.VALUE, Kind.SENTENCE} or any(": " in f"{text} " for text in row.texts):
        return False
    if row.is_line:
        is_partial = row.is_wide or len(set(header.texts)) < len(header.texts)
        return is_partial and row.columns[0] > header.columns[0]
    if row.is_wide and _width(row) == 2 and row.columns[0] == header.columns[0]:
        return header.cells[0].from_above
    has_gaps = any(right - left > 1 for left, right in pairwise(row.columns))
    return row.is_wide or has_gaps or row.columns[0] > header.columns[0]


def _are_units(row: GridRow) -> bool:
    corner, *rest = row.texts
    named = [text for text in rest if kind_of(text) != Kind.EMPTY]
    are_short = all(_UNIT.fullmatch(text) and not re.match("[A-Z][a-z]{2}", text) for text in named)
    has_corner = kind_of(corner) == Kind.EMPTY or corner.lower() in ("unit", "units")
    has_corner |= (
        len(corner.strip("()[]")) < 4 and not corner[0:1].isdigit() and not corner.istitle()
    )
    return bool(named) and are_short and (has_corner or row.cells[0].from_above)


def _shape(text: str) -> str:
    return re.sub(r"\d[\d,]*", "0", text)
