"""The text route, from question to answer: retrieve paths, read, hop, and let System 2 decide."""

from collections.abc import Collection
from dataclasses import dataclass

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.answers import Alternative, Answer, Compared, Proposal, Value
from engine.models.text_models import TextModels
from engine.settings import Knowledge, Part
from engine.text.explore.evidence import chain_to, evidence_for
from engine.text.explore.explorer import TextExplorer
from engine.text.explore.features import NodeFeatures, best_visit
from engine.text.explore.search import Visit, grow
from engine.text.explore.suspect_answers import is_suspect
from engine.text.read.system1 import Encode, System1
from engine.text.retrieve.beam import BEAM, Retrieval, find_paths
from engine.text.retrieve.scorer import PathScorer
from graphs.cognitive import CognitiveGraph
from graphs.links import QUESTION, LinkGraph
from kb.given_text import GivenText
from kb.source import PassageSource

_PATHS, _PASSAGES, _FEWEST_PASSAGES, _ALTERNATIVES = 4, 10, 5, 3
_SUSPECT = 0.3  # the share of its confidence that such an answer keeps


@dataclass
class Exploration:
    """All that was found for one question, before anything is decided."""

    links: LinkGraph
    retrieval: Retrieval
    graph: Data  # the cognitive one
    visits: list[Visit]


class TextRoute:
    def __init__(
        self,
        models: TextModels,
        without: Collection[Part] = (),
        knowledge: Knowledge = Knowledge.NONE,
        encode: Encode | None = None,
    ) -> None:
        self._models, self._without = models, without
        self._system1 = System1(
            models,
            encode,
            knowledge=knowledge,
            exact=Part.EXACT not in without,
            decoder=Part.DECODER not in without,
        )

    @torch.no_grad()
    def explore(self, source: PassageSource, question: str) -> Exploration:
        links = LinkGraph(source, question, follow_links=Part.LINKS not in self._without)
        graph = CognitiveGraph(question)
        scorer = PathScorer(
            self._models.retriever,
            self._models.retriever_tokenizer,
            links,
            recurrent=Part.STATE not in self._without,
        )
        found = find_paths(links.candidates, scorer, 1 if Part.BEAM in self._without else BEAM)
        links.data.paths = [(list(path.nodes), path.score) for path in found.paths[:_PATHS]]
        explorer = TextExplorer(links, scorer, self._system1, self._without)
        visits = grow(graph, explorer.leads(found.paths[:_PATHS]), explorer)
        links.data.score = torch.tensor(
            [found.relevance.get(n, 0.0) for n in range(len(links.data.kind))]
        )
        if visits:
            given = isinstance(source, GivenText)
            NodeFeatures(links, found.relevance, visits, given=given).attach(graph.data)
        return Exploration(links, found, graph.data, visits)

    @torch.no_grad()
    def propose(self, source: PassageSource, question: str) -> Proposal:
        found = self.explore(source, question)
        graphs = {"cognitive": found.graph, "links": found.links.data}
        answer = Answer(question=question, graphs=graphs)
        if not found.visits:
            return Proposal(answer)
        found.graph.score = self._scores(found.graph)
        for node in () if isinstance(source, GivenText) else _answer_nodes(found.graph):
            if is_suspect(node, found.visits, found.links):
                found.graph.score[node] *= _SUSPECT
        answer.passages = _ranked_passages(found, source)
        if "answer" in found.graph.kind:
            _decide(answer, found)
        return Proposal(answer, evidence_for(max(found.visits, key=_progress), None))

    def _scores(self, graph: Data) -> Tensor:
        """For an answer, the probability that it is right; for a passage, that it is needed."""
        if Part.SYSTEM2 in self._without:
            scores: Tensor = graph.prior.sigmoid()
            return scores
        return self._models.system2.confidence(self._models.system2(graph))


def _answer_nodes(graph: Data) -> list[int]:
    return [node for node, kind in enumerate(graph.kind) if kind == "answer"]


def _decide(answer: Answer, found: Exploration) -> None:
    scores = found.graph.score.tolist()
    nodes = sorted(_answer_nodes(found.graph), key=scores.__getitem__, reverse=True)
    for node in nodes:  # in the spelling of its best reading
        found.graph.label[node] = best_visit(found.visits, node).answers[node].text
    visit = best_visit(found.visits, nodes[0])
    best = visit.answers[nodes[0]]
    answer.text, answer.source, answer.values = best.text, "text", [Value(best.text, best.text)]
    answer.confidence = round(scores[nodes[0]], 4)
    answer.alternatives = [  # each is scored alone, but none can be right where the best is
        Alternative(found.graph.label[n], round(min(scores[n], 1 - answer.confidence), 4), "text")
        for n in nodes[1 : 1 + _ALTERNATIVES]
    ]
    answer.evidence += evidence_for(visit, best)
    answer.compared = [
        Compared(name, value.text if value else None) for name, value in best.compared
    ]
    chain = chain_to(visit, best)
    for graph in (found.graph, found.links.data):
        graph.chosen = [QUESTION, *map(graph.passage.index, chain)]
    found.graph.chosen.append(nodes[0])
    if visit.reading.concepts is not None:
        answer.graphs["concepts"] = visit.reading.concepts


def _progress(visit: Visit) -> float:
    return visit.lead.promise * sum(map(visit.reading.need, visit.lead.chain))


def _ranked_passages(found: Exploration, source: PassageSource) -> list[str]:
    """Passages that were read are rated by System 2, and the others by the retriever."""
    scores = {found.links.passage(node): p for node, p in found.retrieval.relevance.items()}
    read = zip(found.graph.passage, found.graph.score.tolist(), strict=True)
    scores |= {passage: 1 + score for passage, score in read if passage}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    ids = list(dict.fromkeys(passage.id for passage in ranked))[:_PASSAGES]
    if len(ids) < _FEWEST_PASSAGES:
        others = (passage.id for passage in source.first(_PASSAGES**2))
        ids = list(dict.fromkeys([*ids, *others]))[:_FEWEST_PASSAGES]
    return ids
