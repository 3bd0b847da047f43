"""A question's graphs as the scorer takes them, and the results that its logits favour."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from engine.facts.grow.search import GraphCandidate
from engine.facts.link.question import Question

ALTERNATIVES = 3


@dataclass
class Parse:
    """Every graph that was found for one question, before any is chosen."""

    question: Question
    candidates: list[GraphCandidate]
    graphs: list[Data]

    def batch(self) -> Batch:
        inputs = [
            Data(x=g.x, edge_index=g.edge_index, meaning=g.meaning, prior=g.prior)
            for g in self.graphs
        ]
        batch = Batch.from_data_list(inputs)
        batch.question = self.question.meaning.expand(len(inputs), -1)
        return batch

    def outcomes(self) -> Tensor:
        """A number for each graph, which is the same for graphs with the same result."""
        numbers: dict[Hashable, int] = {}
        return torch.tensor(
            [numbers.setdefault(_outcome(c), len(numbers)) for c in self.candidates]
        )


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


def _outcome(candidate: GraphCandidate) -> Hashable:
    graph = candidate.graph
    order = (graph.descending, graph.edges[-1].relation, graph.edges[-1].qualifiers)
    return candidate.verdict() or (
        frozenset(candidate.values or ()),
        graph.descending is not None and order,
    )
