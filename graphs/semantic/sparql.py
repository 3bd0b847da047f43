"""Writes a semantic graph as standard SPARQL 1.1."""

from typing import NamedTuple

from pyoxigraph import NamedNode, Variable

from graphs.semantic.computing import Query
from graphs.semantic.structure import (
    ANSWER,
    DATE,
    KEY,
    MAX_VALUES,
    Edge,
    Entity,
    Form,
    Node,
    SemanticGraph,
)
from kb.rdf.terms import Sort, Term, comment, numbers_first, with_prefixes
from kb.rdf.vocabulary import PlainRdf, Role


class Pattern(NamedTuple):
    subject: Term | Variable
    predicate: NamedNode
    object: Term | Variable


class Where:
    """A graph's patterns and filters. `statement` opens up the last edge's statement."""

    def __init__(
        self, graph: SemanticGraph, vocabulary: PlainRdf, *, statement: bool = False
    ) -> None:
        self._vocabulary = vocabulary
        self.patterns: list[Pattern] = []  # in the order that a person would read them in
        self._lines: list[str] = []
        self._filters: list[str] = []
        edges = [edge.with_answer(new) for new in graph.claimed or [ANSWER] for edge in graph.edges]
        for number, edge in enumerate(edges, 1):
            if edge.is_statement or (statement and number == len(edges)):
                self._statement(edge, statement_variable(number))
            elif edge.deep:
                self._members(edge, Variable(f"class{number}"), is_first=number == 1)
            else:
                self._direct(edge, Variable(f"wrapper{number}"))
        if graph.year is not None:
            self._filters.append(f'FILTER(STRSTARTS(STR({DATE}), "{graph.year:04}"))')
        if graph.test:
            self._filters.append(f"FILTER({ANSWER} {graph.test[0]} {graph.test[1]:f})")
        if graph.descending is not None:
            self._filters.append(f"FILTER(isLiteral({KEY}))")

    def __str__(self) -> str:
        return "".join(f"\n  {line}" for line in self._lines + self._filters) + "\n"

    def _direct(self, edge: Edge, wrapper: Variable) -> None:
        predicate = self._vocabulary.predicate(edge.relation.property, Role.DIRECT)
        if then := edge.relation.then:
            self._add(edge.subject, predicate, wrapper, edge.relation.label)
            self._add(wrapper, then, edge.object, "")
        else:
            self._add(edge.subject, predicate, edge.object, edge.relation.label)

    def _members(self, edge: Edge, own_class: Variable, *, is_first: bool) -> None:
        assert isinstance(edge.object, Entity)
        path = self._vocabulary.superclass_path(edge.relation.property)
        upward = f"{own_class} {path} {self._vocabulary.write(edge.object.term)}"
        note = comment(f"{edge.object.label}, or a kind of it")
        if is_first:
            self._lines.append(f"{upward} .  {note}")
        else:  # a filter keeps the engine from starting with a whole class tree
            self._filters.append(f"FILTER EXISTS {{ {upward} }}  {note}")
        self._direct(Edge(edge.subject, edge.relation, own_class), own_class)

    def _statement(self, edge: Edge, statement: Variable) -> None:
        predicate, (property, label, *_) = self._vocabulary.predicate, edge.relation
        parts = [
            (edge.subject, predicate(property, Role.STATEMENT), statement, label),
            (statement, predicate(property, Role.VALUE), edge.object, label),
        ]
        for qualifier, node in edge.qualifiers:
            qualifying = predicate(qualifier.property, Role.QUALIFIER)
            parts.append((statement, qualifying, node, qualifier.label))
        # What names a thing goes first, for engines that keep the order.
        for part in sorted(parts, key=lambda part: not any(isinstance(n, Entity) for n in part)):
            self._add(*part)
        self.patterns[-len(parts) :] = (Pattern(_term(s), p, _term(o)) for s, p, o, _ in parts)
        self._filters += self._vocabulary.valid(statement)
        if edge.year is not None:
            self._during(statement, edge.year)

    def _during(self, statement: Variable, year: int) -> None:
        for name, property in self._vocabulary.period.items():
            qualifier = self._vocabulary.predicate(property, Role.QUALIFIER)
            self.patterns.append(Pattern(statement, qualifier, Variable(name)))
            self._filters.append(f"OPTIONAL {{ {self._written(self.patterns[-1])} }}")
        self._filters += [
            f"FILTER(IF(BOUND(?when), YEAR(?when) = {year},",
            f"  YEAR(?start) <= {year} && IF(BOUND(?end), YEAR(?end) >= {year}, true)))",
        ]

    def _add(self, subject: Node, predicate: NamedNode, object: Node, label: str) -> None:
        self.patterns.append(Pattern(_term(subject), predicate, _term(object)))
        names = [node.label if isinstance(node, Entity) else "" for node in (subject, object)]
        note = comment(", ".join(filter(None, (names[0], label, names[1])))) if label else ""
        self._lines.append(f"{self._written(self.patterns[-1])} .  {note}".rstrip())

    def _written(self, pattern: Pattern) -> str:
        return " ".join(map(self._vocabulary.write, pattern))


def to_sparql(graph: SemanticGraph, vocabulary: PlainRdf) -> str:
    """One more row than MAX_VALUES is asked for, which shows whether the result was cut."""
    if graph.shown:
        return Query(graph).exported()
    where = str(Where(graph, vocabulary))
    known = f"  {vocabulary.known(ANSWER)}\n"
    if graph.form == Form.ASK:
        query = f"ASK {{{where}}}"
    elif graph.form == Form.COUNT:
        query = f"SELECT (COUNT(DISTINCT {ANSWER}) AS ?count) WHERE {{{where}}}"
    elif graph.descending is None:
        ending = f"ORDER BY {numbers_first(str(ANSWER))}\nLIMIT {MAX_VALUES + 1}"
        query = f"SELECT DISTINCT {ANSWER} WHERE {{{where}{known}}}\n{ending}"
    else:
        order = f"{ranking(graph)} {numbers_first(str(ANSWER))}"
        query = f"SELECT {ANSWER} WHERE {{{where}{known}}}\nORDER BY {order}\nLIMIT 1"
    return with_prefixes(query, vocabulary.prefixes)


def ranking(graph: SemanticGraph) -> str:
    """What to order by. Among dates, a number is a year; among numbers, text comes last."""
    way = "DESC" if graph.descending else "ASC"
    ends = (end for edge in graph.edges for end in ((edge.relation, edge.object), *edge.qualifiers))
    if any(node == KEY and relation.sort == Sort.DATE for relation, node in ends):
        return f"{way}(IF(isNumeric({KEY}), STR({KEY}), {KEY}))"
    return numbers_first(str(KEY), way)


def statement_variable(edge_number: int) -> Variable:
    return Variable(f"statement{edge_number}")


def _term(node: Node) -> Term | Variable:
    return node.term if isinstance(node, Entity) else node
