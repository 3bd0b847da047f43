"""The instruction-tuned T5 encoder that every reading starts from. It is never trained here."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import Embedding, Module, ModuleList, Parameter

from nn.int8 import quantise
from nn.t5_layers import (
    FeedForward,
    Norm,
    SelfAttention,
    Weights,
    block_names,
    distance_buckets,
    distance_table,
)


class Block(Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.attend = SelfAttention(weights, f"{name}.0")
        self.feed = FeedForward(weights, f"{name}.1")

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        changed: Tensor = self.feed(self.attend(x, bias))
        return changed


class FrozenEncoder(Module):
    def __init__(self, weights: Weights, dtype: torch.dtype, int8_for: Sequence[int] = ()) -> None:
        """Takes a T5 1.1 checkpoint's tensors and, to use eight bits, some typical token ids."""
        super().__init__()
        words = weights["shared.weight"]
        self.embedding = Embedding(len(words), words.shape[1], _weight=words)
        self.distance_bias = Parameter(distance_table(weights, "encoder").to(dtype))
        self.norm = Norm(weights, "encoder.final_layer_norm").to(dtype)
        self.dim, self.blocks = words.shape[1], ModuleList()
        self.requires_grad_(False)
        sample = self._embedded(int8_for) if int8_for else None
        for name in block_names(weights, "encoder"):  # one at a time, so floats never pile up
            block = Block(weights, name).to(dtype).requires_grad_(False)
            if sample is not None:
                sample = quantise(block, sample, self._position_bias(len(sample)))
            self.blocks.append(block)

    def forward(self, ids: Sequence[int]) -> Tensor:
        """[tokens, dim]."""
        x, bias = self._embedded(ids), self._position_bias(len(ids))
        for block in self.blocks:
            x = block(x, bias)
        states: Tensor = self.norm(x)
        return states

    def words(self, ids: Tensor) -> Tensor:
        """Token vectors without context, so that the same word always looks the same."""
        vectors: Tensor = self.embedding(ids.to(self.distance_bias.device))
        return vectors.float()

    def _embedded(self, ids: Sequence[int]) -> Tensor:
        return self.words(torch.tensor(ids)).to(self.distance_bias.dtype)

    def _position_bias(self, length: int) -> Tensor:
        offsets, each_side = torch.arange(1 - length, length), len(self.distance_bias) // 2
        buckets = distance_buckets(offsets.abs(), each_side) + each_side * (offsets > 0)
        by_offset = self.distance_bias[buckets].T.contiguous()
        return by_offset.unfold(1, length, 1).flip(1).contiguous()
