"""Asks a knowledge base what lies around some graphs. Every query is bounded, and batched."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode

from engine.facts.grow.search import GraphCandidate
from graphs.semantic.actions import next_hidden
from graphs.semantic.sparql import Where, statement_variable
from graphs.semantic.structure import ANSWER, SemanticGraph
from kb.rdf.backend import Row
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Term
from kb.rdf.vocabulary import Role

SAMPLE = 300  # answers that are kept of a graph
_SCANNED = 40_000  # triples that are looked at for the relations into one thing
_LOOKED_FROM, _LOOKED_INTO = 16, 5  # answers whose relations stand for all the others'


class Seen(NamedTuple):
    """A property that was found, with one value of it and where that was."""

    property: NamedNode
    role: Role
    value: Term | None
    at: Term | None
    then: NamedNode | None = None


class Probes:
    """A method only notes a question, and returns the list that `send` will fill."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._vocabulary = facts, facts.vocabulary
        self._waiting: list[tuple[str, Callable[[list[Row]], None]]] = []

    def send(self) -> None:
        waiting, self._waiting = self._waiting, []
        results = self._facts.select_each([query for query, _ in waiting])
        for (_, receive), rows in zip(waiting, results, strict=True):
            receive(rows)

    def out_of(self, nodes: Sequence[Term]) -> list[Seen]:
        pattern = f"{self._values('?at', nodes[:_LOOKED_FROM])} ?at ?p ?o"
        return self._seen(f"SELECT ?p (SAMPLE(?o) AS ?value) WHERE {{ {pattern} }} GROUP BY ?p")

    def into(self, nodes: Sequence[Term], *, thorough: bool = False) -> list[Seen]:
        limit = _SCANNED if thorough else _SCANNED // 20
        pattern = f"{self._values('?at', nodes[:_LOOKED_INTO])} ?s ?p ?at"
        return self._seen(
            f"SELECT DISTINCT ?p WHERE {{ {{ SELECT ?p WHERE {{ {pattern} }} LIMIT {limit} }} }}"
        )

    def wrapped_numbers(self, nodes: Sequence[Term]) -> list[Seen]:
        """Numbers two steps away, such as the amount of a price."""
        start = self._values("?at", nodes[:_LOOKED_INTO])
        pattern = f"{start} ?at ?p ?o . ?o ?then ?n FILTER(isNumeric(?n))"
        rows = f"SELECT ?p ?then ?n WHERE {{ {pattern} }} LIMIT {SAMPLE}"
        return self._seen(
            f"SELECT ?p ?then (SAMPLE(?n) AS ?value) WHERE {{ {{ {rows} }} }} GROUP BY ?p ?then"
        )

    def links(self, nodes: Sequence[Term], targets: Iterable[Term]) -> list[Seen]:
        """The facts that lead from any of the nodes to a target, or to a class."""
        vocabulary = self._vocabulary
        classes = [
            vocabulary.predicate(property, Role.DIRECT) for property in vocabulary.memberships
        ]
        tests = [
            f"sameTerm(?value, {vocabulary.write(target)})" for target in dict.fromkeys(targets)
        ]
        tests += [f"sameTerm(?p, {vocabulary.write(predicate)})" for predicate in classes]
        pattern = f"{self._values('?at', nodes)} ?at ?p ?value FILTER({' || '.join(tests)})"
        return self._seen(f"SELECT ?at ?p ?value WHERE {{ {pattern} }}")

    def qualifiers(self, graph: SemanticGraph) -> list[Seen]:
        """Of the last edge's statements, each at the answer that it belongs to."""
        statement, where = (
            statement_variable(len(graph.edges)),
            Where(graph, self._vocabulary, statement=True),
        )
        some = f"SELECT {statement} ({ANSWER} AS ?at) WHERE {{{where}}} LIMIT {SAMPLE}"
        qualifying = f"{statement} ?p ?value {self._vocabulary.only_qualifiers('?p')}"
        return self._seen(f"SELECT DISTINCT ?at ?p ?value WHERE {{ {{ {some} }} {qualifying} }}")

    def qualified_by(self, qualifier: NamedNode, value: Term) -> list[Seen]:
        """What the statements with this qualifier say."""
        predicate = self._vocabulary.predicate(qualifier, Role.QUALIFIER)
        some = f"SELECT ?s WHERE {{ ?s {predicate} {self._vocabulary.write(value)} }} LIMIT 40"
        return self._seen(
            f"SELECT ?p (SAMPLE(?o) AS ?value) WHERE {{ {{ {some} }} ?s ?p ?o }} GROUP BY ?p"
        )

    def answers(self, candidate: GraphCandidate) -> None:
        """Fills in `values`. A new edge is tried on its parent's answers alone."""
        graph, parent, given = candidate.graph, candidate.parent, ""
        last = graph.edges[-1]
        if parent and parent.values and len(graph.edges) > len(parent.graph.edges):
            hidden = next_hidden(parent.graph)
            start = hidden if hidden in last.nodes else ANSWER
            given, graph = self._values(str(start), parent.values), replace(graph, edges=(last,))
            graph = replace(graph, year=graph.year if parent.graph.year is None else None)
        where = Where(replace(graph, descending=None), self._vocabulary)

        def receive(rows: list[Row]) -> None:
            found = (row[ANSWER.value] for row in rows if row)
            candidate.values = [term for term in found if not self._vocabulary.is_unknown(term)]
            candidate.partial |= len(rows) == SAMPLE

        some = f"SELECT {ANSWER} WHERE {{ {given}{where}}} LIMIT {10 * SAMPLE}"
        self._waiting.append(
            (f"SELECT DISTINCT {ANSWER} WHERE {{ {{ {some} }} }} LIMIT {SAMPLE}", receive)
        )

    def _seen(self, query: str) -> list[Seen]:
        found: list[Seen] = []

        def receive(rows: list[Row]) -> None:
            for row in rows:
                predicate, then = row.get("p"), row.get("then")
                if isinstance(predicate, NamedNode) and (
                    parsed := self._vocabulary.parse(predicate)
                ):
                    inner = then if isinstance(then, NamedNode) else None
                    found.append(Seen(*parsed, row.get("value"), row.get("at"), inner))
            found.sort(key=lambda seen: seen.property.value)  # engines differ in their order

        self._waiting.append((query, receive))
        return found

    def _values(self, variable: str, terms: Sequence[Term]) -> str:
        named = (self._vocabulary.write(term) for term in terms if not isinstance(term, BlankNode))
        return f"VALUES {variable} {{ {' '.join(named)} }}"
