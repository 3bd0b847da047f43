"""Decides a question about two sides: by the order of two values, by their sameness, or by feel."""

from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import GELU, Embedding, Linear, Module, Sequential

from nn.features import AddedHead, FeatureLinear, Features
from nn.tokens import WIDTH

LIKENESS_FEATURES = Features(
    "likeness", spelling="is_equal shared_words shared_stem is_inside".split(), meaning=["cosine"]
)
_TIE = -5.0  # neither of two equal values is the larger
_CUE_SCALE = 8.0  # so that one weight, which starts at zero, can come to matter


class ComparableKind(IntEnum):
    """What a side offers to be compared by."""

    NAME = 0
    DATE = 1
    COUNT = 2
    MEASURE = 3
    DURATION = 4


class Mode(IntEnum):
    ORDER = 0
    SAME = 1
    LEARNED = 2


class Contrast(NamedTuple):
    """The values of two sides: `m` of the first, then `n` of the second."""

    asked: Tensor  # [tokens] mask of the question, less its two options
    sides: Tensor  # [2, tokens] weights that average each side's text
    values: Tensor  # [m + n, tokens] weights that average each value
    kinds: Tensor  # [m + n]
    cued: Tensor  # [m + n]: the question has a word from beside the value, such as its column's
    order: Tensor  # [m, n]: 1 where the first is larger, -1 where smaller, 0 where equal
    likeness: Tensor  # [m, n, features]
    allowed: Tensor  # [2, m, n]: the pairs that can be ordered, and that can be the same
    is_choice: bool


class Verdicts(NamedTuple):
    """Every way to decide: each pair by order, each pair by sameness, and last the learned head."""

    weights: Tensor  # [2 * m * n + 1] log-probabilities
    logits: Tensor  # the same shape: that the first option wins, or that the answer is yes


class Comparer(Module):
    """The network picks the values and the direction. The comparison itself is arithmetic."""

    def __init__(self) -> None:
        super().__init__()
        self.attend = Linear(WIDTH, 3)
        self.intent = Sequential(Linear(4 * WIDTH, WIDTH), GELU())
        self.mode = Linear(WIDTH, len(Mode))
        self.direction = Linear(WIDTH, 2)  # "older" wants the smaller date, but the larger age
        self.sorts = Embedding(len(ComparableKind), WIDTH)
        self.value = Sequential(Linear(3 * WIDTH, WIDTH // 2), GELU(), Linear(WIDTH // 2, 2))
        self.cued = AddedHead(1, 2, bias=False)
        self.same = FeatureLinear(LIKENESS_FEATURES, 1)
        self.difference = Sequential(Linear(WIDTH, WIDTH // 4), GELU(), Linear(WIDTH // 4, 2))
        with torch.no_grad():  # begin by believing that like values are the same
            self.same.weight.fill_(0.4)
            self.same.bias.fill_(-0.5)

    def forward(self, tokens: Tensor, summary: Tensor, hunch: Tensor, pair: Contrast) -> Verdicts:
        """`hunch` is the reader's own logit, which the learned head adds to."""
        attention = self.attend(tokens).T.masked_fill(~pair.asked, -1e4).softmax(-1)
        intent = self.intent(torch.cat([(attention @ tokens).flatten(), summary]))
        m, n = pair.order.shape
        values = pair.values @ tokens + self.sorts(pair.kinds)
        scores = self.value(torch.cat([values, values * intent, intent.expand_as(values)], 1)).T
        scores = scores + _CUE_SCALE * self.cued(pair.cued[:, None]).T
        first, second = (side.log_softmax(-1) for side in scores.split([m, n], dim=1))
        mode = self.mode(intent)
        weights = mode[:2, None, None] + first[:, :, None] + second[:, None, :]
        weights = torch.cat([weights.masked_fill(~pair.allowed, -1e4).flatten(), mode[2:]])

        direction = self.direction(intent)[(pair.kinds[:m] == ComparableKind.DATE).long()]
        ordered = torch.where(pair.order == 0, _TIE, pair.order * direction[:, None])
        same = 5 * self.same(pair.likeness)
        apart = (pair.sides[0] - pair.sides[1]) @ tokens
        one_way, other_way = self.difference(apart), self.difference(-apart)
        learned = (one_way - other_way)[:1] if pair.is_choice else (one_way + other_way)[1:]
        logits = torch.cat([ordered.flatten(), same.flatten(), hunch + learned])
        return Verdicts(weights.log_softmax(0), logits)
