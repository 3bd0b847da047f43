"""Invents the facts that a question's query needs, where a Wikibase lacks them.

Most of the public questions find nothing in a slice, and so could teach the scorer nothing. With
these facts in an index that is only for training, the right graph stands among its real rivals.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from random import Random

import rdflib
from pyoxigraph import Literal, NamedNode, Triple, Variable

from engine.training.parser.gold import patterns_of
from kb.rdf.backend import from_rdflib
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import RDFS, XSD, Sort, Term, sort_of
from kb.rdf.vocabulary import Role

Node = Term | Variable
Pattern = tuple[Node, NamedNode, Node]

_BEYOND_PATTERNS = re.compile(r"rdfs:label|UNION|OPTIONAL|MINUS|EXISTS|GROUP|\?\w+ \?\w+ WHERE")
_OF_MANY = re.compile(r"COUNT|ORDER BY", re.IGNORECASE)
_YEAR = re.compile(r"""["'](\d{4})["'-]""")
_TESTED = re.compile(r"\?\w+ ([=<>]) (-?[\d.]+(?:e[-+]?\d+)?) ")
_POOL, _TRIED = 1500, 30


class Planter:
    def __init__(self, facts: Facts, random: Random) -> None:
        self._facts, self._random, self._statements = facts, random, 0
        self._pool = cache(self._pairs)

    def facts_for(self, sparql: str) -> list[Triple]:
        """Empty if the query is more than patterns, or has a thing that the graph cannot name."""
        stated = (
            [] if _BEYOND_PATTERNS.search(sparql) else patterns_of(sparql, self._facts.vocabulary)
        )
        patterns = [(_node(s), NamedNode(p), _node(o)) for s, p, o in stated]
        things = (node for s, _, o in patterns for node in (s, o) if isinstance(node, NamedNode))
        if not all(
            self._holds((thing, NamedNode(RDFS + "label"), Variable("x"))) for thing in things
        ):
            return []
        if not patterns or not all(self._role(p) and self._pool(p) for _, p, _ in patterns):
            return []
        times = self._random.randint(2, 4) if _OF_MANY.search(sparql) else 1
        is_denied = sparql.startswith("ASK") and self._random.random() < 0.35
        wanted = [] if is_denied else [self._bound(patterns, sparql) for _ in range(times)]
        # A near miss, so that a constraint makes a difference.
        if is_denied or (len(patterns) > 1 and self._random.random() < 0.7):
            wanted.append(self._bound(self._near_miss(patterns), ""))
        return [triple for own in wanted for triple in self._written(own)]

    def _near_miss(self, patterns: list[Pattern]) -> list[Pattern]:
        if not (named := [own for own in patterns if not isinstance(own[2], Variable)]):
            return patterns
        subject, predicate, _ = changed = self._random.choice(named)
        new = subject, predicate, self._random.choice(self._pool(predicate))[1]
        return [new if own is changed else own for own in patterns]

    def _bound(self, patterns: list[Pattern], sparql: str) -> list[Pattern]:
        variables = (n for s, _, o in patterns for n in (s, o) if isinstance(n, Variable))
        for variable in list(dict.fromkeys(variables)):
            own = [pattern for pattern in patterns if variable in pattern]
            value = self._value(variable, own, sparql)
            patterns = [_with(pattern, variable, value) for pattern in patterns]
        return patterns

    def _value(self, variable: Variable, patterns: list[Pattern], sparql: str) -> Term:
        """A real thing, of the kind that stands there, which meets the most of the patterns."""
        if any(self._role(p) == Role.STATEMENT and o == variable for _, p, o in patterns):
            return self._statement()
        candidates: list[Term] = []
        for subject, predicate, object in patterns:
            pool = self._random.choices(self._pool(predicate), k=_TRIED)
            candidates += (pair[object == variable] for pair in pool)
            if isinstance(subject, NamedNode) or isinstance(object, NamedNode):
                rows = self._rows((subject, predicate, object), _TRIED)
                candidates += (row[variable.value] for row in rows)
        self._random.shuffle(candidates)
        value = max(candidates, key=lambda own: self._merit(own, variable, patterns))
        return self._as_filtered(value, patterns[0][1], sparql)

    def _merit(self, value: Term, variable: Variable, patterns: list[Pattern]) -> float:
        if isinstance(value, Literal) and any(subject == variable for subject, _, _ in patterns):
            return -1
        other = Variable("other")
        loose = [(other, p, value) if o == variable else (value, p, other) for _, p, o in patterns]
        exact = [_with(pattern, variable, value) for pattern in patterns]
        return sum(map(self._holds, loose)) + 0.6 * sum(map(self._holds, exact))

    def _as_filtered(self, value: Term, predicate: NamedNode, sparql: str) -> Term:
        if sort_of(value) == Sort.DATE and (year := _YEAR.search(sparql)):
            property, period = self._property(predicate), self._facts.vocabulary.period
            shift = (property == period["end"]) - (property == period["start"])
            day = f"{int(year[1]) + shift * ('YEAR' not in sparql):04}-06-15T00:00:00Z"
            return Literal(day, datatype=NamedNode(XSD + "dateTime"))
        if sort_of(value) == Sort.NUMBER and (tested := _TESTED.search(sparql)):
            factor = Decimal({"=": "1", "<": "0.8", ">": "1.25"}[tested[1]])
            return Literal(f"{Decimal(tested[2]) * factor:f}", datatype=NamedNode(XSD + "decimal"))
        return value

    def _written(self, patterns: list[Pattern]) -> Iterator[Triple]:
        """A Wikibase says each fact twice: directly, and as a statement."""
        owners = {o: s for s, p, o in patterns if self._role(p) == Role.STATEMENT}
        for subject, predicate, object in patterns:
            if not isinstance(subject, NamedNode) or self._holds((subject, predicate, object)):
                continue
            assert isinstance(object, NamedNode | Literal)
            yield Triple(subject, predicate, object)
            property, role = self._property(predicate), self._role(predicate)
            as_role = {own: self._facts.vocabulary.predicate(property, own) for own in Role}
            if role == Role.VALUE and isinstance(owner := owners.get(subject), NamedNode):
                yield Triple(owner, as_role[Role.DIRECT], object)
            elif role == Role.DIRECT:
                yield Triple(subject, as_role[Role.STATEMENT], statement := self._statement())
                yield Triple(statement, as_role[Role.VALUE], object)

    def _statement(self) -> NamedNode:
        self._statements += 1
        entities = self._facts.vocabulary.prefixes["wd"]
        return NamedNode(f"{entities}statement/planted-{self._statements}")

    def _pairs(self, predicate: NamedNode) -> list[tuple[Term, Term]]:
        """A qualifier that the graph never uses has the values that the property has elsewhere."""
        direct = self._facts.vocabulary.predicate(self._property(predicate), Role.DIRECT)
        found = (self._rows((Variable("s"), p, Variable("o")), _POOL) for p in (predicate, direct))
        return [(row["s"], row["o"]) for row in next(filter(None, found), [])]

    def _rows(self, pattern: Pattern, limit: int) -> list[dict[str, Term]]:
        return self._facts.backend.select(f"SELECT * {{ {_text(pattern)} }} LIMIT {limit}")

    def _holds(self, pattern: Pattern) -> bool:
        return self._facts.backend.ask(f"ASK {{ {_text(pattern)} }}")

    def _role(self, predicate: NamedNode) -> Role | None:
        parsed = self._facts.vocabulary.parse(predicate)
        return parsed[1] if parsed else None

    def _property(self, predicate: NamedNode) -> NamedNode:
        parsed = self._facts.vocabulary.parse(predicate)
        return parsed[0] if parsed else predicate


def _node(term: object) -> Node:
    is_variable = isinstance(term, rdflib.Variable | rdflib.BNode)
    return Variable(str(term)) if is_variable else from_rdflib(term)


def _with(pattern: Pattern, variable: Variable, value: Term) -> Pattern:
    subject, predicate, object = pattern
    return (
        value if subject == variable else subject,
        predicate,
        value if object == variable else object,
    )


def _text(pattern: Pattern) -> str:
    return " ".join(map(str, pattern))
