"""The text route, from question to answer: retrieve paths, read, hop, and let System 2 decide."""

from collections.abc import Collection
from dataclasses import dataclass

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.answers import Alternative, Answer, Compared, Evidence, Proposal, Value
from engine.models.text_models import TextModels
from engine.settings import Knowledge, Part
from engine.text.explore.evidence import chain_to, evidence_for
from engine.text.explore.explorer import TextExplorer
from engine.text.explore.features import NodeFeatures, best_visit
from engine.text.explore.search import Visit, grow
from engine.text.read.system1 import Encode, System1
from engine.text.retrieve.beam import BEAM, Retrieval, find_paths
from engine.text.retrieve.scorer import PathScorer
from graphs.cognitive import CognitiveGraph
from graphs.links import QUESTION, LinkGraph
from kb.source import PassageSource
from nn.system2 import NODE_FEATURES
from nn.tokens import Kind

_PATHS, _PASSAGES, _FEWEST_PASSAGES, _ALTERNATIVES = 4, 10, 5, 3
_NEAR = 0.2  # the probability that a passage is needed, below which "I don't know" does not show it
_SIGNALS = ("is_given", "affinity", "complete_odds", "sections", "rows")
_KINDS = {Kind.YES_NO: "boolean", Kind.CHOICE: "option"}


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
            NodeFeatures(links, found.relevance, scorer.affinity, visits).attach(graph.data)
        return Exploration(links, found, graph.data, visits)

    @torch.no_grad()
    def propose(self, source: PassageSource, question: str) -> Proposal:
        found = self.explore(source, question)
        graphs = {"cognitive": found.graph, "links": found.links.data}
        answer = Answer(question=question, graphs=graphs)
        if not found.visits:
            return Proposal(answer)
        found.graph.score, merits = self._scores(found.graph)
        answer.passages = _ranked_passages(found, source)
        if "answer" not in found.graph.kind:
            return Proposal(answer, _so_far(found))
        best = _decide(answer, found, merits.tolist())
        known = dict(zip(NODE_FEATURES.names, found.graph.x[best].tolist(), strict=True))
        signals = {name: known[f"reading.{name}"] for name in _SIGNALS}
        signals["is_chain"] = 1 - known["reading.is_single"]
        return Proposal(answer, _so_far(found), signals)

    def _scores(self, graph: Data) -> tuple[Tensor, Tensor]:
        """The probability that an answer serves, or a passage is needed; and what to choose by."""
        if Part.SYSTEM2 in self._without:
            return graph.prior.sigmoid(), graph.prior
        judged = self._models.system2(graph)
        return self._models.system2.confidence(judged.right), judged.choice


def _answer_nodes(graph: Data) -> list[int]:
    return [node for node, kind in enumerate(graph.kind) if kind == "answer"]


def _decide(answer: Answer, found: Exploration, merits: list[float]) -> int:
    """Returns the answer's node."""
    scores = found.graph.score.tolist()
    nodes = sorted(_answer_nodes(found.graph), key=merits.__getitem__, reverse=True)
    for node in nodes:  # in the spelling of its best reading
        found.graph.label[node] = best_visit(found.visits, node).answers[node].text
    visit = best_visit(found.visits, nodes[0])
    best = visit.answers[nodes[0]]
    labels = [item.text.strip() for item in best.items] if best.listing else [best.text]
    answer.text, answer.source, answer.values = best.text, "text", [Value(x, x) for x in labels]
    answer.kind = _KINDS.get(best.kind, best.kind.name.lower())
    answer.truncated = bool(best.listing and best.listing.is_cut)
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
    return nodes[0]


def _so_far(found: Exploration) -> list[Evidence]:
    """The sentences that come nearest to an answer, if they are near."""
    visit = max(found.visits, key=_progress)
    scores = (found.graph.score[found.graph.passage.index(p)] for p in chain_to(visit, None))
    return evidence_for(visit, None) if max(scores) >= _NEAR else []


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
