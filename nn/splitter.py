"""Marks the part of a question that can be settled first."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import GRU, Dropout, Linear, Module
from torch.nn.functional import gelu, layer_norm, pad
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from nn.features import FeatureLinear, Features
from nn.reader import NEVER
from nn.tokens import Role

WORD_FEATURES = Features("question word", word="is_capital is_number is_sign in_name".split())
_WIDTH, _PAIR = 128, 64


class Marked(NamedTuple):
    """Logits for a batch of questions."""

    parts: Tensor  # [batch, first word, last word, roles]; "no part" has the logit 0
    joints: Tensor  # [batch, words]: the word stands between two items of a list

    def likelihoods(self) -> tuple[Tensor, Tensor]:
        """The logarithms of each part's probability, and of the probability that there is none."""
        total = pad(self.parts.flatten(1), (1, 0)).logsumexp(1)
        return self.parts - total[:, None, None, None], -total


class Splitter(Module):
    def __init__(self, encoder_dim: int) -> None:
        super().__init__()
        self.drop = Dropout(0.25)
        self.project = Linear(encoder_dim, _WIDTH)
        self.spelling = FeatureLinear(WORD_FEATURES, _WIDTH)
        self.context = GRU(_WIDTH, _WIDTH // 2, 2, batch_first=True, bidirectional=True)
        self.first, self.last = Linear(2 * _WIDTH, _PAIR), Linear(2 * _WIDTH, _PAIR)
        self.roles = Linear(_PAIR, len(Role))
        self.joints = Linear(_WIDTH, 1)

    def forward(self, states: Tensor, features: Tensor, lengths: Tensor) -> Marked:
        """[batch, words, encoder_dim], [batch, words, features], and each question's words."""
        x = self.project(self.drop(layer_norm(states, states.shape[-1:]))) + self.spelling(features)
        packed = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
        x, _ = pad_packed_sequence(self.context(packed)[0], batch_first=True)
        x = self.drop(x)
        before, after = pad(x, (0, 0, 1, -1)), pad(x, (0, 0, -1, 1))
        first, last = self.first(torch.cat([before, x], 2)), self.last(torch.cat([x, after], 2))
        parts = self.roles(gelu(first[:, :, None] + last[:, None]))
        places = torch.arange(x.shape[1])
        possible = (places[:, None] < places) & (places < lengths[:, None, None])
        parts = parts.masked_fill(~possible[..., None].to(x.device), NEVER)
        return Marked(parts, self.joints(x)[..., 0])
