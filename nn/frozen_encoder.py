"""The instruction-tuned T5 encoder that every reading starts from. It is never trained here."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import Module, Parameter

from nn.t5_layers import (
    EncoderBlock,
    Layers,
    Stack,
    Weights,
    block_names,
    distance_buckets,
    distance_table,
    final_norm,
)

Encode = Callable[[Sequence[int]], Tensor]  # a `FrozenEncoder`, or a cache of its outputs


class FrozenEncoder(Module):
    def __init__(self, weights: Weights, dtype: torch.dtype, layers: Layers | None = None) -> None:
        """Takes a T5 1.1 checkpoint's tensors. `layers` stand in for its blocks and last norm."""
        super().__init__()
        self.embedding = Parameter(weights["shared.weight"])
        self.distance_bias = Parameter(distance_table(weights, "encoder").to(dtype))
        self.dim = self.embedding.shape[1]
        blocks = (EncoderBlock(weights, name).to(dtype) for name in block_names(weights, "encoder"))
        self.layers = layers or Stack(blocks, final_norm(weights, "encoder").to(dtype))
        self.requires_grad_(False)

    def forward(self, ids: Sequence[int]) -> Tensor:
        """[tokens, dim]."""
        return self.layers(*self.inputs(ids))

    def inputs(self, ids: Sequence[int]) -> tuple[Tensor, Tensor]:
        """What the first block takes."""
        return self.words(torch.tensor(ids)).to(self.distance_bias), self._position_bias(len(ids))

    def words(self, ids: Tensor) -> Tensor:
        """Token vectors without context, so that the same word always looks the same."""
        return self.embedding[ids.to(self.embedding.device)].float()

    def _position_bias(self, length: int) -> Tensor:
        offsets, each_side = torch.arange(1 - length, length), len(self.distance_bias) // 2
        buckets = distance_buckets(offsets.abs(), each_side) + each_side * (offsets > 0)
        by_offset = self.distance_bias[buckets].T.contiguous()
        return by_offset.unfold(1, length, 1).flip(1).contiguous()
