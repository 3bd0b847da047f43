"""T5's decoder, which says how likely it would be to give an answer. It never writes one."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import Module, ModuleList, Parameter

from nn.t5_layers import (
    CrossAttention,
    FeedForward,
    Norm,
    SelfAttention,
    Weights,
    block_names,
    distance_buckets,
    distance_table,
    stacked,
)

_START = 0  # the token that an answer follows

Answers = Sequence[Sequence[int]]


class Block(Module):
    def __init__(self, weights: Weights, name: str, heads: int) -> None:
        super().__init__()
        self.attend = SelfAttention(weights, f"{name}.0")
        self.consult = CrossAttention(weights, f"{name}.1", heads)
        self.feed = FeedForward(weights, f"{name}.2")

    def forward(self, x: Tensor, bias: Tensor, states: Tensor) -> Tensor:
        changed: Tensor = self.feed(self.consult(self.attend(x, bias), states))
        return changed


class FrozenDecoder(Module):
    """All the answers go through as one sequence, in which none can see another."""

    def __init__(
        self, weights: Weights, words: Callable[[Tensor], Tensor], dtype: torch.dtype
    ) -> None:
        """`words` gives the encoder's token vectors, which the decoder shares."""
        super().__init__()
        self._words = words
        self.distance_bias = Parameter(distance_table(weights, "decoder").to(dtype))
        heads, names = self.distance_bias.shape[1], block_names(weights, "decoder")
        self.blocks = ModuleList(Block(weights, name, heads).to(dtype) for name in names)
        self.norm = Norm(weights, "decoder.final_layer_norm").to(dtype)
        self.vocabulary = stacked(weights, "lm_head").to(dtype)
        self.requires_grad_(False)

    def forward(self, states: Tensor, answers: Answers) -> Tensor:
        """The encoder's [tokens, dim], and each answer's ids, to [answers] log-likelihoods."""
        before = torch.tensor([token for answer in answers for token in (_START, *answer[:-1])])
        bias = self._position_bias(answers)
        x, states = self._words(before).to(bias), states.to(bias)
        for block in self.blocks:
            x = block(x, bias, states)
        wanted = torch.tensor([[token] for answer in answers for token in answer], device=x.device)
        by_token = self.vocabulary(self.norm(x)).float().log_softmax(1).gather(1, wanted)
        return torch.stack([own.sum() for own in by_token.split(list(map(len, answers)))])

    def _position_bias(self, answers: Answers) -> Tensor:
        table = self.distance_bias
        places = torch.cat([torch.arange(len(answer)) for answer in answers])
        back = torch.arange(len(places))[:, None] - torch.arange(len(places))
        hidden = (back < 0) | (back > places[:, None])
        bias = table[distance_buckets(back.abs(), len(table))].permute(2, 0, 1)
        return bias.masked_fill(hidden.to(table.device), -torch.inf).contiguous()
