"""A semantic graph as a `Data`. A relation is a node between its ends, with edges both ways."""

from enum import IntEnum
from typing import NamedTuple

import torch
from pyoxigraph import NamedNode, Variable
from torch_geometric.data import Data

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


class Joint(NamedTuple):
    """What an edge of the `Data` means. Each has a twin that runs back, for message passing."""

    via: str
    clue: None = None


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
    builder = _Builder(graph)
    for edge, used in zip(graph.edges, uses(graph), strict=True):
        builder.add_edge(edge, used)
    for entity in graph.claimed:
        builder.join(0, builder.node(entity), "is")
    if graph.test:
        builder.join(0, builder.new("test", f"{graph.test[0]} {graph.test[1]}"), "is")
    return builder.data()


class _Builder:
    def __init__(self, graph: SemanticGraph) -> None:
        self._graph, self._nodes = graph, dict[Node, int]()
        self._rows: list[tuple[str, str, Entity | Use | None]] = []
        self._joints: list[tuple[int, int, str]] = []
        asked = {Form.SELECT: str(ANSWER), Form.COUNT: f"count of {ANSWER}", Form.ASK: "yes or no"}
        self._nodes[ANSWER] = self.new("answer", asked[graph.form])

    def add_edge(self, edge: Edge, used: list[Use]) -> None:
        middle = self.new("relation", edge.relation.label, used[0])
        self.join(self.node(edge.subject), middle, "subject")
        self.join(middle, self.node(edge.object, "class" if edge.is_class else "entity"), "object")
        for use, (_, node) in zip(used[1:], edge.qualifiers, strict=True):
            qualifier = self.new("qualifier", use.relation.label, use)
            self.join(middle, qualifier, "qualifier")
            self.join(qualifier, self.node(node), "object")
        if edge.year is not None:
            self.join(middle, self.new("year", str(edge.year)), "qualifier")

    def node(self, node: Node, kind: str = "entity") -> int:
        if node not in self._nodes and isinstance(node, Entity):
            self._nodes[node] = self.new(kind, node.label, node)
        elif node not in self._nodes and isinstance(node, Variable):
            self._nodes[node] = self._variable(node)
        return self._nodes[node]

    def new(self, kind: str, label: str, part: Entity | Use | None = None) -> int:
        self._rows.append((kind, label, part))
        return len(self._rows) - 1

    def join(self, source: int, target: int, via: str) -> None:
        self._joints.append((source, target, via))

    def data(self) -> Data:
        kinds, labels, parts = map(list, zip(*self._rows, strict=True))
        one_way = (
            torch.tensor([joint[:2] for joint in self._joints], dtype=torch.long).view(-1, 2).T
        )
        links = [Joint(via) for *_, via in self._joints] + [Joint("back")] * len(self._joints)
        both_ways = torch.cat([one_way, one_way.flip(0)], dim=1)
        return Data(
            edge_index=both_ways,
            num_nodes=len(kinds),
            kind=kinds,
            label=labels,
            part=parts,
            iri=list(map(_iri, parts)),
            link=links,
        )

    def _variable(self, variable: Variable) -> int:
        if variable == KEY:
            return self.new("order", "largest" if self._graph.descending else "smallest")
        return (
            self.new("year", str(self._graph.year))
            if variable == DATE
            else self.new("variable", str(variable))
        )


def _iri(part: Entity | Use | None) -> str | None:
    term = part.relation.property if isinstance(part, Use) else part.term if part else None
    return term.value if isinstance(term, NamedNode) else None
