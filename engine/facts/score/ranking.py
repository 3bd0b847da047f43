"""A question's graphs as the scorer takes them, and the results that its logits favour."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from engine.facts.grow.search import GraphCandidate
from engine.facts.link.question import Question
from engine.settings import Part
from nn.graph_scorer import GraphScorer, Mixing

ALTERNATIVES = 3
WORTH_MENTIONING, LABELS_SHOWN = 0.02, 5  # an alternative's least confidence; its most values


@dataclass
class Parse:
    """Every graph that was found for one question, before any is chosen."""

    question: Question
    candidates: list[GraphCandidate]
    graphs: list[Data]

    def batch(self) -> Batch:
        return batch_of(self.graphs, self.question.meaning)

    def outcomes(self) -> Tensor:
        return numbered(map(_outcome, self.candidates))


def batch_of(graphs: Sequence[Data], question: Tensor) -> Batch:
    inputs = [
        Data(x=g.x, edge_index=g.edge_index, meaning=g.meaning, prior=g.prior) for g in graphs
    ]
    batch = Batch.from_data_list(inputs)
    batch.question = question.expand(len(inputs), -1)
    return batch


def numbered(results: Iterable[Hashable]) -> Tensor:
    """A number for each graph, which is the same for graphs with the same result."""
    numbers: dict[Hashable, int] = {}
    return torch.tensor([numbers.setdefault(result, len(numbers)) for result in results])


def mixing_of(without: Collection[Part]) -> Mixing:
    if Part.STRUCTURE in without:
        return Mixing.POOLED
    return Mixing.UNGATED if Part.GATES in without else Mixing.GATED


class Choice(NamedTuple):
    graph: int
    share: Tensor  # of its result, among the graphs
    any_graph: Tensor  # the probability that some graph is right


def choices(logits: Tensor, outcomes: Tensor) -> list[Choice]:
    """The best graph for each of the likeliest results. Graphs that agree pool their weight."""
    shares = torch.zeros(len(logits)).index_add(0, outcomes, logits.softmax(0))
    best = shares.argsort(descending=True, stable=True)[
        : min(1 + ALTERNATIVES, len(outcomes.unique()))
    ]
    graphs = (int(logits.masked_fill(outcomes != outcome, -torch.inf).argmax()) for outcome in best)
    return [
        Choice(g, shares[o], logits.logsumexp(0).sigmoid())
        for g, o in zip(graphs, best, strict=True)
    ]


def rated_choices(scorer: GraphScorer, batch: Batch, outcomes: Tensor) -> list[tuple[int, float]]:
    """The graph of each choice, and the confidence in its result."""
    ranked = choices(scorer(batch), outcomes)
    return [(c.graph, round(float(scorer.confidence(c.share, c.any_graph)), 4)) for c in ranked]


def _outcome(candidate: GraphCandidate) -> Hashable:
    graph = candidate.graph
    order = (graph.descending, graph.edges[-1].relation, graph.edges[-1].qualifiers)
    return candidate.verdict() or (
        frozenset(candidate.values or ()),
        graph.descending is not None and order,
    )
