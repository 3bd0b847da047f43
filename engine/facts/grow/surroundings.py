"""What the knowledge base has around each graph of a beam, fetched in one go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from engine.facts.grow.probes import Probes, Seen
from engine.facts.grow.search import GraphCandidate
from engine.facts.link.question import Question
from graphs.semantic.structure import ANSWER, MAX_EDGES, Relation, SemanticGraph
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, sort_of
from kb.rdf.vocabulary import Role

_CLASSES_CLIMBED = 40  # for one graph


@dataclass
class Around:
    candidate: GraphCandidate
    out: list[Seen] = field(default_factory=list)
    into: list[Seen] = field(default_factory=list)
    wrapped: list[Seen] = field(default_factory=list)
    qualifiers: list[Seen] = field(default_factory=list)


class Surroundings:
    def __init__(self, facts: Facts, question: Question) -> None:
        self._facts, self._question = facts, question
        self.probes = Probes(facts)
        self._links: dict[Term, list[Seen]] = {}
        self._relations: dict[tuple[NamedNode, Sort, NamedNode | None], Relation] = {}

    def look(self, beam: Sequence[GraphCandidate], *, for_order: bool) -> list[Around]:
        arounds = [self._around(candidate, for_order) for candidate in beam]
        things = (term for candidate in beam for term in candidate.values or ())
        links = self._link([term for term in things if isinstance(term, NamedNode)])
        self.name(
            links + [s for a in arounds for s in (*a.out, *a.into, *a.wrapped, *a.qualifiers)]
        )
        return arounds

    def name(self, found: Sequence[Seen]) -> None:
        """Prepares `relation` for each of these."""
        new = list(
            dict.fromkeys(key for seen in found if (key := _key(seen)) not in self._relations)
        )
        self._relations.update(zip(new, self._question.relations(new), strict=True))

    def relation(self, seen: Seen) -> Relation:
        return self._relations[_key(seen)]

    def most_edges(self, graph: SemanticGraph) -> int:
        return MAX_EDGES - (not self._facts.vocabulary.is_plain(graph.edges[-1].relation.property))

    def links(self, candidate: GraphCandidate) -> Iterator[Seen]:
        """The facts from its answers to the question's things, and to classes."""
        return (seen for term in candidate.values or () for seen in self._links.get(term, ()))

    def superclasses(self, members: Sequence[Seen]) -> dict[Term, set[Term]]:
        classes = list(dict.fromkeys(seen.value for seen in members if seen.value))
        if not classes or len(classes) > _CLASSES_CLIMBED:
            return {}
        return self._facts.superclasses(classes, members[0].property)

    def _around(self, candidate: GraphCandidate, for_order: bool) -> Around:
        around, graph = Around(candidate), candidate.graph
        things = [term for term in candidate.values or () if isinstance(term, NamedNode)]
        last = graph.edges[-1]
        is_plain = self._facts.vocabulary.is_plain(last.relation.property)
        if things:
            around.out = self.probes.out_of(things)
        if things and graph.size < self.most_edges(graph) - (not is_plain):
            around.into = self.probes.into(things)
        if things and is_plain and for_order:
            around.wrapped = self.probes.wrapped_numbers(things)
        is_open = len(graph.edges) == 1 and ANSWER in last.nodes and graph.descending is None
        if is_open and not is_plain and not last.is_class:
            around.qualifiers = self.probes.qualifiers(graph)
        return around

    def _link(self, things: list[NamedNode]) -> list[Seen]:
        new = [term for term in dict.fromkeys(things) if term not in self._links]
        targets = (entity.term for entity in self._question.things)
        found = self.probes.links(new, targets) if new else []
        self.probes.send()
        self._links.update({term: [] for term in new})
        for seen in found:
            if seen.at and seen.role == Role.DIRECT:
                self._links[seen.at].append(seen)
        return found


def _key(seen: Seen) -> tuple[NamedNode, Sort, NamedNode | None]:
    return seen.property, sort_of(seen.value) if seen.value else Sort.THING, seen.then
