"""Beam search for semantic graphs. It knows nothing of models or storage."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from graphs.semantic.structure import Form, SemanticGraph
from kb.rdf.terms import Term, number_of

_TESTS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_BEAMS = (10, 6, 3)  # how many graphs are grown further, at each step
_FIRST, _LATER = 28, 10  # how many new graphs each action may add in a step
_HOPELESS = 7.0  # below the best prior of its step


@dataclass
class GraphCandidate:
    graph: SemanticGraph
    action: str
    prior: float
    parent: "GraphCandidate | None" = None
    values: list[Term] | None = None  # some answers, before any order or count; None until run
    partial: bool = False  # there are more than those

    def is_circular(self) -> bool:
        """Whether a chain only comes back to the thing that it started from."""
        return self.graph.size > 1 and self.values == [self.graph.entities[0].term]

    def verdict(self) -> str | None:
        """The count, or the yes or no, as far as `values` show it."""
        graph, values = self.graph, list[object](self.values or ())
        if graph.form != Form.ASK:
            return str(len(values)) if graph.form == Form.COUNT else None
        if graph.test:
            numbers = (number_of(term) for term in self.values or ())
            values = [
                n for n in numbers if n is not None and _TESTS[graph.test[0]](n, graph.test[1])
            ]
        return "yes" if values and all(entity.term in values for entity in graph.claimed) else "no"


class Grower(Protocol):
    def start(self) -> Iterable[GraphCandidate]: ...

    def grow(self, beam: Sequence[GraphCandidate]) -> Iterable[GraphCandidate]:
        """The children of each, by relations that the knowledge base really has for it."""

    def run(self, candidates: Sequence[GraphCandidate]) -> None:
        """Fills in the values that are missing."""

    def finish(self, candidate: GraphCandidate) -> Iterable[GraphCandidate]:
        """The graph as a count or as a yes/no question, where the question may be one."""


def find_graphs(grower: Grower, *, grow: bool = True) -> list[GraphCandidate]:
    """Best prior first. An empty result is dropped, but may still be counted or denied."""
    level = _best_of_each_action(grower.start(), _FIRST)
    grower.run(level)
    found = {candidate.graph: candidate for candidate in level}
    for width in _BEAMS if grow else ():
        alive = [candidate for candidate in level if candidate.values]
        beam = [c for c in alive[:width] if c.prior > alive[0].prior - _HOPELESS]
        level = _best_of_each_action((c for c in grower.grow(beam) if c.graph not in found), _LATER)
        grower.run(level)
        found |= {candidate.graph: candidate for candidate in level}
    finished = (new for candidate in found.values() for new in grower.finish(candidate))
    selections = [c for c in found.values() if c.values and not c.is_circular()]
    return _best_first(selections + _best_of_each_action(finished, _FIRST))


def _best_of_each_action(candidates: Iterable[GraphCandidate], limit: int) -> list[GraphCandidate]:
    distinct = {
        (
            frozenset(c.graph.edges),
            c.graph.descending,
            c.graph.form,
            c.graph.claimed,
            c.graph.test,
        ): c
        for c in candidates
    }
    by_action = sorted(_best_first(distinct.values()), key=lambda candidate: candidate.action)
    groups = groupby(by_action, key=lambda candidate: candidate.action)
    return _best_first(candidate for _, group in groups for candidate in list(group)[:limit])


def _best_first(candidates: Iterable[GraphCandidate]) -> list[GraphCandidate]:
    return sorted(candidates, key=lambda candidate: candidate.prior, reverse=True)
