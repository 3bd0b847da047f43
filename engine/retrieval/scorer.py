"""Scores the steps of one question's paths with the trained retriever."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor

from engine.retrieval.beam import Nodes, Step
from engine.retrieval.features import StepFeatures
from engine.retrieval.pairs import Pair, encode_pairs, make_pair
from graphs.links import LinkGraph
from nn.path_retriever import PathRetriever

_MOST, _WORTH_ENCODING = 5, 0.025  # passages for one step, and the shortlist's probability


class PathScorer:
    """Never encodes a pair twice."""

    def __init__(
        self, network: PathRetriever, tokenizer: Tokenizer, graph: LinkGraph, *, recurrent: bool
    ) -> None:
        self._network, self._tokenizer, self._graph = network, tokenizer, graph
        self._features = StepFeatures(graph)
        self._recurrent = recurrent
        self._device = network.end_of_evidence.device
        self._vectors: dict[Pair, Tensor] = {}
        self._states: dict[Nodes, Tensor] = {(): network.state.first()}

    def step(self, path: Nodes, candidates: Sequence[int]) -> Step:
        state = self._state(path)
        progress = self._features.of_path(path).to(self._device)
        end = float(self._network.end_logit(state, progress).sigmoid()) if path else 0.0
        if not candidates:
            return Step({}, {}, end)
        features = self._features.of_steps(path, candidates).to(self._device)
        rough = self._network.shortlist(features)
        likely = int((rough.sigmoid() > _WORTH_ENCODING).sum())
        wanted = min(max(likely, 0 if end > 0.5 else 2), _MOST)
        rows = rough.argsort(descending=True, stable=True)[:wanted].tolist()
        nodes = [candidates[row] for row in rows]
        passed_over = dict(zip(candidates, rough.sigmoid().tolist(), strict=True))
        if not nodes:
            return Step({}, passed_over, end)
        logits = self._network.step_logits(state, self._encode(path, nodes), features[rows])
        for node in nodes:
            del passed_over[node]
        return Step(dict(zip(nodes, logits.sigmoid().tolist(), strict=True)), passed_over, end)

    def _state(self, path: Nodes) -> Tensor:
        if not self._recurrent:
            return self._states[()]
        if path not in self._states:
            [chosen] = self._encode(path[:-1], path[-1:])
            self._states[path] = self._network.state(self._state(path[:-1]), chosen)
        return self._states[path]

    def _encode(self, path: Nodes, nodes: Sequence[int]) -> Tensor:
        pairs = [step_pair(self._graph, self._features, path, node) for node in nodes]
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._vectors]:
            vectors = encode_pairs(self._network, self._tokenizer, new)
            self._vectors.update(zip(new, vectors, strict=True))
        return torch.stack([self._vectors[pair] for pair in pairs])


def step_pair(graph: LinkGraph, features: StepFeatures, path: Nodes, node: int) -> Pair:
    link = features.best_clue(path, node)
    return make_pair(graph.question, graph.passage(node), link.clue if link else None)
