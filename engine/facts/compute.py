"""Runs a graph that computes, and spells its values as the tables do."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Variable

from engine.answers import Value
from engine.facts.execute import digits_of, spelled
from graphs.semantic.computing import MATCHES, RANK, Query, answer_variables, gives_total, grouping
from graphs.semantic.plans import with_limit
from graphs.semantic.structure import MAX_VALUES, Function, Measure, SemanticGraph
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, number_of, written
from kb.tables.schema import CLOCK, as_written

_MOST_TIES, _DIGITS, _LOOKED_UP = 30, 8, 200

Line = tuple[Term | None, ...]  # a row of the result


class Computed(NamedTuple):
    graph: SemanticGraph  # with room for every answer that ties for first
    lines: list[Line]
    matches: int | None  # known where it has one function of them all
    is_unrivalled: bool  # it picks the most or the least of only one

    @property
    def is_empty(self) -> bool:
        return not self.lines or self.matches == 0


def compute(graph: SemanticGraph, facts: Facts) -> Computed:
    """A count of nothing is 0, but a sum of nothing is no answer."""
    limit = graph.order and graph.order.limit
    is_total = gives_total(graph)
    wanted = _MOST_TIES if limit == 1 else limit or MAX_VALUES + 1
    rows = facts.backend.select(Query(graph).probing(wanted))
    matches = sum(int(row[MATCHES.value].value) for row in rows) if is_total else None
    is_unrivalled = limit == 1 and not is_total and len(rows) == 1
    if limit == 1 and not is_total:
        rows = [row for row in rows if _rank(row) == _rank(rows[0])]
    names = [variable.value for variable in answer_variables(graph)]
    lines = [line for line in dict.fromkeys(tuple(map(row.get, names)) for row in rows) if line[0]]
    if limit == 1 and len(lines) > 1:
        graph = with_limit(graph, len(lines))
    is_void = matches == 0 and graph.shown[0].function != Function.COUNT
    return Computed(graph, [] if is_void else lines, matches, is_unrivalled)


def work_of(graph: SemanticGraph) -> float:
    """About how many matches its query goes through, if no condition cuts them short."""
    total = 0.0
    for inner in graph.with_inner_graphs():
        matches, largest, seen = 1.0, 0, dict[object, int]()
        for edge in inner.edges:
            column = edge.column
            if column is None:  # a link from each row to one other
                matches /= seen[edge.object]
                continue
            shared = edge.subject if edge.is_class else edge.object
            matches *= column.table.rows if edge.is_class else 1
            matches /= max(seen[shared], column.distinct) if shared in seen else 1
            seen[shared], largest = column.distinct, max(largest, column.table.rows)
        total += max(matches, largest)
    return total


def with_things(graph: SemanticGraph) -> SemanticGraph:
    """Whoever asks a graph for a name is given the thing that bears it."""
    first = graph.shown[0]
    is_shared = grouping(graph) and not first.column.is_unique
    if not first.is_plain or not first.column.names_row or is_shared:
        return graph
    [row, *_] = (edge.subject for edge in graph.edges if edge.object == first.variable)
    assert isinstance(row, Variable)
    rows = first.column.of_rows(first.column.table)
    return replace(graph, shown=(Measure(row, rows), *graph.shown[1:]))


def values_of(measure: Measure, terms: Sequence[Term | None], facts: Facts) -> list[Value]:
    """One for each term. A cell keeps its own spelling, such as `£1,200`, for its label."""
    known = [term for term in terms if term is not None]
    labels = {term: names[0] for term, names in facts.names(known).items()}
    labels |= {term: _plainly(term, measure) for term in known if not isinstance(term, NamedNode)}
    if measure.function in (Function.PLAIN, Function.LEAST, Function.MOST):
        labels |= _as_written(measure, known, facts)
    return [Value("", "") if term is None else Value(spelled(term), labels[term]) for term in terms]


def _rank(row: dict[str, Term]) -> object:
    term = row.get(RANK.value)
    return term and (number_of(term) or term.value.lower())


def _as_written(measure: Measure, terms: Sequence[Term], facts: Facts) -> dict[Term, str]:
    column = measure.column
    if not column.property or not column.table.source or column.sort == Sort.TEXT:
        return {}
    found, distinct = dict[Term, str](), list(dict.fromkeys(terms))
    for start in range(0, len(distinct), _LOOKED_UP):
        listed = " ".join(written(term, {}) for term in distinct[start : start + _LOOKED_UP])
        rows = facts.backend.select(
            f"SELECT ?value (MIN(?text) AS ?label) WHERE {{ VALUES ?value {{ {listed} }} "
            f"?row {column.property} ?value ; {as_written(column.property)} ?text }} "
            "GROUP BY ?value"
        )
        found |= {row["value"]: row["label"].value for row in rows if row}
    return found


def _plainly(term: Literal | BlankNode, measure: Measure) -> str:
    """A mean is rounded, and a sum of times is a time."""
    if (number := number_of(term)) is None:
        return (
            spelled(term).replace("T", " ") if measure.column.sort == Sort.DATE else spelled(term)
        )
    if measure.function in (Function.SUM, Function.MEAN, Function.SPREAD):
        number = Decimal(f"{number:.{max(_DIGITS - 1 - number.adjusted(), 2)}f}")
        if measure.column.unit == CLOCK:
            return _clock(number)
    return digits_of(number)


def _clock(number: Decimal) -> str:
    whole, sixtieths = divmod(round(number, 2), 60)
    return f"{whole}:{f'{sixtieths:05.2f}'.rstrip('0').removesuffix('.').zfill(2)}"
