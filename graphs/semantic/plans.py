"""The actions that compute. A plan is a run of them: each a verb, and then its arguments."""

from collections import deque
from dataclasses import replace
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import TypeVar

from graphs.semantic.joins import Keys, Names, Pattern
from graphs.semantic.structure import (
    Comparison,
    Constant,
    Function,
    Measure,
    Order,
    Scope,
    SemanticGraph,
    Sign,
)
from kb.rdf.terms import Sort
from kb.tables.schema import PLACE, Column, Table


class Verb(Enum):
    SHOW = auto()  # function, column; the first one's class is where the graph starts
    WHERE = auto()  # column, sign, and a constant or INNER
    OR = auto()  # likewise, as another way to meet the last condition
    THROUGH = auto()  # column: it has a value, and its key is the one to join by
    NEXT = auto()  # column, constant: the row after the one that has it
    PREVIOUS = auto()
    AFTER = auto()
    BEFORE = auto()
    LACKS = auto()  # the conditions that follow hold for nothing that belongs to the row
    ALSO = auto()  # they hold for something that does
    EXCEPT = auto()  # they hold for no row with the same shown value
    BOTH = auto()  # they hold for one
    BY = auto()  # column: what to group by, beside the shown columns
    HAVING = auto()  # function, column, sign, and a constant or INNER
    LARGEST = auto()  # function, column
    SMALLEST = auto()
    DESCENDING = auto()
    ASCENDING = auto()
    FIRST = auto()
    LAST = auto()
    TOP = auto()  # constant: how many to keep
    INNER = auto()  # a plan of its own follows, whose value is compared with
    STOP = auto()


Step = Verb | Function | Sign | Column | Constant
Plan = tuple[Step, ...]
Kind = TypeVar("Kind")

SCOPES = (Verb.LACKS, Verb.ALSO, Verb.EXCEPT, Verb.BOTH)
ORDERS = (Verb.LARGEST, Verb.SMALLEST, Verb.DESCENDING, Verb.ASCENDING)
PLACES = {
    Verb.NEXT: (Sign.FOLLOWS, Function.MOST),
    Verb.PREVIOUS: (Sign.PRECEDES, Function.LEAST),
    Verb.AFTER: (Sign.MORE, Function.MOST),
    Verb.BEFORE: (Sign.LESS, Function.LEAST),
}


def graph_of(plan: Plan, keys: Keys) -> SemanticGraph:
    """Joins are left unsaid in a plan. Raises `Unjoinable` where no key gives one."""
    return _Builder(plan, keys).graph()


def with_limit(graph: SemanticGraph, limit: int) -> SemanticGraph:
    assert graph.order
    return replace(graph, order=graph.order._replace(limit=limit))


class _Part:
    """A graph while it grows."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.conditions: list[tuple[Comparison, ...]] = []

    def graph(self) -> SemanticGraph:
        return SemanticGraph(tuple(self.pattern.edges), conditions=tuple(self.conditions))


class _Builder:
    def __init__(self, plan: Plan, keys: Keys) -> None:
        self._steps, self._keys, self._names = deque(plan), keys, Names()
        through = (step for verb, step in pairwise(plan) if verb is Verb.THROUGH)
        self._preferred = {step for step in through if isinstance(step, Column)}
        self._place = cache(_place_column)

    def graph(self) -> SemanticGraph:
        main = self._part()
        shown = self._shown(main.pattern)
        self._conditions(main, shown[0].column.table)
        scopes = []
        while self._steps[0] in SCOPES:
            scopes.append(self._scope(main, shown[0]))
        groups = []
        while self._skip(Verb.BY):
            groups.append(self._measure(main.pattern, self._take(Column)))
        while self._skip(Verb.HAVING):
            main.conditions.append((self._comparison(self._function_of(main.pattern)),))
        order = self._order(main.pattern, shown[0].column.table)
        self._take(Verb)
        return replace(
            main.graph(),
            shown=tuple(shown),
            scopes=tuple(scopes),
            groups=tuple(groups),
            order=order,
        )

    def _shown(self, pattern: Pattern) -> list[Measure]:
        shown: list[Measure] = []
        while self._skip(Verb.SHOW):
            function, column = self._take(Function), self._take(Column)
            if not shown:
                pattern.start(column)
            is_beside = bool(shown) and function == Function.PLAIN
            shown.append(Measure(pattern.value(column, is_optional=is_beside), column, function))
        return shown

    def _conditions(self, part: _Part, table: Table) -> None:
        while (verb := self._steps[0]) in (Verb.WHERE, Verb.OR, Verb.THROUGH, *PLACES):
            assert isinstance(verb, Verb)
            self._steps.popleft()
            column = self._take(Column)
            if verb is Verb.THROUGH:
                part.pattern.value(column)
            elif verb in PLACES:
                part.conditions.append((self._placed(verb, part.pattern, table, column),))
            else:
                is_choice = verb is Verb.OR or Verb.OR in list(self._steps)[2:3]
                variable = part.pattern.value(column, is_optional=is_choice)
                others = part.conditions.pop() if verb is Verb.OR else ()
                part.conditions.append((*others, self._comparison(Measure(variable, column))))

    def _comparison(self, measure: Measure) -> Comparison:
        sign = self._take(Sign)
        if not self._skip(Verb.INNER):
            return Comparison(measure, sign, self._take(Constant))
        inner = self.graph()
        if sign != Sign.EQUALS and inner.shown[0].is_plain and not inner.order:
            # To be above several values is to be above them all.
            function = Function.MOST if sign in (Sign.MORE, Sign.AT_LEAST) else Function.LEAST
            inner = replace(inner, shown=(inner.shown[0]._replace(function=function),))
        return Comparison(measure, sign, inner)

    def _placed(self, verb: Verb, pattern: Pattern, table: Table, column: Column) -> Comparison:
        (sign, function), place, inner = PLACES[verb], self._place(table), self._part()
        inner.pattern.start(place)
        shown = Measure(inner.pattern.value(place), place, function)
        named = self._measure(inner.pattern, column)
        inner.conditions.append((Comparison(named, Sign.EQUALS, self._take(Constant)),))
        return Comparison(
            self._measure(pattern, place), sign, replace(inner.graph(), shown=(shown,))
        )

    def _scope(self, main: _Part, shown: Measure) -> Scope:
        verb, inner, table = self._take(Verb), self._part(), shown.column.table
        is_by_value = verb in (Verb.EXCEPT, Verb.BOTH)
        anchor = shown.variable if is_by_value else main.pattern.row(table)
        inner.pattern.start(shown.column if is_by_value else Column.of_rows(table), anchor)
        self._conditions(inner, table)
        return Scope(inner.graph(), anchor, is_negated=verb in (Verb.LACKS, Verb.EXCEPT))

    def _order(self, pattern: Pattern, table: Table) -> Order | None:
        if (verb := self._steps[0]) not in (*ORDERS, Verb.FIRST, Verb.LAST):
            return None
        self._steps.popleft()
        is_placed = verb not in ORDERS
        measure = self._measure(pattern, self._place(table)) if is_placed else None
        measure = measure or self._function_of(pattern)
        limit = None if verb in (Verb.DESCENDING, Verb.ASCENDING) else 1
        if self._skip(Verb.TOP):
            limit = int(self._take(Constant).values[0].value)
        return Order(measure, verb in (Verb.LARGEST, Verb.DESCENDING, Verb.LAST), limit)

    def _function_of(self, pattern: Pattern) -> Measure:
        function = self._take(Function)
        return self._measure(pattern, self._take(Column))._replace(function=function)

    def _measure(self, pattern: Pattern, column: Column) -> Measure:
        return Measure(pattern.value(column), column)

    def _part(self) -> _Part:
        return _Part(Pattern(self._keys, self._names, self._preferred))

    def _skip(self, verb: Verb) -> bool:
        return self._steps[0] is verb and bool(self._steps.popleft())

    def _take(self, kind: type[Kind]) -> Kind:
        step = self._steps.popleft()
        assert isinstance(step, kind)
        return step


def _place_column(table: Table) -> Column:
    return Column(table, PLACE, "place", Sort.NUMBER, table.rows, table.rows, is_unique=True)
