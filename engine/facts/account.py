"""Says in one plain line what a graph computed, and gathers the rows that it did so from."""

from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import NamedNode, Variable

from engine.answers import Evidence, Fact, Value, cite
from engine.facts.compute import Computed
from engine.facts.execute import Shown
from graphs.semantic.computing import Query, grouping
from graphs.semantic.structure import (
    Comparison,
    Constant,
    Edge,
    Entity,
    Function,
    Measure,
    SemanticGraph,
    Sign,
)
from kb.passage import Passage
from kb.rdf.backend import Row
from kb.rdf.terms import Term, Triple
from kb.tables.schema import NAMESPACE, PLACE, Column, Table
from kb.tables.source import Tables
from kb.text.cells import cell_with

COMPUTED = NAMESPACE + "computed"  # the predicate of the line that says what was done
_CITED, _CITED_INNER = 20, 3
_IN_TIME = {
    Sign.LESS: "is before",
    Sign.AT_MOST: "is no later than",
    Sign.MORE: "is after",
    Sign.AT_LEAST: "is no earlier than",
}
_BY_PLACE = {
    Sign.FOLLOWS: "just after",
    Sign.PRECEDES: "just before",
    Sign.MORE: "after",
    Sign.LESS: "before",
}


def evidence_of(computed: Computed, values: list[Value], tables: Tables) -> list[Evidence | Fact]:
    """The line, and then a file's rows or a graph's triples."""
    graph, table = computed.graph, computed.graph.shown[0].column.table
    said = account_of(graph, computed.matches)
    line = Fact(table.iri.value, COMPUTED, values[0].value, said, table.source or None)
    answers = [line[0] for line in computed.lines[:_CITED] if line[0] and graph.shown[0].is_plain]
    matched = [(graph, tables.facts.backend.select(Query(graph).matches(answers, _CITED)))]
    for inner in (c.operand for c in graph.comparisons if isinstance(c.operand, SemanticGraph)):
        matched.append((inner, tables.facts.backend.select(Query(inner).matches([], _CITED_INNER))))
    if not table.source:
        triples = list(dict.fromkeys(t for own, rows in matched for t in _triples(own, rows)))
        return [line, *map(Shown(tables.facts, triples, []).fact, triples)]
    passages = (p for own, rows in matched for p in _passages(own, rows, tables))
    return [line, *(e for passage in dict.fromkeys(passages) for e in _cited(passage, values))]


def heading_of(measure: Measure) -> str:
    """Of a column of the result."""
    column, function = measure.column, measure.function
    if function == Function.COUNT:
        return f"count of {'different ' * bool(column.property)}{column.label}"
    link = " " if function in (Function.LEAST, Function.MOST) else " of "
    return column.label if measure.is_plain else f"{function.value}{link}{column.label}"


def account_of(graph: SemanticGraph, matches: int | None = None) -> str:
    first, table = graph.shown[0], graph.shown[0].column.table
    rows = _rows(table, matches)
    if first.function == Function.COUNT and not first.column.property and len(graph.shown) == 1:
        said = f"count of {_rows(table)}"
    else:
        shown = [m for m in graph.shown if m not in grouping(graph)] or graph.shown
        what = " and ".join(_measure(measure, table) for measure in shown)
        said = f"{what} {'from' if shown[0].is_plain else 'over'} {rows}"
    if (groups := grouping(graph)) and any(not measure.is_plain for measure in graph.shown):
        said += f" for each {' and '.join(_measure(group, table) for group in groups)}"
    said += _narrowing(graph, table)
    for inner, _, is_negated in graph.scopes:
        said += (
            f", {'but none' if is_negated else 'and also'}{_narrowing(inner, table) or ' with it'}"
        )
    return said + _order(graph, table)


def _narrowing(graph: SemanticGraph, table: Table) -> str:
    others = dict.fromkeys(e.column.table for e in graph.edges if e.column)
    joined = " and ".join(_name(other) for other in others if other is not table)
    tests = " and ".join(" or ".join(_test(c, table) for c in own) for own in graph.conditions)
    return f" joined to {joined}" * bool(joined) + f" where {tests}" * bool(tests)


def _test(comparison: Comparison, table: Table) -> str:
    measure, sign, operand = comparison
    if measure.column.property == PLACE and isinstance(operand, SemanticGraph):
        return f"the row is {_BY_PLACE[sign]} the one{_narrowing(operand, table)}"
    relation = _IN_TIME.get(sign, sign.value) if measure.is_date else sign.value
    value = operand.label if isinstance(operand, Constant) else f"({account_of(operand)})"
    return f"{_measure(measure, table)} {relation} {value}"


def _order(graph: SemanticGraph, table: Table) -> str:
    if not graph.order:
        return ""
    measure, descending, limit = graph.order
    count = f" {limit}" * ((limit or 0) > 1)
    if measure.column.property == PLACE:
        return f", the {'last' if descending else 'first'}{count} in the table"
    end = (("earliest", "latest") if measure.is_date else ("least", "greatest"))[descending]
    key = _measure(measure, table)
    return f", the{count or ' one'} with the {end} {key}" if limit else f", by {key}, {end} first"


def _measure(measure: Measure, table: Table) -> str:
    column = measure.column
    if measure.function == Function.COUNT and not column.property:
        return f"count of {_rows(column.table)}"
    return heading_of(measure) + f" in {_name(column.table)}" * (column.table is not table)


def _rows(table: Table, count: int | None = None) -> str:
    noun = "row" if table.source else "member"
    counted = "the" if count is None else f"{count:,}"
    return f"{counted} {noun}{'s' * (count != 1)} of {_name(table)}"


def _name(table: Table) -> str:
    """A file with several tables needs their headings."""
    file = Path(table.source)
    is_whole_file = file.suffix.lower() in (".csv", ".tsv") and table.iri.value.endswith("#table1")
    return file.name if is_whole_file else table.label + f" ({file.name})" * bool(table.source)


def _triples(graph: SemanticGraph, rows: list[Row]) -> Iterator[Triple]:
    stated = [edge for edge in graph.edges if not edge.is_class] or graph.edges
    for row, edge in ((row, edge) for row in rows for edge in stated):
        subject, object = (_term(edge, end, row) for end in (0, 1))
        if subject is not None and object is not None:
            yield subject, edge.relation.property, object


def _term(edge: Edge, end: int, row: Row) -> Term | None:
    node = edge.nodes[end]
    return node.term if isinstance(node, Entity) else row.get(node.value)


def _passages(graph: SemanticGraph, rows: list[Row], tables: Tables) -> Iterator[Passage]:
    for edge in (edge for edge in graph.edges if edge.is_class):
        assert isinstance(edge.subject, Variable)
        assert isinstance(edge.column, Column)
        things = (row.get(edge.subject.value) for row in rows)
        yield from tables.passages(
            edge.column.table, {t for t in things if isinstance(t, NamedNode)}
        )


def _cited(passage: Passage, values: list[Value]) -> Iterator[Evidence]:
    cells = {text for _, text in passage.cells}
    own = [value.label for value in values if value.label in cells]
    for number, text in enumerate(passage.sentences):
        yield cite(passage, number, next(filter(None, (cell_with(v, text) for v in own)), None))
