"""System 2 of Ding et al. (2019): a graph network that scores a cognitive graph's nodes."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import GELU, Dropout, Linear, Module, Parameter, Sequential
from torch.nn.functional import gelu
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv
from torch_geometric.utils import degree

from nn.features import AddedHead, FeatureLinear, Features
from nn.tokens import WIDTH, Kind, Shape

NODE_FEATURES = Features(
    "cognitive node",
    reading=(
        "complete complete_odds no_span_odds promise_odds end is_hop is_first merit readings "
        "is_single is_long least_need relevance covers cited_covers rarest_missing missing_name "
        "question_terms is_given weakest_hold weakest_bridge hop_taken hop_open affinity "
        "affinity_gap meaning is_unled names_unheard name_not_in_file sections rows "
        "is_lower_case wants_closed wants_list wants_quote"
    ).split(),
    passage=(
        "exists relevance_odds need_odds merit is_read_first covers via_hop via_question anchor "
        "bridge"
    ).split(),
    answer=(
        *(f"is_{kind.name.lower()}" for kind in Kind),
        *"probability odds is_best votes_by_merit votes has_values support hop_likeness".split(),
        *"asked_terms title_likeness terms anchor bridge".split(),
        *"affirmed is_early is_unasked_date is_unnamed_who words items".split(),
        *"item_support lead_in_covers items_asked lines_cover".split(),
        *(f"in_{shape.name.lower()}" for shape in Shape),
    ),
)
_HIDDEN, _MEANING, _STEPS = 32, 4, 2


class Propagation(Module):
    """X' = gelu(X·W₁ + Aᵀ·gelu(X·W₂)), with A normalised over each node's incoming edges."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.own = Linear(dim, dim, bias=False)
        self.message = Linear(dim, dim, bias=False)
        self.gather = GCNConv(dim, dim, normalize=False, bias=False)
        self.gather.lin = torch.nn.Identity()  # the paper's W₂ comes before its gelu

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        """[nodes, dim] to [nodes, dim]."""
        weights = 1 / degree(edge_index[1], len(x))[edge_index[1]]
        return gelu(self.own(x) + self.gather(gelu(self.message(x)), edge_index, weights))


class Judged(NamedTuple):
    """Logits for each node."""

    right: Tensor  # that an answer serves the asker, or that a passage is needed
    choice: Tensor  # a sentence serves as surely as its span, but is the poorer answer


class System2(Module):
    """Adds a correction to each node's `prior`, the logit that the reader alone would give it."""

    def __init__(self) -> None:
        super().__init__()
        # System 1's vectors get few dimensions, since there are few graphs to learn from.
        self.meaning = Sequential(Dropout(0.3), Linear(WIDTH, _MEANING))
        self.embed = FeatureLinear(NODE_FEATURES, _HIDDEN, learned=_MEANING)
        self.propagate = Propagation(_HIDDEN)
        self.score = Sequential(
            Dropout(0.1), Linear(2 * _HIDDEN, _HIDDEN), GELU(), Linear(_HIDDEN, 1)
        )
        self.preference = AddedHead(2 * _HIDDEN, 1)
        self.trust = Parameter(torch.tensor(0.7))
        self.calibration = Parameter(torch.tensor([1.0, 0.0]))

    def forward(self, graph: Data) -> Judged:
        """From `x`, `vector`, `prior` and `edge_index`."""
        x = first = gelu(self.embed(torch.cat([graph.x, self.meaning(graph.vector) / 4], dim=1)))
        for _ in range(_STEPS):
            x = self.propagate(x, graph.edge_index)
        both = torch.cat([first, x], dim=1)
        right = self.trust * graph.prior + self.score(both)[:, 0]
        return Judged(right, right.detach() + self.preference(both)[:, 0])

    def confidence(self, logits: Tensor) -> Tensor:
        """Platt scaling, fitted on questions that nothing was trained on."""
        return (self.calibration[0] * logits + self.calibration[1]).sigmoid()
