"""How often real tables are read rightly in the layouts that people use: table_shapes.py SPLIT.

Each table of Spider and WikiTableQuestions is given as a plain grid, with no bold and no merges.
A layout counts if its rows come out with exactly the right column names and values.
"""

import csv
import random
import sys
from collections import Counter
from collections.abc import Iterator

from sets import DATA, gold_file, read

from kb.readers.blocks import Doubt, Table
from kb.readers.characters import tidy
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, GridRow
from kb.readers.tables.headers import as_label

Grid = list[list[str]]
Record = list[tuple[str, str]]
MOST_ROWS = 8


def tables(name: str, split: str) -> Iterator[Grid]:
    for source in sorted({row["source"] for row in read(gold_file(f"{name}/{split}"))}):
        place = DATA / name / source
        for path in sorted(place.glob("*.csv")) if place.is_dir() else [place]:
            with path.open(encoding="utf-8", newline="") as file:
                grid = [list(map(tidy, row)) for row in csv.reader(file)][: MOST_ROWS + 1]
            is_plain = all(grid[0]) and len(set(grid[0])) == len(grid[0]) > 1
            if len(grid) > 3 and is_plain and all(row[0] and row != grid[0] for row in grid[1:]):
                yield grid


def records(grid: Grid) -> list[Record]:
    named = (zip(map(as_label, grid[0]), row, strict=True) for row in grid[1:])
    return [[(name, value) for name, value in row if value] for row in named]


def layouts(grid: Grid, other: Grid) -> Iterator[tuple[str, Grid, list[Record]]]:
    own, both, cut = records(grid), records(grid) + records(other), len(grid) // 2 + 1
    about = [["Report", "Quarterly review"], ["Prepared by", "Mona Reyl"]]
    with_about = [[(label, value) for label, value in about], *own]
    yield "plain", grid, own
    yield "an empty row inside", [*grid[:cut], [], *grid[cut:]], own
    yield "two empty rows inside", [*grid[:cut], [], [], *grid[cut:]], own
    yield "a title above", [["Yearly figures"], [], *grid], own
    yield "labelled lines and a gap above", [*about, [], *grid], with_about
    yield "labelled lines above", [*about, *grid], with_about
    yield "another table one row below", [*grid, [], *other], both
    yield "another table two rows below", [*grid, [], [], *other], both
    length = min(len(grid), len(other))
    beside = [[*left, "", *right] for left, right in zip(grid, other, strict=False)]
    yield "another table beside", beside, records(grid[:length]) + records(other[:length])
    if len(own[0]) > 2:
        yield "labels and values", [list(pair) for pair in own[0][:12]], [own[0][:12]]
    if len(grid[0]) > 4:
        groups = ["", "Before", "", "After"] + [""] * (len(grid[0]) - 4)
        upper = ["", "Before ", "Before "] + ["After "] * (len(grid[0]) - 3)
        names = [group + name for group, name in zip(upper, grid[0], strict=True)]
        yield "a header of two rows", [groups, *grid], records([names, *grid[1:]])


def reading(grid: Grid) -> tuple[list[Record], bool]:
    """The records, and whether the user would be warned."""
    blocks = list(table_blocks(GridRow(list(map(Cell, row)), n) for n, row in enumerate(grid, 1)))
    rows = [list(row.cells) for block in blocks if isinstance(block, Table) for row in block.rows]
    return rows, any(isinstance(block, Doubt) for block in blocks)


def main(split: str) -> None:
    chance = random.Random(0)
    for name in ("spider", "wtq"):
        grids, counts = list(tables(name, split)), dict[str, Counter[str]]()
        for grid in grids:
            for layout, cells, wanted in layouts(grid, chance.choice(grids)):
                rows, is_warned = reading(cells)
                outcome = "right" if rows == wanted else "warned" if is_warned else "wrong"
                counts.setdefault(layout, Counter())[outcome] += 1
        print(f"{name}/{split}, {len(grids)} tables")
        for layout, seen in counts.items():
            shares = (f"{k} {seen[k] / seen.total():6.1%}" for k in ("right", "warned", "wrong"))
            print(f"  {layout:32}", *shares, sep="  ")


if __name__ == "__main__":
    main(sys.argv[1])
