"""What tables there are, what their columns hold, and how they are joined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kb.rdf.terms import Sort

NAMESPACE = "urn:hopgraph:"
PLACE = NamedNode(NAMESPACE + "place")  # of a row among its table's records, from 1
CLOCK = ":"  # the unit of a column of times such as 3:45, which are kept as 225

Value = NamedNode | Literal


@dataclass(frozen=True, eq=False)
class Table:
    iri: NamedNode  # the class of its rows
    label: str
    rows: int
    source: str = ""  # the file, unless the table is a class of a graph
    document: str = ""
    has_subclasses: bool = False  # whose members are rows too


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    property: NamedNode | None  # None stands for the row itself
    label: str
    sort: Sort
    filled: int  # rows
    distinct: int
    is_unique: bool = False  # no value is in two rows
    is_mixed: bool = False  # some cells are text, and not of its sort
    names_row: bool = False  # a graph's thing goes by this value
    unit: str = ""

    @classmethod
    def of_rows(cls, table: Table) -> "Column":
        return cls(table, None, table.label, Sort.THING, table.rows, table.rows, is_unique=True)


class Key(NamedTuple):
    """Rows belong together where these columns have the same value."""

    child: Column
    parent: Column
    link: NamedNode | None = None  # a graph's own property from the child's row to the parent's


class Cell(NamedTuple):
    """One of a column's distinct values."""

    column: Column
    value: Value
    text: str  # as it was written, or the label of a thing
    rows: int


class Described(NamedTuple):
    """A table as the catalogue takes it. The first column is the rows themselves."""

    table: Table
    cells: Mapping[Column, Sequence[Cell]]


def as_written(property: NamedNode) -> NamedNode:
    """Holds a cell's own text, where its typed value is spelled differently."""
    return NamedNode(f"{property.value}/written")
