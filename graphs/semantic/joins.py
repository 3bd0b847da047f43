"""The edges of a graph over tables, which grow along the keys as more columns are needed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable

from pyoxigraph import Variable

from graphs.semantic.structure import Edge, Entity, Relation
from kb.rdf.terms import Sort, local_name
from kb.rdf.vocabulary import TYPE
from kb.tables.schema import Column, Key, Table
from kb.text.names import Span
from kb.text.words import spaced, words

_INSTANCE_OF = Relation(TYPE, "instance of")


class Unjoinable(Exception):
    """No keys lead from the graph's tables to another one."""


class Keys:
    """Each table's keys, as seen from that table."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self.around: dict[Table, list[tuple[Key, Column, Column]]] = defaultdict(list)
        for key in keys:
            self.around[key.child.table].append((key, key.child, key.parent))
            self.around[key.parent.table].append((key, key.parent, key.child))

    def path(
        self, known: Iterable[Table], goal: Table, preferred: set[Column]
    ) -> list[tuple[Key, Column, Column]]:
        """The shortest. Of two keys between the same tables, a preferred column's is taken."""
        paths: dict[Table, list[tuple[Key, Column, Column]]] = {table: [] for table in known}
        frontier = deque(paths)
        while goal not in paths:
            if not frontier:
                raise Unjoinable
            table = frontier.popleft()
            for step in sorted(self.around[table], key=lambda s: s[0].child not in preferred):
                if (reached := step[2].table) not in paths:
                    paths[reached] = [*paths[table], step]
                    frontier.append(reached)
        return paths[goal]


class Names:
    """Variables that read well, and that no inner graph shares by chance."""

    def __init__(self) -> None:
        self._taken = Counter(["answer"])

    def new(self, label: str) -> Variable:
        name = re.sub(r"^[^a-z]+|[^a-z_]", "", "_".join(words(spaced(label))[:4])) or "value"
        self._taken[name] += 1
        return Variable(name if self._taken[name] == 1 else f"{name}{self._taken[name]}")


class Pattern:
    """Has one row of each table that it touches."""

    def __init__(self, keys: Keys, names: Names, preferred: set[Column]) -> None:
        self.edges: list[Edge] = []
        self._keys, self._names, self._preferred = keys, names, preferred
        self._rows: dict[Table, Variable] = {}
        self._cells: dict[Column, Variable] = {}

    def start(self, column: Column, value: Variable | None = None) -> None:
        """From a class alone, or else from the rows that have this value in the column."""
        table = column.table
        is_known = value is not None and column.property is None
        row = self._rows[table] = value if value and is_known else self._names.new(table.label)
        class_ = Entity(table.iri, table.label, Span(0, 0))
        rows = Column.of_rows(table) if column.property else column
        self.edges.append(
            Edge(row, _INSTANCE_OF, class_, is_class=True, deep=table.has_subclasses, column=rows)
        )
        if value and column.property:
            self._attach(column, value)

    def row(self, table: Table) -> Variable:
        for key, near, far in self._keys.path(self._rows, table, self._preferred):
            if key.link:
                self.start(Column.of_rows(far.table))
                ends = self._rows[key.child.table], self._rows[key.parent.table]
                self.edges.append(Edge(ends[0], Relation(key.link, local_name(key.link)), ends[1]))
            else:
                self.start(far, self.value(near))
        return self._rows[table]

    def value(self, column: Column, *, is_optional: bool = False) -> Variable:
        """An optional one may be an empty cell."""
        row = self.row(column.table)
        if column.property and column not in self._cells:
            may_lack = is_optional and column.filled < column.table.rows
            self._attach(column, self._names.new(column.label), may_lack)
        return self._cells[column] if column.property else row

    def _attach(self, column: Column, value: Variable, is_optional: bool = False) -> None:
        assert column.property
        self._cells[column] = value
        relation = Relation(column.property, column.label, Sort(column.sort))
        row = self._rows[column.table]
        self.edges.append(Edge(row, relation, value, column=column, is_optional=is_optional))
