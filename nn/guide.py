"""Guides the search for semantic graphs: which relations, which things, and what shape."""

from enum import IntEnum

import torch
from torch import Tensor
from torch.nn import (
    GELU,
    Dropout,
    LayerNorm,
    Linear,
    Module,
    Parameter,
    Sequential,
    TransformerEncoderLayer,
)

from graphs.semantic.data import Direction
from nn.features import FeatureLinear, Features
from nn.sentence_encoder import MEANING, TOKEN

LINK_FEATURES = Features(
    "mention",
    words=(
        "fit is_exact is_whole_name by_label count length ends_in_stop_word is_capitalised "
        "is_lower_case"
    ).split(),
    thing="is_proper incoming outgoing members".split(),
    rivals="fame_share has_whole_name inside_whole_name inside_any crosses_whole_name".split(),
)
_WIDTH = 160


class Trigger(IntEnum):
    """What a question's query has. These take the place of the paper's keyword lists."""

    COUNT = 0
    ASK = 1
    LARGEST = 2
    SMALLEST = 3
    QUALIFIED = 4
    CHAIN = 5
    JOIN = 6
    CLASS = 7
    LESS = 8
    GREATER = 9


class Guide(Module):
    """Relations are known only by their labels, so those of an unseen vocabulary get scores too."""

    def __init__(self) -> None:
        super().__init__()
        self.project = Sequential(LayerNorm(TOKEN), Dropout(0.15), Linear(TOKEN, _WIDTH))
        self.layer = TransformerEncoderLayer(
            _WIDTH, 4, 2 * _WIDTH, 0.0, "gelu", batch_first=True, norm_first=True
        )
        self.norm = Sequential(LayerNorm(_WIDTH), Dropout(0.1))
        self.relation = Sequential(
            Linear(MEANING, MEANING), GELU(), Linear(MEANING, len(Direction) * _WIDTH)
        )
        self.similarity = Parameter(torch.tensor([1.0, -0.7]))
        self.shape = Linear(2 * _WIDTH, len(Trigger))

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        """[questions, tokens, TOKEN] and which tokens are not padding, to [..., width]."""
        states: Tensor = self.norm(self.layer(self.project(tokens), src_key_padding_mask=~present))
        return states

    def relations(
        self, states: Tensor, present: Tensor, meanings: Tensor, labels: Tensor
    ) -> Tensor:
        """[questions, relations, directions] logits: some token of the question asks for it."""
        keys = self.relation(labels * MEANING**0.5).view(-1, _WIDTH) / _WIDTH**0.5
        matches = (states @ keys.T).masked_fill(~present[..., None], -1e4).logsumexp(1)
        plain = 10 * (self.similarity[0] * meanings @ labels.T + self.similarity[1])
        logits: Tensor = matches.view(len(states), len(labels), -1) + plain[..., None]
        return logits

    def triggers(self, states: Tensor, present: Tensor) -> Tensor:
        """[questions, triggers] logits."""
        peaks = states.masked_fill(~present[..., None], -1e4).amax(1)
        logits: Tensor = self.shape(torch.cat([states[:, 0], peaks], dim=1))
        return logits


class Linker(Module):
    """The logit that a question is about a thing, from the match and from the words around it."""

    def __init__(self) -> None:
        super().__init__()
        self.words = Sequential(LayerNorm(TOKEN), Dropout(0.3), Linear(TOKEN, 3 * 4))
        self.score = Sequential(
            FeatureLinear(LINK_FEATURES, 48, learned=3 * 4), GELU(), Linear(48, 1)
        )

    def forward(self, tokens: Tensor, spans: Tensor, features: Tensor) -> Tensor:
        """[tokens, TOKEN], each mention's [first, last] token, and [mentions, features]."""
        inside, before, after = (self.words(tokens) / 3).chunk(3, dim=1)
        first, last = spans.T
        totals = inside.cumsum(0)
        mean = (totals[last] - totals[first - 1]) / (last - first + 1)[:, None]
        logits: Tensor = self.score(
            torch.cat([features, mean, before[first - 1], after[last + 1]], 1)
        )
        return logits[:, 0]
