"""T5's decoder, which says how likely it would be to give an answer. It never writes one."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import Module, Parameter

from nn.t5_layers import (
    DecoderBlock,
    Layers,
    Stack,
    Weights,
    block_names,
    distance_buckets,
    distance_table,
    final_norm,
    stacked,
)

_START = 0  # the token that an answer follows

Answers = Sequence[Sequence[int]]


class _LogOdds(Module):
    def forward(self, logits: Tensor) -> Tensor:
        return logits.float().log_softmax(-1)


class FrozenDecoder(Module):
    """All the answers go through as one sequence, in which none can see another."""

    def __init__(
        self,
        weights: Weights,
        words: Callable[[Tensor], Tensor],
        dtype: torch.dtype,
        layers: Layers | None = None,
    ) -> None:
        """`words` gives the encoder's token vectors. `layers` stand in for all that follows."""
        super().__init__()
        self._words = words
        self.distance_bias = Parameter(distance_table(weights, "decoder").to(dtype))
        heads, names = self.distance_bias.shape[1], block_names(weights, "decoder")
        self.layers = layers or Stack(
            (DecoderBlock(weights, name, heads).to(dtype) for name in names),
            final_norm(weights, "decoder").to(dtype),
            stacked(weights, "lm_head").to(dtype),
            _LogOdds(),
        )
        self.requires_grad_(False)

    def forward(self, states: Tensor, answers: Answers) -> Tensor:
        """The encoder's [tokens, dim], and each answer's ids, to [answers] log-likelihoods."""
        wanted = torch.tensor([[token] for answer in answers for token in answer])
        odds = self.layers(*self.inputs(states, answers))
        by_token = odds.gather(1, wanted.to(odds.device))
        return torch.stack([own.sum() for own in by_token.split(list(map(len, answers)))])

    def inputs(self, states: Tensor, answers: Answers) -> tuple[Tensor, Tensor, Tensor]:
        """What the first block takes."""
        before = torch.tensor([token for answer in answers for token in (_START, *answer[:-1])])
        bias = self._position_bias(answers)
        return self._words(before).to(bias), bias, states.to(bias)

    def _position_bias(self, answers: Answers) -> Tensor:
        table = self.distance_bias
        places = torch.cat([torch.arange(len(answer)) for answer in answers])
        back = torch.arange(len(places))[:, None] - torch.arange(len(places))
        hidden = (back < 0) | (back > places[:, None])
        bias = table[distance_buckets(back.abs(), len(table))].permute(2, 0, 1)
        return bias.masked_fill(hidden.to(table.device), -torch.inf).contiguous()
