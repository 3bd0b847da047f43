"""Separates columns of prose that a file draws line by line across the page."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median

from kb.readers.pdf.lines import Content, PdfLine, Run

_SLACK = 3  # points
_LEAST_WORDS = 4  # on a usual line of prose


def in_reading_order(content: Sequence[Content]) -> list[Content]:
    ordered: list[Content] = []
    while content:
        band, sides = _band(content)
        ordered += (
            [line for side in sides for line in in_reading_order(side)] if band else [content[0]]
        )
        content = content[band or 1 :]
    return ordered


def _band(content: Sequence[Content]) -> tuple[int, list[list[PdfLine]]]:
    """How many lines from here are two columns of prose, and those columns."""
    first = content[0]
    for run in first.runs[1:] if isinstance(first, PdfLine) else ():
        lines = _beside(content, run.left - 4 * run.size, run.left)
        edge = max((r.right for line in lines for r in line.runs if r.right < run.left), default=0)
        left, right = (
            [
                replace(line, runs=runs)
                for line in lines
                if (runs := [r for r in line.runs if (r.left > edge) == is_right])
            ]
            for is_right in (False, True)
        )
        if all(_is_prose([line.runs[0] for line in side]) for side in (left, right)):
            return len(lines), [left, right]
    return 0, []


def _beside(content: Sequence[Content], indent: float, gutter: float) -> list[PdfLine]:
    """The lines from here that leave the gutter clear. The right column may be indented."""

    def is_clear(item: Content) -> bool:
        return (
            isinstance(item, PdfLine)
            and item.top >= content[0].top - _SLACK
            and not any(run.left < indent and run.right > gutter - _SLACK for run in item.runs)
        )

    return [line for line in takewhile(is_clear, content) if isinstance(line, PdfLine)]


def _is_prose(runs: Sequence[Run]) -> bool:
    """Whether sentences run on from line to line, which a table's rows do not."""
    if len(runs) < 2 or median(len(run.text.split()) for run in runs) < _LEAST_WORDS:
        return False
    widest = max(run.right - run.left for run in runs)
    run_on = [
        line.right - line.left > 0.7 * widest
        and line.text[-1] not in ".!?"
        and (after.text[0].islower() or line.text.split()[-1].islower())
        for line, after in pairwise(runs)
    ]
    has_ends = any(mark in f"{run.text} " for run in runs for mark in (". ", "? ", "! "))
    return has_ends and sum(run_on) >= 0.5 * len(run_on)
