"""Reads questions about a graph, and what their gold queries have to teach."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import rdflib
from pyoxigraph import NamedNode
from rdflib.paths import InvPath
from rdflib.plugins.sparql import prepareQuery

from engine.evaluation.question_files import Record, read_questions
from engine.facts.execute import spelled
from graphs.semantic.data import Direction
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import with_prefixes
from kb.rdf.vocabulary import PlainRdf, Role
from nn.guide import Trigger

_CUES = {
    Trigger.COUNT: r"select\s*(distinct\s*)?\(\s*count",
    Trigger.ASK: r"(^|>)\s*ask\b",
    Trigger.LARGEST: r"order\s+by\s*desc",
    Trigger.SMALLEST: r"order\s+by\s*(?!\s|desc)",
    Trigger.LESS: r"\bask\b.*\?\w+\s*<\s*[-\d]",
    Trigger.GREATER: r"\bask\b.*\?\w+\s*>\s*[-\d]",
}


@dataclass
class FactQuestion:
    question: str
    sparql: str | None
    answers: list[str] | None  # empty where the graph has none; None where the query must say
    graph: Path | None = field(default=None, repr=False)  # an RDF file to ask in the index's place
    is_typical: bool = field(default=False, repr=False)  # of what will be asked, and not made up


@dataclass
class Lesson:
    """What a gold query uses."""

    relations: set[tuple[NamedNode, Direction]] = field(default_factory=set)
    things: set[NamedNode] = field(default_factory=set)
    triggers: set[Trigger] = field(default_factory=set)


def read_fact_questions(paths: Iterable[Path], limit: int | None = None) -> Iterator[FactQuestion]:
    for path in paths:
        for item in islice(read_questions(path, _question, lambda r: iter([_question(r)])), limit):
            yield replace(item, graph=item.graph and path.parent / item.graph)


def lesson_of(sparql: str, vocabulary: PlainRdf) -> Lesson | None:
    """None for a query that does not parse, or that has no relation."""
    algebra = _algebra(sparql, vocabulary)
    lesson = _lesson(_patterns(algebra), vocabulary, (dict.get(algebra, "PV") or [None])[0])
    lesson.triggers |= {t for t, cue in _CUES.items() if re.search(cue, sparql, re.I | re.S)}
    return lesson if lesson.relations else None


def patterns_of(sparql: str, vocabulary: PlainRdf) -> list[tuple[Any, Any, Any]]:
    """Its triples, in rdflib's terms. One that does not parse has none."""
    return _patterns(_algebra(sparql, vocabulary))


def answers_of(sparql: str, facts: Facts) -> list[str]:
    """The first column of its result. The usual prefixes need no declaring."""
    prefixes = {p: iri for p, iri in facts.vocabulary.prefixes.items() if f" {p}: " not in sparql}
    query = with_prefixes(sparql, prefixes)
    if re.search(_CUES[Trigger.ASK], sparql, re.IGNORECASE):
        return ["yes" if facts.backend.ask(query) else "no"]
    rows = facts.backend.select(query)
    return list(dict.fromkeys(spelled(next(iter(row.values()))) for row in rows if row))


def _algebra(sparql: str, vocabulary: PlainRdf) -> dict[str, Any]:
    try:
        return prepareQuery(sparql, initNs=vocabulary.prefixes).algebra
    except Exception:  # rdflib raises a bare Exception for an unknown prefix
        return {}


def _patterns(algebra: dict[str, Any]) -> list[tuple[Any, Any, Any]]:
    return [step for triple in _triples(algebra) for step in _steps(*triple)]


def _question(record: Record) -> FactQuestion:
    if not record.get("sparql") and "answers" not in record:
        raise KeyError("answers' or 'sparql")
    answers = [str(value) for value in record["answers"] or ()] if "answers" in record else None
    graph = Path(record["graph"]) if "graph" in record else None
    text, is_typical = " ".join(record["question"].split()), bool(record.get("typical"))
    return FactQuestion(text, record.get("sparql"), answers, graph, is_typical)


def _lesson(patterns: list[tuple[Any, Any, Any]], vocabulary: PlainRdf, answer: Any) -> Lesson:
    lesson, anchored, classes = Lesson(), 0, []
    parsed = [(s, *found, o) for s, p, o in patterns if (found := vocabulary.parse(NamedNode(p)))]
    owners = {o: s for s, _, role, o in parsed if role == Role.STATEMENT}
    for subject, property, role, object in parsed:
        ends = [
            end for end in (owners.get(subject, subject), object) if isinstance(end, rdflib.URIRef)
        ]
        lesson.things.update(map(NamedNode, ends))
        backward = bool(ends) and ends[0] == object
        if role == Role.QUALIFIER:
            lesson.relations.add((property, Direction.QUALIFIER))
            lesson.triggers.add(Trigger.QUALIFIED)
        elif property in vocabulary.memberships and backward:
            classes.append((property, Direction.BACKWARD))
        elif role != Role.STATEMENT:
            lesson.relations.add((property, Direction(backward)))
            anchored += bool(ends)
            if not ends and object == answer:
                lesson.triggers.add(Trigger.CHAIN)
    lesson.triggers |= {Trigger.CLASS} if classes else set()
    lesson.triggers |= {Trigger.JOIN} if anchored > 1 else set()
    lesson.relations.update(classes if not anchored else ())
    return lesson


def _triples(part: Any) -> Iterator[tuple[Any, Any, Any]]:
    if isinstance(part, dict):
        yield from (t for t in dict.get(part, "triples", ()) if len(t) == 3)
        yield from (triple for inner in part.values() for triple in _triples(inner))


def _steps(subject: Any, path: Any, object: Any) -> Iterator[tuple[Any, Any, Any]]:
    """A property path as plain triples. Steps that may be skipped, as in `P31/P279*`, are."""
    if isinstance(path, rdflib.URIRef):
        yield subject, path, object
    elif isinstance(path, InvPath):
        yield from _steps(object, path.arg, subject)
    elif isinstance(path, rdflib.paths.MulPath):
        yield from _steps(subject, path.path, object)
    elif isinstance(path, rdflib.paths.AlternativePath):
        yield from (step for option in path.args for step in _steps(subject, option, object))
    elif isinstance(path, rdflib.paths.SequencePath):
        needed = [step for step in path.args if not getattr(step, "zero", False)]
        nodes = [subject, *(rdflib.BNode() for _ in needed[1:]), object]
        for step, start, end in zip(needed, nodes, nodes[1:], strict=False):
            yield from _steps(start, step, end)
