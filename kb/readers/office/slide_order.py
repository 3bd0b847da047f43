"""The order in which a slide's shapes are read."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

_NEAR = 250_000  # EMU, about 7 mm
_LONGEST_CELL = 40  # characters


def role_of(shape: Any) -> str:
    return str(shape.placeholder_format.type.name) if shape.is_placeholder else ""


def in_reading_order(shapes: Sequence[Any]) -> Iterator[Any | list[list[Any]]]:
    """The title first. Boxes that are set out as a table come together, as its rows."""
    yield from (shape for shape in shapes if role_of(shape).endswith("TITLE"))
    rows = _rows([shape for shape in shapes if not role_of(shape).endswith("TITLE")])
    loose: list[Any] = []
    for width, alike in groupby(rows, key=lambda row: len(row) * all(map(_is_cell, row))):
        grid = list(alike)
        if width > 1 and len(grid) > 2:
            yield from _in_columns(loose)
            yield grid
        else:
            loose += (shape for row in grid for shape in row)
    yield from _in_columns(loose)


def _rows(shapes: Sequence[Any]) -> list[list[Any]]:
    rows: list[list[Any]] = []
    for shape in sorted(shapes, key=lambda shape: shape.top or 0):
        if rows and (shape.top or 0) - (rows[-1][0].top or 0) < _NEAR:
            rows[-1].append(shape)
        else:
            rows.append([shape])
    return [sorted(row, key=lambda shape: shape.left or 0) for row in rows]


def _is_cell(shape: Any) -> bool:
    text = shape.text_frame.text if shape.has_text_frame else ""
    return 0 < len(text) <= _LONGEST_CELL and "\n" not in text


def _in_columns(shapes: list[Any]) -> Iterator[Any]:
    """Uses them up. Of captions side by side, each is followed by the box that is under it."""
    while shapes:
        yield (shape := shapes.pop(0))
        under = [other for other in shapes if _is_in_line(other, shape)][:1]
        shapes[:] = under + [other for other in shapes if other not in under]


def _is_in_line(one: Any, other: Any) -> bool:
    sides = (one.left, other.left), (one.width, other.width)
    return all(abs((a or 0) - (b or 0)) < _NEAR for a, b in sides)
