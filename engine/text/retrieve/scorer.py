"""Scores the steps of one question's paths with the trained retriever."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor

from engine.text.retrieve.beam import Nodes, Step
from engine.text.retrieve.features import StepFeatures
from engine.text.retrieve.pairs import Pair, encode_pairs, make_pair
from graphs.links import LinkGraph
from nn.path_retriever import PathRetriever

# The most passages that a step encodes, and the least probability that the shortlist must give.
# The first step has no links to go by, so it relies more on the encoder.
FIRST_STEP, LATER_STEP = (14, 0.02), (7, 0.03)
_FAVOURITE = 0.2  # of the best candidate's probability; the others wait for the favourites' scores
_SURE = 0.9  # and are passed over if one scores this
_STILL_OPEN = 8  # of the first step's candidates, in the later ones
_CHOICES, _CHOICE_TRUST = 8, 0.5
_RANKED, _ROUGH_SAY = 20, 1 / 3  # of a plain search; chosen on folders/tune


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
        self._ends: dict[Nodes, float] = {(): 0.0}
        self._unlikely: set[int] = set()

    def step(self, path: Nodes, candidates: Sequence[int]) -> Step:
        state, end = self._state(path), self._end(path)
        if not (candidates := self._plausible(path, candidates)):
            return Step({}, {}, end)
        features = self._features.of_steps(path, candidates).to(self._device)
        rough = self._network.shortlist(features)
        passed_over = dict(zip(candidates, rough.sigmoid().tolist(), strict=True))
        if not path:
            ranked = sorted(passed_over, key=passed_over.__getitem__, reverse=True)
            self._unlikely = set(ranked[_STILL_OPEN:])
        nodes = self._shortlist(passed_over, is_first=not path, may_end=end > 0.5)
        favourites = sum(passed_over[node] >= _FAVOURITE * passed_over[nodes[0]] for node in nodes)
        scored: dict[int, float] = {}
        for wave in (nodes[:favourites], nodes[favourites:]):
            if wave and max(scored.values(), default=0) < _SURE:
                bias = self._network.step_bias(features[list(map(candidates.index, wave))])
                logits = self._network.step_logits(state, self._encode(path, wave), bias)
                scored.update(zip(wave, logits.sigmoid().tolist(), strict=True))
        return Step(scored, {n: p for n, p in passed_over.items() if n not in scored}, end)

    def affinity(self, node: int) -> float:
        """The logit that the encoder alone gives the passage as an answer to the question."""
        pair = make_pair(self._graph.question, self._graph.passage(node), None)
        return float(self._vectors_of([pair])[0] @ self._states[()])

    def choose(self, path: Nodes, candidates: Sequence[int]) -> dict[int, float]:
        """The odds of each of the best candidates, where one of them is known to come next."""
        features = self._features.of_steps(path, candidates).to(self._device)
        rows = self._network.shortlist(features).argsort(descending=True, stable=True)[:_CHOICES]
        nodes, bias = [candidates[row] for row in rows], self._network.step_bias(features[rows])
        logits = self._network.step_logits(
            self._state(path), self._encode(path, nodes), _CHOICE_TRUST * bias
        )
        return dict(zip(nodes, logits.softmax(0).tolist(), strict=True))

    def rank(
        self, candidates: Sequence[int], limit: int, encoded: int = _RANKED
    ) -> list[tuple[int, float]]:
        """The best candidates as a path's first passage, with their odds."""
        features = self._features.of_steps((), candidates).to(self._device)
        rough = self._network.shortlist(features)
        rows = rough.argsort(descending=True, stable=True)[: max(limit, encoded)]
        nodes, bias = [candidates[row] for row in rows], self._network.step_bias(features[rows])
        logits = self._network.step_logits(self._state(()), self._encode((), nodes), bias)
        odds = logits.lerp(rough[rows], _ROUGH_SAY).sigmoid().tolist()
        return sorted(zip(nodes, odds, strict=True), key=lambda rated: -rated[1])[:limit]

    def _plausible(self, path: Nodes, candidates: Sequence[int]) -> Sequence[int]:
        """A passage that was unlikely at first gets a second chance only by an edge of the path."""
        if not path or not candidates:
            return candidates
        unled = self._unlikely.difference(*map(self._graph.successors, path))
        return [node for node in candidates if node not in unled]

    def _end(self, path: Nodes) -> float:
        if path not in self._ends:
            progress = self._features.of_path(path).to(self._device)
            self._ends[path] = float(self._network.end_logit(self._state(path), progress).sigmoid())
        return self._ends[path]

    def _shortlist(self, odds: dict[int, float], *, is_first: bool, may_end: bool) -> list[int]:
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        most, least = FIRST_STEP if is_first else LATER_STEP
        likely = sum(odds[node] > least for node in ranked)
        return ranked[: min(max(likely, 0 if may_end else 2), most)]

    def _state(self, path: Nodes) -> Tensor:
        if not self._recurrent:
            return self._states[()]
        if path not in self._states:
            [chosen] = self._encode(path[:-1], path[-1:])
            self._states[path] = self._network.state(self._state(path[:-1]), chosen)
        return self._states[path]

    def _encode(self, path: Nodes, nodes: Sequence[int]) -> Tensor:
        return self._vectors_of([step_pair(self._graph, self._features, path, n) for n in nodes])

    def _vectors_of(self, pairs: list[Pair]) -> Tensor:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._vectors]:
            vectors = encode_pairs(self._network, self._tokenizer, new)
            self._vectors.update(zip(new, vectors, strict=True))
        return torch.stack([self._vectors[pair] for pair in pairs])


def step_pair(graph: LinkGraph, features: StepFeatures, path: Nodes, node: int) -> Pair:
    link = features.best_clue(path, node)
    return make_pair(graph.question, graph.passage(node), link.clue if link else None)
