"""Turns candidates into the `Data` that the gated graph network scores."""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch_geometric.data import Data

from engine.facts.grow.search import GraphCandidate
from engine.facts.link.question import Question, Words
from engine.facts.link.wording import denies, words_of
from engine.facts.score.rivalry import Rivalry
from graphs.semantic.data import KINDS, Direction, Use, to_data
from graphs.semantic.structure import Entity, Form, SemanticGraph
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, sort_of
from kb.text.words import stems
from nn.features import Group
from nn.graph_scorer import NODE_FEATURES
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
        self._names = [w for w in words_of(question.text) if w.is_capitalised and not w.is_stop]
        self._rivalry = Rivalry(question, [candidate.graph for candidate in candidates])
        self._best_thing = max(mentioned.logit for mentioned in question.things.values())

    def data(self, candidate: GraphCandidate) -> Data:
        """`text` has the words that each node starts from: for the answer, its class."""
        graph, data = candidate.graph, to_data(candidate.graph)
        free = self._question.free_words(graph)
        classes = Counter(
            label for t in (candidate.values or [])[:_TYPED] for label in self._classes.get(t, ())
        )
        rows = [
            NODE_FEATURES.row(
                kind={other: kind == other for other in KINDS},
                relation=self._of_use(part, free) if isinstance(part, Use) else None,
                entity=self._of_entity(part) if isinstance(part, Entity) else None,
                agrees=self._agreement(graph) if kind == "answer" else None,
                has=_shape(graph) if kind == "answer" else None,
                answer=self._of_answer(candidate, free, [*classes]) if kind == "answer" else None,
                among=self._rivalry.of_use(part, graph, free) if isinstance(part, Use) else None,
                thing=self._rivalry.of_thing(part) if isinstance(part, Entity) else None,
                missed=self._rivalry.of_graph(graph, free) if kind == "answer" else None,
            )
            for kind, part in zip(data.kind, data.part, strict=True)
        ]
        data.x, data.prior = torch.tensor(rows, dtype=torch.float), torch.tensor([candidate.prior])
        labelled = zip(data.kind, data.label, strict=True)
        data.text = [label if kind in ("relation", "qualifier") else "" for kind, label in labelled]
        data.text[0] = max(classes, key=classes.__getitem__, default="")
        return data

    def _of_use(self, use: Use, free: Words) -> Group:
        match = self._question.match(use, free)
        return {
            "logit": max(match.logit, -15) / 5,
            "probability": 1 / (1 + math.exp(-match.logit)),
            "label": match.label,
            "alias": match.alias,
            "is_whole_alias": match.alias == 1,
            "alias_words": min(match.words, 4) / 2,
            "likeness": 2 * match.likeness,
            "overall": 3 * match.overall,
            **{f"is_{way.name.lower()}": use.direction == way for way in Direction},
            **_of_sort(use.relation.sort),
        }

    def _of_entity(self, entity: Entity) -> Group:
        linked, logit = self._question.things[entity]
        return {
            "logit": logit / 4,
            "probability": 1 / (1 + math.exp(-logit)),
            "behind_best": (logit - self._best_thing) / 4,
            "fit": linked.fit,
            "length": min(entity.span.end - entity.span.start, 30) / 15,
            "incoming": math.log1p(linked.thing.incoming) / 5,
        }

    def _agreement(self, graph: SemanticGraph) -> Group:
        """The log-probability of each trigger's being as this graph has it."""
        has, wants = triggers_of(graph), self._question.wants
        return {
            t.name.lower(): math.log(max(abs((not has[t]) - wants(t)), 1e-3)) / 3 for t in Trigger
        }

    def _of_answer(self, candidate: GraphCandidate, free: Words, classes: list[str]) -> Group:
        question, graph, values = self._question, candidate.graph, candidate.values or []
        labels = [relation.label for relation in graph.relations()]
        by_relations, by_all = (question.explained(free, own) for own in (labels, labels + classes))
        unused = [m.logit for entity, m in question.things.items() if graph.is_free(entity)]
        mentioned = {entity.term for entity, m in question.things.items() if m.logit > -1}
        is_undated = graph.year is None and all(edge.year is None for edge in graph.edges)
        is_plain = graph.form == Form.SELECT and graph.descending is None
        parent, claims = candidate.parent, [entity.term in values for entity in graph.claimed]
        return {
            "behind_best": (candidate.prior - self._best_prior) / 4,
            "coverage": question.coverage(graph),
            "unexplained": min(len(by_relations) - sum(by_relations), 6) / 3,
            "unexplained_with_classes": min(len(by_all) - sum(by_all), 6) / 3,
            "class_asked": max(question.explained(free, classes), default=0),
            "unused_thing": 1 / (1 + math.exp(-max(unused, default=-9))),
            "unused_year": bool(question.years(graph)) and is_undated,
            "values": math.log1p(len(values)) / 3,
            "is_single": len(values) == 1,
            "is_empty": not values,
            "is_partial": candidate.partial,
            **_of_sort(sort_of(values[0]) if values else None),
            "mentioned": sum(term in mentioned for term in values) / (len(values) or 1),
            "same_as_parent": is_plain and parent is not None and parent.values == values,
            "claims_hold": sum(claims) / (len(claims) or 1),
            "is_deep": any(edge.deep for edge in graph.edges[1:]),
            "unused_name": min(self._unused_names(graph), 2),
            "unused_number": bool(question.numbers(graph)) and is_undated and not graph.test,
            "unused_negation": denies(question.text, [e.span for e in graph.entities]),
            "shows_key": graph.descending is not None and len(set(labels)) < len(labels),
        }

    def _unused_names(self, graph: SemanticGraph) -> int:
        """The capitalised words that are in no thing's mention, and in no label of the graph."""
        labels = [e.label for e in graph.entities] + [r.label for r in graph.relations()]
        known, spans = set(stems(" ".join(labels))), [entity.span for entity in graph.entities]
        return sum(w.stem not in known and not any(map(w.span.meets, spans)) for w in self._names)


def _shape(graph: SemanticGraph) -> Group:
    has = triggers_of(graph)
    return {trigger.name.lower(): has[trigger] for trigger in Trigger if trigger < Trigger.LESS}


def _of_sort(sort: Sort | None) -> Group:
    return {f"is_{own.name.lower()}": sort == own for own in (Sort.DATE, Sort.NUMBER, Sort.TEXT)}


def _class_labels(facts: Facts, terms: list[Term]) -> dict[Term, list[str]]:
    found = facts.classes(terms)
    names = facts.names(class_ for classes in found.values() for class_ in classes[:_TYPED])
    return {at: [names[class_][0] for class_ in classes[:_TYPED]] for at, classes in found.items()}
