"""The route over facts, from question to answer: link, search, score, and run the best graph."""

from collections.abc import Collection, Sequence

import torch

from engine.answers import Alternative, Answer, Proposal
from engine.facts.execute import result_of, spelled
from engine.facts.grow.answer_type import of_asked_type
from engine.facts.grow.grower import GraphGrower
from engine.facts.grow.search import GraphCandidate, find_graphs
from engine.facts.link.question import Question
from engine.facts.score.features import CandidateFeatures
from engine.facts.score.ranking import (
    ALTERNATIVES,
    LABELS_SHOWN,
    WORTH_MENTIONING,
    Parse,
    mixing_of,
    rated_choices,
)
from engine.models.parser_models import ParserModels
from engine.settings import Part
from graphs.semantic.data import to_data
from graphs.semantic.structure import Form, SemanticGraph
from kb.rdf.knowledge_base import KnowledgeBase
from nn.parser import Parser

_MOST_GRAPHS = 120


class FactRoute:
    def __init__(
        self, models: ParserModels, without: Collection[Part] = (), parser: Parser | None = None
    ) -> None:
        self._models, self._without, self._parser = models, without, parser

    @torch.no_grad()
    def parse(self, kb: KnowledgeBase, text: str) -> Parse:
        question = Question(text, kb, self._models, self._parser or self._models.parser)
        found = find_graphs(GraphGrower(kb, question), grow=Part.EDGES not in self._without)
        candidates = of_asked_type(found, question, kb)[:_MOST_GRAPHS]
        if not candidates:
            return Parse(question, [], [])
        features = CandidateFeatures(question, kb, candidates)
        graphs = [features.data(candidate) for candidate in candidates]
        for graph in graphs:
            graph.meaning = self._models.meanings(graph.text)
        return Parse(question, candidates, graphs)

    @torch.no_grad()
    def propose(self, kb: KnowledgeBase, text: str) -> Proposal:
        parse, scorer = self.parse(kb, text), self._models.parser.scorer(mixing_of(self._without))
        answer = Answer(question=text, graphs={"semantic": to_data(SemanticGraph())})
        if not parse.graphs:
            return Proposal(answer)
        rated = rated_choices(scorer, parse.batch(), parse.outcomes())
        best, answer.confidence = rated[0]
        answer.graphs["semantic"] = parse.graphs[best]
        parse.graphs[best].chosen = list(range(parse.graphs[best].num_nodes))
        _fill(answer, parse.candidates[best].graph, kb)
        runners_up = [
            (parse.candidates[n], p)
            for n, p in rated[bool(answer.values) :]
            if p >= WORTH_MENTIONING
        ]
        answer.alternatives = _alternatives(runners_up[:ALTERNATIVES], kb)
        return Proposal(answer)


def _fill(answer: Answer, graph: SemanticGraph, kb: KnowledgeBase) -> None:
    result = result_of(graph, kb)
    if result.values:
        answer.text, answer.source = ", ".join(value.label for value in result.values), "kb"
        answer.kind = "boolean" if graph.form == Form.ASK else "query"
        answer.values, answer.truncated, answer.sparql = (
            result.values,
            result.truncated,
            result.sparql,
        )
        answer.evidence += result.evidence


def _alternatives(
    rated: Sequence[tuple[GraphCandidate, float]], kb: KnowledgeBase
) -> list[Alternative]:
    """Only those whose result the search already knows, so that they cost no further query."""
    known = [
        (c, p)
        for c, p in rated
        if c.graph.descending is None and not (c.partial and c.graph.form != Form.SELECT)
    ]
    names = kb.names(term for c, _ in known for term in (c.values or [])[:LABELS_SHOWN])
    found = []
    for candidate, confidence in known:
        values = candidate.values or []
        labels = [
            spelled(t) if names[t] == (t.value,) else names[t][0] for t in values[:LABELS_SHOWN]
        ]
        listed = ", ".join(labels + ["…"] * (len(values) > LABELS_SHOWN))
        found.append(Alternative(candidate.verdict() or listed, confidence, "kb"))
    return found
