"""The instruction-tuned T5 encoder that every reading starts from. It is never trained here.

It is most of a question's time, so it is written out for speed: projections of one input are one
product, and nothing is padded.
"""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import Embedding, Linear, Module, ModuleList, Parameter
from torch.nn.functional import gelu, rms_norm

from nn.int8 import quantise

_EPSILON = 1e-6
_FARTHEST = 128  # tokens; T5 tells no greater distances apart


class Block(Module):
    """x += O(attention(norm x)), and then x += W(gelu(W₀ norm x) * W₁ norm x)."""

    def __init__(self, weights: Mapping[str, Tensor], prefix: str) -> None:
        super().__init__()

        def stacked(part: str, *names: str) -> Linear:
            matrices = [weights[f"{prefix}.{part}.{name}.weight"] for name in names]
            layer = Linear(1, 1, bias=False)
            layer.weight = Parameter(torch.cat(matrices) if matrices[1:] else matrices[0])
            layer.out_features, layer.in_features = layer.weight.shape
            return layer

        self.gains = Parameter(
            torch.stack([weights[f"{prefix}.{n}.layer_norm.weight"] for n in (0, 1)])
        )
        self.into_heads = stacked("0.SelfAttention", "q", "k", "v")
        self.from_heads = stacked("0.SelfAttention", "o")
        self.widen = stacked("1.DenseReluDense", "wi_0", "wi_1")
        self.narrow = stacked("1.DenseReluDense", "wo")

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        """[tokens, dim], and a [heads, tokens, tokens] bias that says how far apart they are."""
        projected = self.into_heads(_normalised(x, self.gains[0]))
        query, key, value = projected.view(len(x), 3, len(bias), -1).permute(1, 2, 0, 3)
        attended = torch.baddbmm(bias, query, key.mT).softmax(-1) @ value
        x = x + self.from_heads(attended.transpose(0, 1).flatten(1))
        gate, content = self.widen(_normalised(x, self.gains[1])).chunk(2, dim=1)
        changed: Tensor = x + self.narrow(gelu(gate.contiguous()).mul_(content))
        return changed


class FrozenEncoder(Module):
    def __init__(
        self, weights: Mapping[str, Tensor], dtype: torch.dtype, int8_for: Sequence[int] = ()
    ) -> None:
        """Takes a T5 1.1 checkpoint's tensors and, to use eight bits, some typical token ids."""
        super().__init__()
        depth = sum(name.startswith("encoder.") and name.endswith(".q.weight") for name in weights)
        words = weights["shared.weight"]
        self.embedding = Embedding(len(words), words.shape[1], _weight=words)
        bias = weights["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        self.distance_bias = Parameter(bias.to(dtype))
        self.gain = Parameter(weights["encoder.final_layer_norm.weight"].to(dtype))
        self.dim, self.blocks = len(self.gain), ModuleList()
        self.requires_grad_(False)
        sample = self._embedded(int8_for) if int8_for else None
        for number in range(depth):  # one at a time, so that their floats never pile up
            block = Block(weights, f"encoder.block.{number}.layer").to(dtype).requires_grad_(False)
            if sample is not None:
                sample = quantise(block, sample, self._position_bias(len(sample)))
            self.blocks.append(block)

    def forward(self, ids: Sequence[int]) -> Tensor:
        """[tokens, dim]."""
        x, bias = self._embedded(ids), self._position_bias(len(ids))
        for block in self.blocks:
            x = block(x, bias)
        return _normalised(x, self.gain)

    def words(self, ids: Tensor) -> Tensor:
        """Token vectors without context, so that the same word always looks the same."""
        vectors: Tensor = self.embedding(ids.to(self.gain.device))
        return vectors.float()

    def _embedded(self, ids: Sequence[int]) -> Tensor:
        return self.words(torch.tensor(ids)).to(self.gain.dtype)

    def _position_bias(self, length: int) -> Tensor:
        """On each side, half of the buckets are exact distances, and the rest grow by a factor."""
        offsets, exact = torch.arange(1 - length, length), len(self.distance_bias) // 4
        distances = offsets.abs()
        far = (distances.clamp(min=1) / exact).log() / math.log(_FARTHEST / exact) * exact
        buckets = torch.where(distances < exact, distances, exact + far.long().clamp(max=exact - 1))
        by_offset = self.distance_bias[buckets + 2 * exact * (offsets > 0)].T.contiguous()
        return by_offset.unfold(1, length, 1).flip(1).contiguous()


def _normalised(x: Tensor, gain: Tensor) -> Tensor:
    return rms_norm(x, gain.shape, gain, _EPSILON)
