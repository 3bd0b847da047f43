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

_MOST, _WORTH_ENCODING = 5, 0.025  # passages for one step, and the shortlist's probability
# The graph features were learned on encyclopaedias. Notes have vague titles and are asked about in
# other words, so more of them are encoded, and the encoder has the larger say.
_FIRST_NOTES, _LATER_NOTES = 30, 6
_NOTE_TRUST, _NOTE_DOUBT = 0.35, -1.5  # the share of the bias that counts, and its floor
_NAME_LACKING = 0.15
_CHOICES, _CHOICE_TRUST = 8, 0.5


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
        if path and self._lacks_name(path, candidates):
            end *= _NAME_LACKING
        features = self._features.of_steps(path, candidates).to(self._device)
        rough = self._network.shortlist(features)
        passed_over = dict(zip(candidates, rough.sigmoid().tolist(), strict=True))
        if not (nodes := self._shortlist(passed_over, is_first=not path, may_end=end > 0.5)):
            return Step({}, passed_over, end)
        bias = self._network.step_bias(features[list(map(candidates.index, nodes))])
        is_note = bias.new_tensor([self._graph.passage(node).is_note for node in nodes]).bool()
        bias = torch.where(is_note, (_NOTE_TRUST * bias).clamp(min=_NOTE_DOUBT), bias)
        logits = self._network.step_logits(state, self._encode(path, nodes), bias)
        for node in nodes:
            del passed_over[node]
        return Step(dict(zip(nodes, logits.sigmoid().tolist(), strict=True)), passed_over, end)

    def choose(self, path: Nodes, candidates: Sequence[int]) -> dict[int, float]:
        """The odds of each of the best candidates, where one of them is known to come next."""
        features = self._features.of_steps(path, candidates).to(self._device)
        rows = self._network.shortlist(features).argsort(descending=True, stable=True)[:_CHOICES]
        nodes, bias = [candidates[row] for row in rows], self._network.step_bias(features[rows])
        logits = self._network.step_logits(
            self._state(path), self._encode(path, nodes), _CHOICE_TRUST * bias
        )
        return dict(zip(nodes, logits.softmax(0).tolist(), strict=True))

    def _lacks_name(self, path: Nodes, candidates: Sequence[int]) -> bool:
        """Whether these are notes, and only some other note has a name of the question."""
        chosen, others = ([*map(self._graph.passage, nodes)] for nodes in (path, candidates))
        known = {term for passage in chosen for term in passage.terms}
        return all(passage.is_note for passage in chosen) and any(
            name.isdisjoint(known) and any(name <= other.terms for other in others)
            for name in self._graph.finder.names
        )

    def _shortlist(self, odds: dict[int, float], *, is_first: bool, may_end: bool) -> list[int]:
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        likely = sum(odds[node] > _WORTH_ENCODING for node in ranked)
        best = ranked[: min(max(likely, 0 if may_end else 2), _MOST)]
        notes = [node for node in ranked if self._graph.passage(node).is_note]
        return list(dict.fromkeys(best + notes[: _FIRST_NOTES if is_first else _LATER_NOTES]))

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
