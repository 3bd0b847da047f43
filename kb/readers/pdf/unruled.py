"""Finds the rows and columns of a PDF table that has no rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kb.readers.pdf.lines import Content, PdfCell, PdfLine, Run

_TIGHTER = 0.85  # a wrapped line's step, as a share of that between rows
_FIGURE = re.compile(r"\W*\d[\d.,]*\W*")
_TALLEST_ROW, _FEW_WORDS = 14, 4


def with_cells_aligned(content: Sequence[Content]) -> list[Content]:
    """Where a file draws all the lines of one cell before the next cell, puts them side by side."""
    aligned: list[Content] = []
    recent: list[PdfLine] = []
    for item in content:
        if not isinstance(item, PdfLine):
            aligned += [*recent, item]
            recent = []
        elif not recent or item.top > recent[-1].top + item.size / 2:
            recent.append(item)
        elif _is_next_cell(item, recent[-_TALLEST_ROW:]):
            _place(item, recent)
        else:
            aligned += recent
            recent = [item]
    return aligned + recent


def _is_next_cell(line: PdfLine, above: Sequence[PdfLine]) -> bool:
    """And not the top of another column of prose."""
    beside = [other for other in above if other.top > line.top - line.size]
    if line.top < above[0].top - 3 * line.size or not beside:
        return False
    is_clear = all(run.right < line.runs[0].left for other in beside for run in other.runs)
    is_short = all(len(other.text.split()) < _FEW_WORDS for other in beside)
    return is_clear and (is_short or any(len(other.runs) > 1 for other in [*above, line]))


def _place(line: PdfLine, lines: list[PdfLine]) -> None:
    place = len(lines)
    while place and lines[place - 1].top > line.top - line.size / 3:
        place -= 1
    if place < len(lines) and (level := lines[place]).top < line.top + line.size / 3:
        lines[place] = replace(
            level, runs=level.runs + line.runs, links=[*level.links, *line.links]
        )
    else:
        lines.insert(place, line)


def stays_in_table(table: Sequence[PdfLine], line: PdfLine, following: Content | None) -> bool:
    last, full = table[-1], max(reversed(table), key=lambda row: len(row.runs))
    step = line.top - last.top if line.page == last.page else 0
    if len(line.runs) > 1:
        return step < 4 * line.size and not last.text.endswith("\n")
    [run] = line.runs
    if line.is_clause or line.size > full.size + 0.5 or not -line.size < step < 3.2 * line.size:
        return False
    if run.left > full.runs[0].right:
        return True
    # In the first column: part of a cell, or the name of a section.
    if not (isinstance(following, PdfLine) and len(following.runs) > 1):
        return run.right < full.runs[1].left and 0 < step < 1.45 * line.size
    is_in_line = all(
        any(own.left < other.right and other.left < own.right for own in following.runs)
        for other in full.runs[1:]
    )
    is_header = following.is_bold and full.is_bold
    is_next = following.top - line.top < (2.5 if is_in_line and not is_header else 1.45) * line.size
    return run.right < full.runs[1].left and (0 < step < 1.45 * line.size or is_next)


def unruled_rows(lines: Sequence[PdfLine]) -> list[tuple[list[PdfCell], int]]:
    """Each row's cells, and its page. Cells may wrap."""
    columns = _columns(lines)
    places = [[_column_of(run, columns) for run in line.runs] for line in lines]
    rows: list[tuple[list[PdfCell], int]] = []
    for line, own, is_new in zip(lines, places, _row_starts(lines, places), strict=True):
        if is_new:
            rows.append(([PdfCell([]) for _ in columns], line.page))
        for place, run in zip(own, line.runs, strict=True):
            rows[-1][0][place].lines.append(replace(line, runs=[run]))
    return rows


def _columns(lines: Sequence[PdfLine]) -> list[tuple[float, float]]:
    """The stretches that the fullest lines cover, and any that other lines add between them."""
    most = max(len(line.runs) for line in lines)
    full = zip(*(line.runs for line in lines if len(line.runs) == most), strict=True)
    columns = [(min(run.left for run in runs), max(run.right for run in runs)) for runs in full]
    for run in (run for line in lines if len(line.runs) > 1 for run in line.runs):
        is_apart = all(run.right < left or run.left > right for left, right in columns)
        columns += [(run.left, run.right)] if is_apart and run.right < columns[0][0] else []
    return sorted(columns)


def _column_of(run: Run, columns: Sequence[tuple[float, float]]) -> int:
    overlaps = [min(run.right, right) - max(run.left, left) for left, right in columns]
    return overlaps.index(max(overlaps))


def _row_starts(lines: Sequence[PdfLine], places: Sequence[Sequence[int]]) -> list[bool]:
    """Lines of one row stand closer than rows do. Where they do not, a row's first line is full."""
    steps = [b.top - a.top if b.page == a.page else None for a, b in pairwise(lines)]
    most = max(map(len, places))
    both_full = (len(a) == len(b) == most for a, b in pairwise(places))
    between = [step for step, full in zip(steps, both_full, strict=True) if step and full]
    known = sorted(step for step in steps if step)
    usual = max(between or known or [0]) if len(between) < 3 else sorted(between)[len(between) // 2]
    is_spaced = bool(known) and known[0] < _TIGHTER * usual and known[0] < 1.45 * lines[0].size
    has_capitals = sum(line.text[0].isupper() for line in lines[1:]) >= len(lines) / 4
    starts = [True]
    for (above, line), (over, own), step in zip(
        pairwise(lines), pairwise(places), steps, strict=True
    ):
        if _is_figure_under_figure(above, over, line, own):
            starts.append(True)
        elif is_spaced and step is not None:
            starts.append(step > max(1.1 * known[0], min(1.45 * line.size, _TIGHTER * usual)))
        elif own == [0] or (over == [0] and starts[-1]):  # a section's name, or the rest of a cell
            is_apart = places[1] == [0] and step is not None and step > 1.45 * line.size
            starts.append(line.is_bold != above.is_bold or is_apart or over == [0] != own)
        else:
            goes_on = all(r.text[0].islower() for r in line.runs) and not lines[0].text.islower()
            is_full = len(own) > 1 and (own[0] == 0 or len(own) > most / 2)
            starts.append(is_full and not (goes_on and (len(own) < most or has_capitals)))
    return starts


def _is_figure_under_figure(
    above: PdfLine, over: Sequence[int], line: PdfLine, own: Sequence[int]
) -> bool:
    """A number does not wrap."""
    upper, lower = (
        {place for place, run in zip(places, each.runs, strict=True) if _FIGURE.fullmatch(run.text)}
        for each, places in ((above, over), (line, own))
    )
    return bool(upper & lower)
