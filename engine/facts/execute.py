"""Runs a semantic graph's query, and gathers the values and the triples that it matched."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from pyoxigraph import BlankNode, Variable

from engine.answers import Fact, Value
from graphs.semantic.sparql import Pattern, Where, ranking, to_sparql
from graphs.semantic.structure import ANSWER, MAX_VALUES, Form, SemanticGraph
from kb.errors import ServiceError
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, Triple, number_of, sort_of, with_prefixes
from kb.rdf.vocabulary import Role

_CITED_MATCHES = 20
_MIDNIGHT = re.compile(r"\+?(-?\d{4,})-(\d\d)-(\d\d)T00:00:00Z?")


@dataclass
class Result:
    sparql: str
    values: list[Value]
    truncated: bool
    evidence: list[Fact]


def execute(graph: SemanticGraph, facts: Facts) -> list[Term] | str:
    """The answers, or else a count, `yes` or `no`."""
    query = to_sparql(graph, facts.vocabulary)
    if graph.form == Form.ASK:
        return "yes" if facts.backend.ask(query) else "no"
    terms = [term for row in facts.backend.select(query) for term in row.values()]
    if graph.form == Form.COUNT and len(terms) != 1:
        raise ServiceError("the SPARQL engine gave no count")
    return terms[0].value if graph.form == Form.COUNT else terms


def result_of(graph: SemanticGraph, facts: Facts) -> Result:
    query, found = to_sparql(graph, facts.vocabulary), execute(graph, facts)
    terms = [] if isinstance(found, str) else found[:MAX_VALUES]
    # What stands against a claim is the values that the graph does have.
    cited = replace(graph, claimed=(), test=None) if found == "no" else graph
    triples = _matched(cited, facts, terms[:_CITED_MATCHES])
    shown = Shown(facts, triples, terms)
    values = [Value(found, found)] if isinstance(found, str) else list(map(shown.value, terms))
    is_cut = not isinstance(found, str) and len(found) > MAX_VALUES
    return Result(query, list(dict.fromkeys(values)), is_cut, list(map(shown.fact, triples)))


def spelled(term: Term, date_parts: int = 3) -> str:
    """A number without its sign of plus, and a date with only the parts that are known."""
    if sort_of(term) == Sort.DATE and (date := _MIDNIGHT.fullmatch(term.value)):
        return "-".join(date.groups()[: max(date_parts, 1)])
    if (number := number_of(term)) is not None:
        return digits_of(number)
    return f"_:{term.value}" if isinstance(term, BlankNode) else term.value


def digits_of(number: Decimal) -> str:
    """With no exponent, and no zeros at the end of a fraction."""
    digits = f"{number:f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def _matched(graph: SemanticGraph, facts: Facts, answers: list[Term]) -> list[Triple]:
    where, vocabulary = Where(graph, facts.vocabulary), facts.vocabulary
    # A literal is compared by value, since engines spell equal ones differently.
    listed = list(map(vocabulary.write, answers))
    only = f"FILTER({ANSWER} IN ({', '.join(listed)}))" if answers else ""
    if answers and sort_of(answers[0]) == Sort.THING:
        only = f"VALUES {ANSWER} {{ {' '.join(listed)} }}"
    ending = f"LIMIT {_CITED_MATCHES}"
    if graph.descending is not None:
        ending = f"ORDER BY {ranking(graph)} LIMIT 1"
    query = with_prefixes(f"SELECT * WHERE {{ {only}{where}}} {ending}", vocabulary.prefixes)
    rows = sorted(facts.backend.select(query), key=lambda row: str(row.get(ANSWER.value)))
    triples = (_filled(pattern, row) for row in rows for pattern in where.patterns)
    return list(dict.fromkeys(filter(None, triples)))


def _filled(pattern: Pattern, row: dict[str, Term]) -> Triple | None:
    ends = (pattern.subject, pattern.object)
    subject, object = (row.get(end.value) if isinstance(end, Variable) else end for end in ends)
    return None if subject is None or object is None else (subject, pattern.predicate, object)


class Shown:
    """Labels and precise dates for the terms of one result."""

    def __init__(self, facts: Facts, triples: list[Triple], terms: list[Term]) -> None:
        vocabulary, self._source_of = facts.vocabulary, facts.backend.source_of
        self._parsed = {p: vocabulary.parse(p) or (p, Role.DIRECT) for _, p, _ in triples}  # type: ignore[arg-type]
        self._owners = {o: s for s, p, o in triples if self._parsed[p][1] == Role.STATEMENT}
        self._values = {s: o for s, p, o in triples if self._parsed[p][1] == Role.VALUE}
        nodes = [term for s, p, o in triples for term in (s, self._parsed[p][0], o)]
        self._names = facts.names(term for term in terms + nodes if term not in self._owners)
        dated = [(s, p, o) for s, p, o in triples if sort_of(o) == Sort.DATE]
        queries = {o: query for s, p, o in dated if (query := vocabulary.precision_query(s, p, o))}  # type: ignore[arg-type]
        found = zip(queries, facts.select_each(list(queries.values())), strict=True)
        self._parts = {
            date: max(int(row["parts"].value) for row in rows) for date, rows in found if rows
        }

    def value(self, term: Term) -> Value:
        text = spelled(term, self._parts.get(term, 3))
        return Value(text, self._names[term][0] if sort_of(term) == Sort.THING else text)

    def fact(self, triple: Triple) -> Fact:
        """The triples into and out of a statement have one text, being one fact to a person."""
        subject, predicate, object = triple
        property, role = self._parsed[predicate]
        said = self.value(self._values.get(object, object)).label
        about = self.value(self._owners.get(subject, subject)).label
        text = f"{about} · {self._names[property][0]} · {said}"
        if role == Role.QUALIFIER:
            text = f"… {self._names[property][0]} · {said}"
        stated = spelled(object) if isinstance(object, BlankNode) else object.value
        return Fact(spelled(subject), predicate.value, stated, text, self._source_of(triple))
