"""The actions of Sorokin and Gurevych (2018), and ours. Each returns a new graph."""

from dataclasses import replace
from decimal import Decimal

from pyoxigraph import Variable

from graphs.semantic.structure import (
    ANSWER,
    DATE,
    KEY,
    Edge,
    Entity,
    Form,
    Node,
    Operator,
    Relation,
    SemanticGraph,
)


def ae(graph: SemanticGraph, node: Node, relation: Relation, *, forward: bool) -> SemanticGraph:
    """Add entity: `node relation ?answer` if forward, and else `?answer relation node`."""
    return _with(graph, Edge(node, relation, ANSWER) if forward else Edge(ANSWER, relation, node))


def ae_through(graph: SemanticGraph, relation: Relation, *, forward: bool) -> SemanticGraph:
    """The answer so far becomes a hidden variable, and the new one is an edge further on."""
    hidden = next_hidden(graph)
    return ae(_renamed(graph, hidden), hidden, relation, forward=forward)


def ac(graph: SemanticGraph, qualifier: Relation, node: Node) -> SemanticGraph:
    """Add constraint: the last edge's statement has this qualifier."""
    last = graph.edges[-1]
    return _with_last(graph, replace(last, qualifiers=(*last.qualifiers, (qualifier, node))))


def ac_year(graph: SemanticGraph, year: int) -> SemanticGraph:
    """The last edge's statement held in this year."""
    return _with_last(graph, replace(graph.edges[-1], year=year))


def ac_answer(graph: SemanticGraph, qualifier: Relation, value: Entity | None) -> SemanticGraph:
    """The answer moves to a qualifier; where it stood there is now `value`, or anything."""
    return ac(_renamed(graph, value or next_hidden(graph)), qualifier, ANSWER)


def am(
    graph: SemanticGraph, key: Relation, *, descending: bool, of_statement: bool
) -> SemanticGraph:
    """Add argmax or argmin, over a date or a number of the answer or of the last statement."""
    keyed = ac(graph, key, KEY) if of_statement else _with(graph, Edge(ANSWER, key, KEY))
    return replace(keyed, descending=descending)


def of_class(graph: SemanticGraph, class_: Entity, by: Relation, *, deep: bool) -> SemanticGraph:
    return _with(graph, Edge(ANSWER, by, class_, is_class=True, deep=deep))


def dated(graph: SemanticGraph, date: Relation, year: int) -> SemanticGraph:
    """A date of the answer itself lies in this year."""
    return replace(_with(graph, Edge(ANSWER, date, DATE)), year=year)


def count(graph: SemanticGraph) -> SemanticGraph:
    return replace(graph, form=Form.COUNT)


def ask(graph: SemanticGraph, *claimed: Entity) -> SemanticGraph:
    """Whether these are all answers; with none given, whether there is any."""
    return replace(graph, form=Form.ASK, claimed=claimed)


def ask_number(graph: SemanticGraph, operator: Operator, number: Decimal) -> SemanticGraph:
    return replace(graph, form=Form.ASK, test=(operator, number))


def next_hidden(graph: SemanticGraph) -> Variable:
    return Variable(f"x{len(graph.edges)}")


def _with(graph: SemanticGraph, edge: Edge) -> SemanticGraph:
    return replace(graph, edges=(*graph.edges, edge))


def _with_last(graph: SemanticGraph, edge: Edge) -> SemanticGraph:
    return replace(graph, edges=(*graph.edges[:-1], edge))


def _renamed(graph: SemanticGraph, new: Node) -> SemanticGraph:
    return replace(graph, edges=tuple(edge.with_answer(new) for edge in graph.edges))
