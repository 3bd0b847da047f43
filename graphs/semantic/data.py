"""A semantic graph as a `Data`. A relation is a node between its ends, with edges both ways."""

from enum import IntEnum
from typing import NamedTuple

from pyoxigraph import Variable
from torch_geometric.data import Data

from graphs.semantic.computed_data import computed_data
from graphs.semantic.nodes import Nodes
from graphs.semantic.structure import (
    ANSWER,
    DATE,
    KEY,
    Edge,
    Entity,
    Form,
    Node,
    Relation,
    SemanticGraph,
)


class Direction(IntEnum):
    """How a relation is used, on the way from what is known to what is not."""

    FORWARD = 0
    BACKWARD = 1
    QUALIFIER = 2


class Use(NamedTuple):
    relation: Relation
    direction: Direction


KINDS = ("answer", "variable", "entity", "class", "relation", "qualifier", "order", "year", "test")


def uses(graph: SemanticGraph) -> list[list[Use]]:
    """For each edge, its relation and then its qualifiers."""
    known: set[Node] = set(graph.entities)
    found = []
    for edge in graph.edges:
        backward = edge.object in known and not isinstance(edge.subject, Entity)
        direction = Direction.BACKWARD if backward else Direction.FORWARD
        found.append([Use(edge.relation, direction)])
        found[-1] += [Use(relation, Direction.QUALIFIER) for relation, _ in edge.qualifiers]
        known.update(edge.nodes)
    return found


def to_data(graph: SemanticGraph) -> Data:
    """Node 0 is the answer. `part` has the entity or the use of a relation that a node is."""
    if graph.shown:
        return computed_data(graph)
    builder = _Builder(graph)
    for edge, used in zip(graph.edges, uses(graph), strict=True):
        builder.add_edge(edge, used)
    for entity in graph.claimed:
        builder.join(0, builder.node(entity), "is")
    if graph.test:
        builder.join(0, builder.new("test", f"{graph.test[0]} {graph.test[1]}"), "is")
    return builder.data()


class _Builder(Nodes):
    def __init__(self, graph: SemanticGraph) -> None:
        super().__init__()
        self._graph, self._nodes = graph, dict[Node, int]()
        asked = {Form.SELECT: str(ANSWER), Form.COUNT: f"count of {ANSWER}", Form.ASK: "yes or no"}
        self._nodes[ANSWER] = self.new("answer", asked[graph.form])

    def add_edge(self, edge: Edge, used: list[Use]) -> None:
        middle = self.new("relation", edge.relation.label, used[0], edge.relation.property)
        self.join(self.node(edge.subject), middle, "subject")
        self.join(middle, self.node(edge.object, "class" if edge.is_class else "entity"), "object")
        for use, (_, node) in zip(used[1:], edge.qualifiers, strict=True):
            qualifier = self.new("qualifier", use.relation.label, use, use.relation.property)
            self.join(middle, qualifier, "qualifier")
            self.join(qualifier, self.node(node), "object")
        if edge.year is not None:
            self.join(middle, self.new("year", str(edge.year)), "qualifier")

    def node(self, node: Node, kind: str = "entity") -> int:
        if node not in self._nodes and isinstance(node, Entity):
            self._nodes[node] = self.new(kind, node.label, node, node.term)
        elif node not in self._nodes and isinstance(node, Variable):
            self._nodes[node] = self._variable(node)
        return self._nodes[node]

    def _variable(self, variable: Variable) -> int:
        if variable == KEY:
            return self.new("order", "largest" if self._graph.descending else "smallest")
        return (
            self.new("year", str(self._graph.year))
            if variable == DATE
            else self.new("variable", str(variable))
        )
