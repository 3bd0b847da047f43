"""The networks that turn a question about tables into a graph, which are saved as one file."""

from torch.nn import Module, ModuleDict

from nn.graph_scorer import COMPUTED_FEATURES, GraphScorer, Mixing
from nn.proposer import Proposer

_STEPS = 10  # a join is four hops, so this reaches a test two tables from the answer


class Planner(Module):
    def __init__(self, frozen: int) -> None:
        super().__init__()
        self.proposer = Proposer(frozen)
        scorers = {
            mixing.value: GraphScorer(mixing, COMPUTED_FEATURES, _STEPS) for mixing in Mixing
        }
        self.scorers = ModuleDict(scorers)

    def scorer(self, mixing: Mixing) -> GraphScorer:
        scorer = self.scorers[mixing]
        assert isinstance(scorer, GraphScorer)
        return scorer
