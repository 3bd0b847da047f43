"""Applies the actions wherever the knowledge base and the question allow them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from pyoxigraph import NamedNode

from engine.facts.grow.probes import Seen
from engine.facts.grow.search import GraphCandidate
from engine.facts.grow.surroundings import Around, Surroundings
from engine.facts.link.question import Question
from graphs.semantic import actions
from graphs.semantic.data import Direction, Use
from graphs.semantic.structure import Entity, Operator, Relation, SemanticGraph
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, sort_of
from kb.rdf.vocabulary import Role
from nn.guide import Trigger

_STARTS, _UNLIKELY = 8, 6.0  # things to start from, and how far below the best one's logit
_RELATIONS = 6  # tried in each direction, from a thing or a graph
_POSSIBLE = 0.04  # a trigger's probability
_CLAIMS = 4


class GraphGrower:
    def __init__(self, facts: Facts, question: Question) -> None:
        self._vocabulary, self._question = facts.vocabulary, question
        self._world = Surroundings(facts, question)
        self._probes = self._world.probes
        self._entities: dict[Term, list[Entity]] = defaultdict(list)
        for entity in question.things:
            self._entities[entity.term].append(entity)
        orders = ((True, Trigger.LARGEST), (False, Trigger.SMALLEST))
        self._orders = [descending for descending, trigger in orders if self._may(trigger)]

    def start(self) -> Iterator[GraphCandidate]:
        things = self._question.things
        best = max((mentioned.logit for mentioned in things.values()), default=0)
        starts = [entity for entity in things if things[entity].logit > best - _UNLIKELY][:_STARTS]
        out = [
            self._probes.out_of([e.term]) if isinstance(e.term, NamedNode) else [] for e in starts
        ]
        into = [self._probes.into([entity.term], thorough=True) for entity in starts]
        self._probes.send()
        self._world.name([seen for found in out + into for seen in found])
        for entity, leaving, arriving in zip(starts, out, into, strict=True):
            yield from self._first_edges(entity, leaving, arriving)
        yield from self._from_qualifiers(starts, into)

    def grow(self, beam: Sequence[GraphCandidate]) -> Iterator[GraphCandidate]:
        for around in self._world.look(beam, for_order=bool(self._orders)):
            yield from self._classes(around.candidate)
            yield from self._qualified(around)
            yield from self._ordered_or_dated(around)
            if around.candidate.graph.size < self._world.most_edges(around.candidate.graph):
                yield from self._joined(around.candidate)
                yield from self._onward(around)

    def run(self, candidates: Sequence[GraphCandidate]) -> None:
        for candidate in candidates:
            if candidate.values is None:
                self._probes.answers(candidate)
        self._probes.send()

    def finish(self, candidate: GraphCandidate) -> Iterator[GraphCandidate]:
        graph, values = candidate.graph, candidate.values or []
        if graph.descending is None and self._may(Trigger.COUNT):
            yield self._new(actions.count(graph), "count", candidate, values)
        if graph.descending is None and self._may(Trigger.ASK):
            yield from (
                self._new(new, "ask", candidate, values) for new in self._asked(graph, values)
            )

    def _first_edges(
        self, entity: Entity, out: list[Seen], into: list[Seen]
    ) -> Iterator[GraphCandidate]:
        empty = SemanticGraph()
        taken = actions.ask(empty, entity)
        for found, direction in ((out, Direction.FORWARD), (into, Direction.BACKWARD)):
            for relation in self._likeliest(found, direction, taken, 2 * _RELATIONS):
                if (
                    direction == Direction.BACKWARD
                    and relation.property in self._vocabulary.memberships
                ):
                    deep = self._vocabulary.is_plain(relation.property)
                    yield self._new(actions.of_class(empty, entity, relation, deep=deep), "ae")
                else:
                    yield self._new(
                        actions.ae(empty, entity, relation, forward=not direction), "ae"
                    )

    def _from_qualifiers(
        self, starts: list[Entity], into: list[list[Seen]]
    ) -> Iterator[GraphCandidate]:
        """A thing that only qualifies a statement, as a role does a film's cast member."""
        asked = [
            (entity, qualifier, self._probes.qualified_by(qualifier.property, entity.term))
            for entity, found in zip(starts, into, strict=True)
            for qualifier in self._likeliest(found, Direction.QUALIFIER, SemanticGraph(), 2)
        ]
        self._probes.send()
        self._world.name([seen for _, _, found in asked for seen in found])
        anything = actions.next_hidden(SemanticGraph())
        for entity, qualifier, found in asked:
            for relation in (
                self._world.relation(seen) for seen in found if seen.role == Role.VALUE
            ):
                graph = actions.ae(SemanticGraph(), anything, relation, forward=True)
                yield self._new(actions.ac(graph, qualifier, entity), "ae+ac")

    def _joined(self, parent: GraphCandidate) -> Iterator[GraphCandidate]:
        links = (
            s for s in self._world.links(parent) if s.property not in self._vocabulary.memberships
        )
        for (relation, entity), values in self._by_target(links, parent.graph).items():
            yield self._new(
                actions.ae(parent.graph, entity, relation, forward=False), "join", parent, values
            )

    def _classes(self, parent: GraphCandidate) -> Iterator[GraphCandidate]:
        if parent.action == "class":
            return
        for membership in self._vocabulary.memberships:
            members = [seen for seen in self._world.links(parent) if seen.property == membership]
            direct = self._by_target(members, parent.graph)
            # Climbing from every member of a hub would take the final query minutes.
            above = (
                {}
                if parent.partial or not self._has_class(parent.graph)
                else self._world.superclasses(members)
            )
            climbed = (
                s._replace(value=c)
                for s in members
                if s.value is not None
                for c in above.get(s.value, set()) & self._entities.keys()
            )
            deep = {
                k: v
                for k, v in self._by_target(climbed, parent.graph).items()
                if v != direct.get(k)
            }
            for found in (direct, deep):
                for (relation, entity), values in found.items():
                    graph = actions.of_class(parent.graph, entity, relation, deep=found is deep)
                    yield self._new(graph, "class", parent, values)

    def _onward(self, around: Around) -> Iterator[GraphCandidate]:
        parent = around.candidate
        for found, direction in (
            (around.out, Direction.FORWARD),
            (around.into, Direction.BACKWARD),
        ):
            for relation in self._likeliest(found, direction, parent.graph, _RELATIONS):
                yield self._new(
                    actions.ae_through(parent.graph, relation, forward=not direction),
                    "through",
                    parent,
                )

    def _qualified(self, around: Around) -> Iterator[GraphCandidate]:
        parent, graph = around.candidate, around.candidate.graph
        for (qualifier, entity), values in self._by_target(around.qualifiers, graph).items():
            yield self._new(actions.ac(graph, qualifier, entity), "ac", parent, values)
        if graph.edges[-1].year is None and any(
            s.value and sort_of(s.value) == Sort.DATE for s in around.qualifiers
        ):
            yield from (
                self._new(actions.ac_year(graph, year), "year", parent)
                for year in self._question.years(graph)
            )
        if graph.edges[-1].is_statement:
            return
        named = (
            e
            for seen in around.qualifiers
            if seen.at is not None
            for e in self._entities.get(seen.at, ())
            if graph.is_free(e)
        )
        for value in (None, *dict.fromkeys(named)):
            own = [seen for seen in around.qualifiers if not value or seen.at == value.term]
            for qualifier in self._likeliest(
                own, Direction.QUALIFIER, graph, _RELATIONS if value else 2
            ):
                yield self._new(actions.ac_answer(graph, qualifier, value), "ac answer", parent)

    def _ordered_or_dated(self, around: Around) -> Iterator[GraphCandidate]:
        parent, graph = around.candidate, around.candidate.graph
        if graph.descending is not None:
            return
        # A neighbour with the same measure as the answer is another thing, not a wrapper.
        own = {seen.property for seen in around.out}
        wrapped = [seen for seen in around.wrapped if seen.then not in own]
        for found, direction in (
            (around.out + wrapped, Direction.FORWARD),
            (around.qualifiers, Direction.QUALIFIER),
        ):
            keys = [
                seen
                for seen in found
                if seen.value and sort_of(seen.value) in (Sort.DATE, Sort.NUMBER)
            ]
            for key in self._likeliest(keys, direction, graph, _RELATIONS // 2):
                for descending in self._orders:
                    new = actions.am(
                        graph, key, descending=descending, of_statement=bool(direction)
                    )
                    yield self._new(new, "am", parent, parent.values)
                if key.sort == Sort.DATE and not direction and graph.year is None:
                    for year in self._question.years(graph):
                        yield self._new(actions.dated(graph, key, year), "year", parent)

    def _asked(self, graph: SemanticGraph, values: list[Term]) -> Iterator[SemanticGraph]:
        yield actions.ask(graph)
        if values and sort_of(values[0]) == Sort.NUMBER:
            signs: dict[Operator, bool] = {
                "=": True,
                "<": self._may(Trigger.LESS),
                ">": self._may(Trigger.GREATER),
            }
            for number in self._question.numbers(graph):
                yield from (
                    actions.ask_number(graph, sign, number) for sign, may in signs.items() if may
                )
        elif graph.size == len(graph.edges) and not graph.edges[-1].is_statement:
            free = [entity for entity in self._question.things if graph.is_free(entity)]
            claims = list(
                dict.fromkeys(free[:_CLAIMS] + [e for e in free if e.term in values][:_CLAIMS])
            )
            yield from (actions.ask(graph, entity) for entity in claims)
            pairs = (
                pair
                for pair in combinations(claims, 2)
                if actions.ask(graph, pair[0]).is_free(pair[1])
            )
            yield from (actions.ask(graph, *pair) for pair in pairs if len(graph.edges) == 1)

    def _by_target(
        self, found: Iterable[Seen], graph: SemanticGraph
    ) -> dict[tuple[Relation, Entity], list[Term]]:
        """For each way to reach a free thing, the answers that reach it."""
        reached: dict[tuple[Relation, Entity], dict[Term, None]] = defaultdict(dict)
        for seen in found:
            if seen.at and seen.value in self._entities:
                for entity in filter(graph.is_free, self._entities[seen.value]):
                    reached[self._world.relation(seen), entity][seen.at] = None
        return {way: list(answers) for way, answers in reached.items()}

    def _likeliest(
        self, found: Iterable[Seen], direction: Direction, graph: SemanticGraph, limit: int
    ) -> list[Relation]:
        role = Role.QUALIFIER if direction == Direction.QUALIFIER else Role.DIRECT
        relations = dict.fromkeys(self._world.relation(seen) for seen in found if seen.role == role)
        free, match = self._question.free_words(graph), self._question.match
        return sorted(relations, key=lambda r: match(Use(r, direction), free).merit, reverse=True)[
            :limit
        ]

    def _has_class(self, graph: SemanticGraph) -> bool:
        things = self._question.things
        return any(
            things[e].linked.thing.members and things[e].linked.fit >= 0.9
            for e in things
            if graph.is_free(e)
        )

    def _may(self, trigger: Trigger) -> bool:
        return self._question.wants(trigger) > _POSSIBLE

    def _new(
        self,
        graph: SemanticGraph,
        action: str,
        parent: GraphCandidate | None = None,
        values: list[Term] | None = None,
    ) -> GraphCandidate:
        partial = bool(parent and parent.partial)
        return GraphCandidate(graph, action, self._question.prior(graph), parent, values, partial)
