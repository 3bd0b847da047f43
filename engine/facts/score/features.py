"""Turns candidates into the `Data` that the gated graph network scores."""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch_geometric.data import Data

from engine.facts.grow.search import GraphCandidate
from engine.facts.link.question import Question, Words
from graphs.semantic.data import KINDS, Direction, Use, to_data
from graphs.semantic.structure import Entity, Form, SemanticGraph
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, sort_of
from nn.graph_scorer import ANSWER_FEATURES, ENTITY_FEATURES, RELATION_FEATURES
from nn.guide import Trigger

_TYPED = 3  # answers whose classes stand for all the others'


def triggers_of(graph: SemanticGraph) -> list[bool]:
    """In the order of `Trigger`."""
    things = [
        node
        for edge in graph.edges
        if not edge.is_class
        for node in edge.nodes[:2]
        if isinstance(node, Entity)
    ]
    operator = graph.test[0] if graph.test else None
    return [
        graph.form == Form.COUNT,
        graph.form == Form.ASK,
        graph.descending is True,
        graph.descending is False,
        any(edge.is_statement for edge in graph.edges),
        graph.size > len(things) and bool(things),
        graph.size > 1 and len(things) > 1,
        any(edge.is_class for edge in graph.edges),
        operator == "<",
        operator == ">",
    ]


class CandidateFeatures:
    def __init__(
        self, question: Question, facts: Facts, candidates: Sequence[GraphCandidate]
    ) -> None:
        self._question, self._best_prior = question, candidates[0].prior
        self._classes = _class_labels(
            facts, [t for c in candidates for t in (c.values or [])[:_TYPED]]
        )
        question.learn({label: () for labels in self._classes.values() for label in labels})
        self._best_thing = max(mentioned.logit for mentioned in question.things.values())

    def data(self, candidate: GraphCandidate) -> Data:
        """`text` has the words that each node starts from: for the answer, its class."""
        graph, data = candidate.graph, to_data(candidate.graph)
        free = self._question.free_words(graph)
        used = [self._of_use(part, free) for part in data.part if isinstance(part, Use)]
        classes = Counter(
            label for t in (candidate.values or [])[:_TYPED] for label in self._classes.get(t, ())
        )
        rows, relations = [], iter(used)
        for kind, part in zip(data.kind, data.part, strict=True):
            rows.append([
                *(kind == other for other in KINDS),
                *(next(relations) if isinstance(part, Use) else [0] * RELATION_FEATURES),
                *(self._of_entity(part) if isinstance(part, Entity) else [0] * ENTITY_FEATURES),
                *(self._of_answer(candidate, free, list(classes)) if kind == "answer"
                  else [0] * ANSWER_FEATURES),
            ])  # fmt: skip
        data.x, data.prior = torch.tensor(rows, dtype=torch.float), torch.tensor([candidate.prior])
        labelled = zip(data.kind, data.label, strict=True)
        data.text = [label if kind in ("relation", "qualifier") else "" for kind, label in labelled]
        data.text[0] = max(classes, key=classes.__getitem__, default="")
        return data

    def _of_use(self, use: Use, free: Words) -> list[float]:
        match = self._question.match(use, free)
        return [
            max(match.logit, -15) / 5,
            1 / (1 + math.exp(-match.logit)),
            match.label,
            match.alias,
            match.alias == 1,
            min(match.words, 4) / 2,
            2 * match.likeness,
            3 * match.overall,
            *(use.direction == direction for direction in Direction),
            *(use.relation.sort == sort for sort in (Sort.DATE, Sort.NUMBER, Sort.TEXT)),
        ]

    def _of_entity(self, entity: Entity) -> list[float]:
        linked, logit = self._question.things[entity]
        return [
            logit / 4,
            1 / (1 + math.exp(-logit)),
            (logit - self._best_thing) / 4,
            linked.fit,
            min(entity.span.end - entity.span.start, 30) / 15,
            math.log1p(linked.thing.incoming) / 5,
        ]

    def _of_answer(self, candidate: GraphCandidate, free: Words, classes: list[str]) -> list[float]:
        question, graph, values = self._question, candidate.graph, candidate.values or []
        labels = [relation.label for relation in graph.relations()]
        by_relations, by_all = (question.explained(free, own) for own in (labels, labels + classes))
        unused = [m.logit for entity, m in question.things.items() if graph.is_free(entity)]
        mentioned = {entity.term for entity, m in question.things.items() if m.logit > -1}
        has = triggers_of(graph)
        # The log-probability of each trigger's being as this graph has it.
        agreement = [
            math.log(max(abs((not has[t]) - question.wants(t)), 1e-3)) / 3 for t in Trigger
        ]
        parent = candidate.parent
        return [
            *agreement,
            *has[: Trigger.LESS],
            (candidate.prior - self._best_prior) / 4,
            question.coverage(graph),
            min(len(by_relations) - sum(by_relations), 6) / 3,
            min(len(by_all) - sum(by_all), 6) / 3,
            max(question.explained(free, classes), default=0),
            1 / (1 + math.exp(-max(unused, default=-9))),
            bool(question.years(graph))
            and graph.year is None
            and all(e.year is None for e in graph.edges),
            math.log1p(len(values)) / 3,
            len(values) == 1,
            not values,
            candidate.partial,
            *(
                bool(values) and sort_of(values[0]) == sort
                for sort in (Sort.DATE, Sort.NUMBER, Sort.TEXT)
            ),
            sum(term in mentioned for term in values) / (len(values) or 1),
            graph.form == Form.SELECT
            and graph.descending is None
            and parent is not None
            and parent.values == values,
            sum(entity.term in values for entity in graph.claimed) / (len(graph.claimed) or 1),
            any(edge.deep for edge in graph.edges[1:]),
        ]


def _class_labels(facts: Facts, terms: list[Term]) -> dict[Term, list[str]]:
    found = facts.classes(terms)
    names = facts.names(class_ for classes in found.values() for class_ in classes[:_TYPED])
    return {at: [names[class_][0] for class_ in classes[:_TYPED]] for at, classes in found.items()}
