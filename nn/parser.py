"""The networks that turn a question into a semantic graph, which are saved as one file."""

from torch.nn import Module, ModuleDict

from nn.graph_scorer import GraphScorer, Mixing
from nn.guide import Guide, Linker


class Parser(Module):
    def __init__(self) -> None:
        super().__init__()
        self.guide, self.linker = Guide(), Linker()
        self.scorers = ModuleDict({mixing.value: GraphScorer(mixing) for mixing in Mixing})

    def scorer(self, mixing: Mixing) -> GraphScorer:
        scorer = self.scorers[mixing]
        assert isinstance(scorer, GraphScorer)
        return scorer
