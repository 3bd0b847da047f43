"""The gated graph network of Sorokin and Gurevych (2018), which rates semantic graphs."""

from enum import StrEnum

import torch
from torch import Tensor
from torch.nn import GELU, Dropout, Linear, Module, Parameter, Sequential
from torch_geometric.data import Data
from torch_geometric.nn import GatedGraphConv, GraphConv, global_mean_pool

from graphs.semantic.computed_data import COMPUTING_KINDS
from graphs.semantic.data import KINDS, Direction
from graphs.semantic.structure import Function, Sign
from nn.features import FeatureLinear, Features
from nn.guide import Trigger
from nn.sentence_encoder import MEANING

NODE_FEATURES = Features(
    "semantic node",
    kind=KINDS,
    relation=(
        *"logit probability label alias is_whole_alias alias_words likeness overall".split(),
        *(f"is_{direction.name.lower()}" for direction in Direction),
        *"is_date is_number is_text".split(),
    ),
    entity="logit probability behind_best fit length incoming".split(),
    agrees=(trigger.name.lower() for trigger in Trigger),
    has=(trigger.name.lower() for trigger in Trigger if trigger < Trigger.LESS),
    answer=(
        "behind_best coverage unexplained unexplained_with_classes class_asked unused_thing "
        "unused_year values is_single is_empty is_partial is_date is_number is_text mentioned "
        "same_as_parent claims_hold is_deep unused_name unused_number unused_negation shows_key"
    ).split(),
    among="behind_best other_way own_words is_repeated is_said place after_thing".split(),
    missed="words best_word relation said_relation".split(),
    thing="likeness behind_namesake".split(),
)
COMPUTED_FEATURES = Features(
    "computed node",
    kind=(*KINDS, *COMPUTING_KINDS),
    column=(
        "label_said is_label_whole likeness has_cell is_key is_date is_number is_text is_unique "
        "is_place"
    ).split(),
    constant="fit is_whole is_unsaid is_absent is_number is_date is_repeated".split(),
    function=(function.name.lower() for function in Function),
    sign=(sign.name.lower() for sign in Sign),
    order="descending is_single is_sorted".split(),
    plan="log_probability probability behind_best least_sure_step emptied length tables".split(),
    unused="cell part name number negation words word_share label_words".split(),
    result=(
        "values is_single is_zero is_every_row ties mentioned is_date is_number is_long columns "
        "denies_unasked is_unrivalled"
    ).split(),
)
_WIDTH, _LABEL = 48, 24


class Mixing(StrEnum):
    """How nodes come to know of each other. All but the first are the paper's baselines."""

    GATED = "gated"
    UNGATED = "ungated"
    POOLED = "pooled"


class GraphScorer(Module):
    """A graph's vector is the last state of its answer node. A logit of 0 means "no graph"."""

    def __init__(
        self, mixing: Mixing = Mixing.GATED, features: Features = NODE_FEATURES, steps: int = 6
    ) -> None:
        """A relation is a node, so six steps reach three edges from the answer."""
        super().__init__()
        self.mixing, self.steps = mixing, steps
        self.label = Sequential(Dropout(0.3), Linear(MEANING, _LABEL, bias=False))
        self.question = Sequential(Dropout(0.3), Linear(MEANING, _LABEL))
        self.start = FeatureLinear(features, _WIDTH, learned=_LABEL)
        if mixing != Mixing.POOLED:  # one layer in a loop shares its weights between steps
            self.step = (
                GatedGraphConv(_WIDTH, 1) if mixing == Mixing.GATED else GraphConv(_WIDTH, _WIDTH)
            )
        self.score = Sequential(Linear(2 * _WIDTH, _WIDTH), GELU(), Dropout(0.1), Linear(_WIDTH, 1))
        self.trust = Parameter(torch.tensor(0.5))
        self.calibration = Parameter(torch.tensor([1.0, 0.0, 0.0]))

    def forward(self, graphs: Data) -> Tensor:
        """[graphs] logits for a batch with `x`, `meaning`, `question`, `prior` and `batch`.

        h₀ = tanh(W·[features; label ⊙ question] + b), then h ← GRU(Σ neighbours' W·h, h).
        """
        asked = self.question(graphs.question * MEANING**0.5)[graphs.batch]
        labels = self.label(graphs.meaning * MEANING**0.5)
        h = first = torch.tanh(self.start(torch.cat([graphs.x, labels * asked / 2], dim=1)))
        answers = graphs.x[:, self.start.features.names.index("kind.answer")] > 0
        if self.mixing == Mixing.POOLED:
            vectors = global_mean_pool(h, graphs.batch)
        else:
            for _ in range(self.steps):
                h = self.step(h, graphs.edge_index)
                h = h if self.mixing == Mixing.GATED else torch.tanh(h)
            vectors = h[answers]
        logits: Tensor = 3 * self.score(torch.cat([first[answers], vectors], dim=1))[:, 0]
        return logits.add(self.trust * graphs.prior)

    def confidence(self, share: Tensor, any_graph: Tensor) -> Tensor:
        """From the best result's share among the graphs, and the probability that one is right."""
        scale, weight, shift = self.calibration
        sure: Tensor = scale * (share * any_graph).logit(1e-4) + weight * share.logit(1e-4) + shift
        return sure.sigmoid()
