"""System 2's second stage: a graph network that chooses among whole chains."""

from torch import Tensor, tensor
from torch.nn import Dropout, LayerNorm, Linear, Module, ModuleList, Parameter, Sequential, init
from torch.nn.functional import dropout, gelu
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv

from nn.features import AddedHead, FeatureLinear, Features
from nn.system2 import NODE_FEATURES, Judged
from nn.tokens import WIDTH

CHAIN_FEATURES = Features(
    "chain node",
    answer=(
        "exists whole_best steps_best depth is_folder is_closed is_long_form is_asked is_bridge "
        "whole_agrees steps_agree"
    ).split(),
    whole=(
        "exists odds probability is_first gap is_single is_short shares_passages beside_list "
        "beside_kin covers lacks_number against"
    ).split(),
    steps=(
        "exists odds probability total share is_first last_odds last_gap weakest_odds ranks "
        "split_odds is_deep stays repeats named shares_passages is_list is_kin whole_too "
        "covers covers_gap lacks_number lacks_name weakest against"
    ).split(),
    passage=(
        "exists in_whole whole_odds whole_share in_steps step_odds steps_share steps_best "
        "in_first_whole in_first_steps whole_best depth"
    ).split(),
    step="exists odds share".split(),
)
_HIDDEN, _LAYERS = 24, 2


class ChainJudge(Module):
    """Messages go both ways: an answer hears of its steps, and a passage of where it led."""

    def __init__(self) -> None:
        super().__init__()
        self.trust = Parameter(tensor(0.5))  # in the first stage
        self.direct = FeatureLinear(CHAIN_FEATURES, 1)
        for parameter in self.direct.parameters():
            init.zeros_(parameter)
        self.chained = FeatureLinear(CHAIN_FEATURES, _HIDDEN)
        self.read = FeatureLinear(NODE_FEATURES, _HIDDEN)
        self.meaning = Sequential(Dropout(0.5), Linear(WIDTH, _HIDDEN, bias=False))
        self.norm = LayerNorm(_HIDDEN)
        self.onward = ModuleList(GCNConv(_HIDDEN, _HIDDEN) for _ in range(_LAYERS))
        self.backward = ModuleList(GCNConv(_HIDDEN, _HIDDEN) for _ in range(_LAYERS))
        self.score = AddedHead(_HIDDEN, 1)
        self.preference = AddedHead(_HIDDEN, 1)

    def forward(self, graph: Data) -> Judged:
        """From `chained`, `x`, `vector`, `prior` and `edge_index`."""
        read = self.read(dropout(graph.x, 0.3, self.training))
        x = gelu(self.chained(graph.chained) + read + self.meaning(graph.vector) / 8)
        for onward, backward in zip(self.onward, self.backward, strict=True):
            x = x + gelu(onward(x, graph.edge_index) + backward(x, graph.edge_index.flip(0)))
        x = dropout(self.norm(x), 0.3, self.training)
        right: Tensor = self.trust * graph.prior.clamp(-6, 6)
        right = right + 4 * self.direct(graph.chained)[:, 0] + self.score(x)[:, 0]
        return Judged(right, right.detach() + self.preference(x)[:, 0])
