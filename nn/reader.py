"""System 1 and the path reader: one small network over the frozen encoder's token vectors."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import (
    GELU,
    Conv1d,
    Embedding,
    LayerNorm,
    Linear,
    Module,
    ModuleList,
    Sequential,
    TransformerEncoderLayer,
)
from torch.nn.functional import dropout, layer_norm, one_hot, pad

from nn.comparer import Comparer
from nn.features import AddedHead
from nn.tokens import SENTENCE_NUMBERS, WIDTH, Kind, Setting, TokenRole

NEVER = -1e4  # the logit of what cannot be chosen
_HOP_RARITY = 4.0  # few tokens start a hop, so [CLS] has a head start
_FORM_RARITY = 3.0  # and so has a span, over a list and a quote
_BASIC_KINDS = Kind.LIST


class Pointer(IntEnum):
    """What each token gets a logit for. An end always follows its start."""

    ANSWER = 0
    ANSWER_END = 1
    HOP = 2
    HOP_END = 3
    FIRST_OPTION = 4
    FIRST_OPTION_END = 5
    SECOND_OPTION = 6
    SECOND_OPTION_END = 7
    CHOSEN = 8  # the token is part of the option that wins


class Heads(NamedTuple):
    """The outputs for a batch of readings, or, without the first dimension, for one."""

    tokens: Tensor  # [batch, tokens, width]
    pointers: Tensor  # [batch, pointers, tokens]; token 0 is [CLS], which stands for "none"
    summary: Tensor  # [batch, width]
    kind: Tensor  # [batch, kinds], as logarithms of probabilities
    complete: Tensor  # [batch]: all that the answer rests on was shown
    yes: Tensor  # [batch]

    def row(self, number: int) -> "Heads":
        return Heads(*(part[number] for part in self))

    def lean(self, first: range, second: range) -> Tensor:
        """For one reading, the logit that the first of two options wins."""
        chosen = self.pointers[Pointer.CHOSEN]
        return chosen[first].logsumexp(0) - chosen[second].logsumexp(0)


class Reader(Module):
    def __init__(self, encoder_dim: int) -> None:
        super().__init__()
        self.project = Linear(encoder_dim, WIDTH)
        sizes = (len(TokenRole), SENTENCE_NUMBERS, 2, 2)
        self.marks = ModuleList(Embedding(size, WIDTH) for size in sizes)
        for table in self.marks.parameters():
            torch.nn.init.normal_(table, std=0.1)
        self.settings = AddedHead(len(Setting), WIDTH, bias=False)
        self.nearby = Conv1d(WIDTH, WIDTH, 5, padding=2, groups=WIDTH)
        self.layers = ModuleList(
            TransformerEncoderLayer(
                WIDTH, 4, 2 * WIDTH, 0.0, "gelu", batch_first=True, norm_first=True
            )
            for _ in range(2)
        )
        self.norm = LayerNorm(WIDTH)
        self.pointers = Linear(WIDTH, len(Pointer))
        self.summarise = Sequential(Linear(3 * WIDTH, WIDTH), GELU())
        self.verdicts = Linear(WIDTH, _BASIC_KINDS + 2)
        self.forms = AddedHead(3 * WIDTH, len(Kind) - _BASIC_KINDS)
        self.lines = Sequential(Linear(3 * WIDTH, WIDTH // 2), GELU(), Linear(WIDTH // 2, 1))
        self.comparer = Comparer()
        self.converted: Callable[[Tensor, Tensor], Tensor] | None = None  # `mixed`, for one reading

    def forward(self, states: Tensor, marks: Tensor, present: Tensor) -> Heads:
        """[batch, tokens, encoder_dim], [batch, tokens, 5], and which tokens are not padding."""
        added = self.settings(one_hot(marks[..., -1], len(Setting)).to(states))
        added = added + sum(table(marks[..., n]) for n, table in enumerate(self.marks))
        if self.converted and len(states) == 1 and present.all():
            x = self.converted(states[0], added[0])[None]
        else:
            x = self.mixed(states, added, present)
        asked = marks[..., 0] == TokenRole.QUESTION
        pooled = torch.cat(
            [x[:, 0], mean_of(x, asked[:, None])[:, 0], mean_of(x, present[:, None])[:, 0]], 1
        )
        summary = self.summarise(pooled).float()
        basic, complete, yes = self.verdicts(summary).float().split([_BASIC_KINDS, 1, 1], dim=1)
        kind = _kinds(basic, self.forms(pooled).float())
        pointers = self.pointers(x).float().transpose(1, 2)
        return Heads(x, pointers, summary, kind, complete[:, 0], yes[:, 0])

    def mixed(self, states: Tensor, marks: Tensor, present: Tensor) -> Tensor:
        """[batch, tokens, width], from the states and their marks' vectors."""
        kept = dropout(torch.ones_like(states[:, :1]), 0.15, self.training)  # whole channels
        x = (self.project(layer_norm(states, states.shape[-1:]) * kept) + marks) * present[
            ..., None
        ]
        x = x + self.nearby(x.transpose(1, 2)).transpose(1, 2)
        for layer in self.layers:
            x = layer(x, src_key_padding_mask=~present)
        tokens: Tensor = self.norm(x)
        return tokens.float()

    def support(self, heads: Heads, lines: Tensor) -> Tensor:
        """One logit for each row of a [..., lines, tokens] mask: the answer rests on that line."""
        salience = heads.pointers[..., [Pointer.ANSWER, Pointer.HOP], :].detach().logsumexp(-2)
        peaks = salience[..., None, :].masked_fill(~lines, NEVER).softmax(-1) @ heads.tokens
        means = mean_of(heads.tokens, lines)
        summary = heads.summary[..., None, :].expand_as(means)
        logits: Tensor = self.lines(torch.cat([means, peaks, summary], dim=-1))
        return logits[..., 0].float()


def _kinds(basic: Tensor, forms: Tensor) -> Tensor:
    """An open question's share is divided among a span, a list and a quote."""
    basic = basic.log_softmax(1)
    forms = basic[:, :1] + pad(forms - _FORM_RARITY, (1, 0)).log_softmax(1)
    return torch.cat([forms[:, :1], basic[:, 1:], forms[:, 1:]], dim=1)


def mean_of(tokens: Tensor, groups: Tensor) -> Tensor:
    """[..., tokens, width] and a [..., groups, tokens] mask to [..., groups, width]."""
    return groups.to(tokens) @ tokens / groups.sum(-1, keepdim=True).clamp(min=1)


def hop_margins(pointers: Tensor) -> Tensor:
    """By how much each token's start logit beats that of [CLS]. A hop needs more than 0."""
    return pointers[..., Pointer.HOP, :] - pointers[..., Pointer.HOP, :1] - _HOP_RARITY
