"""The layers of T5 1.1, built from a checkpoint's tensors. Each adds its output to its input.

They are written out so that they can be converted: projections of one input are one product, and
nothing is padded. GELU is the exact one, which is computed faster than T5's own approximation,
`gelu_new`. That moves the states by 0.04%, where eight bits move them by 4%.
"""

import math
from collections.abc import Callable, Iterable, Mapping

import torch
from torch import Tensor
from torch.nn import Linear, Module, ModuleList, Parameter, Sequential
from torch.nn.functional import gelu, rms_norm

EPSILON = 1e-6
_FARTHEST = 128  # tokens; T5 tells no greater distances apart

Weights = Mapping[str, Tensor]
Layers = Callable[..., Tensor]  # a `Stack`, or what it was converted to


class Norm(Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.gain = Parameter(weights[f"{name}.weight"].clone())

    def forward(self, x: Tensor) -> Tensor:
        return rms_norm(x, self.gain.shape, self.gain, EPSILON)


class SelfAttention(Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.norm = Norm(weights, f"{name}.layer_norm")
        self.into_heads = stacked(weights, *(f"{name}.SelfAttention.{part}" for part in "qkv"))
        self.from_heads = stacked(weights, f"{name}.SelfAttention.o")

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        """[tokens, dim], and a [heads, tokens, tokens] bias that says how far apart they are."""
        query, key, value = self.into_heads(self.norm(x)).chunk(3, dim=1)
        changed: Tensor = x + self.from_heads(_attend(query, key, value, bias))
        return changed


class CrossAttention(Module):
    """The queries are few, so they are projected into the states' space, and not the reverse."""

    def __init__(self, weights: Weights, name: str, heads: int) -> None:
        super().__init__()
        self.norm, self._heads = Norm(weights, f"{name}.layer_norm"), heads
        self.asking = stacked(weights, f"{name}.EncDecAttention.q")
        self.keys, self.values = (
            Parameter(weights[f"{name}.EncDecAttention.{part}.weight"].unflatten(0, (heads, -1)))
            for part in "kv"
        )
        self.from_heads = stacked(weights, f"{name}.EncDecAttention.o")

    def forward(self, x: Tensor, states: Tensor) -> Tensor:
        """[tokens, dim], and the encoder's [prompt tokens, dim]."""
        query = self.asking(self.norm(x)).unflatten(1, (self._heads, -1)).transpose(0, 1)
        attended = (query @ self.keys @ states.T).softmax(-1) @ states @ self.values.mT
        changed: Tensor = x + self.from_heads(attended.transpose(0, 1).flatten(1))
        return changed


class FeedForward(Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.norm = Norm(weights, f"{name}.layer_norm")
        self.widen = stacked(weights, *(f"{name}.DenseReluDense.wi_{part}" for part in "01"))
        self.narrow = stacked(weights, f"{name}.DenseReluDense.wo")

    def forward(self, x: Tensor) -> Tensor:
        gate, content = self.widen(self.norm(x)).chunk(2, dim=1)
        changed: Tensor = x + self.narrow(gelu(gate.contiguous()).mul_(content))
        return changed


class EncoderBlock(Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.attend = SelfAttention(weights, f"{name}.0")
        self.feed = FeedForward(weights, f"{name}.1")

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        changed: Tensor = self.feed(self.attend(x, bias))
        return changed


class DecoderBlock(Module):
    def __init__(self, weights: Weights, name: str, heads: int) -> None:
        super().__init__()
        self.attend = SelfAttention(weights, f"{name}.0")
        self.consult = CrossAttention(weights, f"{name}.1", heads)
        self.feed = FeedForward(weights, f"{name}.2")

    def forward(self, x: Tensor, bias: Tensor, states: Tensor) -> Tensor:
        changed: Tensor = self.feed(self.consult(self.attend(x, bias), states))
        return changed


class Stack(Module):
    def __init__(self, blocks: Iterable[Module], *last: Module) -> None:
        super().__init__()
        self.blocks, self.last = ModuleList(blocks), Sequential(*last)

    def forward(self, x: Tensor, *beside: Tensor) -> Tensor:
        for block in self.blocks:
            x = block(x, *beside)
        states: Tensor = self.last(x)
        return states


def final_norm(weights: Weights, stack: str) -> Norm:
    return Norm(weights, f"{stack}.final_layer_norm")


def stacked(weights: Weights, *names: str) -> Linear:
    matrices = [weights[f"{name}.weight"] for name in names]
    layer = Linear(1, 1, bias=False)
    layer.weight = Parameter(torch.cat(matrices) if matrices[1:] else matrices[0])
    layer.out_features, layer.in_features = layer.weight.shape
    return layer


def block_names(weights: Weights, stack: str) -> list[str]:
    depth = sum(n.startswith(stack) and n.endswith("SelfAttention.q.weight") for n in weights)
    return [f"{stack}.block.{number}.layer" for number in range(depth)]


def distance_table(weights: Weights, stack: str) -> Tensor:
    """[buckets, heads]. The first block holds it for all of them."""
    return weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"].clone()


def distance_buckets(distances: Tensor, count: int) -> Tensor:
    """Half of the buckets are exact distances, and the rest grow by a factor."""
    exact = count // 2
    far = (distances.clamp(min=1) / exact).log() / math.log(_FARTHEST / exact) * exact
    return torch.where(distances < exact, distances, exact + far.long().clamp(max=exact - 1))


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    query, key, value = (
        x.unflatten(1, (len(bias), -1)).transpose(0, 1) for x in (query, key, value)
    )
    attended = torch.baddbmm(bias, query, key.mT).softmax(-1) @ value
    return attended.transpose(0, 1).flatten(1)
