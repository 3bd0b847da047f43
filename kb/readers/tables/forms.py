"""Recognises labels with their values beside them, which are a table with no header."""

from collections import Counter
from collections.abc import Sequence

from kb.readers.tables.grid import Cell, GridRow
from kb.readers.tables.kinds import Kind, are_common, kind_of, share

_MOST_PAIRS = 3  # side by side


def is_form(rows: Sequence[GridRow], *, strictly: bool = False) -> bool:
    """`strictly` where the rows would else belong to another table."""
    lines = [row.distinct for row in rows if not row.is_line]
    if not lines or len(lines[0]) % 2 or max(map(len, lines)) > 2 * _MOST_PAIRS:
        return False
    if sum(len(cells) % 2 for cells in lines) > len(lines) / 3:
        return False
    labels = [cell for cells in lines for cell in cells[::2]]
    opening = lines[0][1::2]  # these would be the names of columns, if it had a header
    if _are_marked(labels, opening):
        return True
    if max(map(len, lines)) > 2:
        values = _kinds([cell for cells in lines for cell in cells[1::2]])
        is_headed = share(_kinds(opening), Kind.LABEL, Kind.WORDS) > 0.5
        is_clear = all(map(_could_be_label, labels)) and not any(map(_could_be_label, opening))
        are_labels = _are_labels(labels, 0.75) or (is_clear and len(values) > 1 and len(lines) > 1)
        return are_labels and share(values, Kind.LABEL) < 0.2 and not is_headed
    if len({cell.text for cell in labels}) <= len(labels) / 2 and labels[0].text not in (
        cell.text for cell in labels[1:]
    ):
        return False  # values that recur under their column's name
    return _reads_as_pairs(lines, strictly)


def is_pairs(row: GridRow) -> bool:
    """Whether a line above a table is a label and its value, or a few such."""
    cells = row.distinct
    is_short = len(cells) % 2 == 0 and len(cells) <= 2 * _MOST_PAIRS
    if len(cells) > 2:
        return is_short and is_form([row])
    return is_short and _could_be_label(cells[0])


def _reads_as_pairs(lines: Sequence[Sequence[Cell]], strictly: bool) -> bool:
    labels, first = [cells[0] for cells in lines], lines[0][1]
    values = _kinds([cells[1] for cells in lines[1:]])
    are_figures = share(values, Kind.VALUE) > 0.8 or share(values, Kind.PERIOD) > 0.8
    are_words = sum(map(_could_be_label, labels)) >= 0.7 * len(labels)
    is_mixed = are_words and len(values) > 2  # a column's values would be of one kind
    # Several words, like those under them, are seldom a column's name.
    is_phrase = " " in first.text and share(values, Kind.WORDS, Kind.NAME, Kind.SENTENCE) > 0.5
    is_phrase &= sum(" " in cells[1].text for cells in lines[1:]) >= (len(lines) - 1) / 2
    match kind_of(first.text):
        case _ if strictly or first.is_header:
            is_named = kind_of(first.text) in (Kind.LABEL, Kind.WORDS)
            return _are_labels(labels, 0.6) and not is_named
        case Kind.LABEL:  # "Finance team" may be a value, and "Team" is not
            return " " in first.text and _are_labels(labels[1:], 0.75) and not are_figures
        case Kind.WORDS:
            return (
                _are_labels(labels[1:], 0.5) or is_mixed or (is_phrase and values[Kind.WORDS] > 0)
            )
        case Kind.NAME | Kind.PERIOD if are_figures:  # as in "Country | GDP"
            return _are_labels(labels[1:], 0.5)
    return are_words or _are_labels(labels, 0.5) or (is_phrase and not _are_labels(labels[:1], 1))


def _are_marked(labels: Sequence[Cell], opening: Sequence[Cell]) -> bool:
    if all(cell.text.endswith(":") for cell in labels[:3]):
        return not opening[0].text.endswith(":")
    return all(cell.is_header for cell in labels) and not any(cell.is_header for cell in opening)


def _could_be_label(cell: Cell) -> bool:
    kind = kind_of(cell.text)
    return kind in (Kind.LABEL, Kind.WORDS) or (kind == Kind.NAME and are_common(cell.text))


def _are_labels(cells: Sequence[Cell], least: float) -> bool:
    return share(_kinds(cells), Kind.LABEL) >= least


def _kinds(cells: Sequence[Cell]) -> Counter[Kind]:
    return Counter(kind_of(cell.text) for cell in cells)
