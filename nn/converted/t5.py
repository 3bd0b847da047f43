"""T5's two stacks as graphs. Each layer of `nn.t5_layers` has its counterpart here.

Smoothing costs no time: it is divided out of the norm or the weights that make the input.
"""

from collections.abc import Iterable

from torch import Tensor
from torch.nn import Linear

from nn.converted.graph import ABSENT, Value
from nn.converted.products import Products
from nn.t5_layers import (
    EPSILON,
    CrossAttention,
    DecoderBlock,
    EncoderBlock,
    FeedForward,
    Norm,
    SelfAttention,
)


def write_encoder(
    products: Products, blocks: Iterable[EncoderBlock], norm: Norm, typical: tuple[Tensor, ...]
) -> None:
    """The graph takes what a block does, each with a first dimension of 1."""
    graph, layers, (sample, sample_bias) = products.graph, _Layers(products, False), typical
    x, bias = graph.floats("x", 3), graph.floats("bias", 4)
    for block in blocks:
        with products.watching(block):
            sample = block(sample, sample_bias)
        x = layers.feed(block.feed, layers.attend(block.attend, x, bias, len(sample_bias)))
    graph.save(graph.rms_norm(x, norm.gain, EPSILON))


def write_decoder(
    products: Products,
    blocks: Iterable[DecoderBlock],
    norm: Norm,
    vocabulary: Linear,
    typical: tuple[Tensor, ...],
) -> None:
    """Likewise. It gives the logarithm of each next token's probability."""
    graph, layers, (sample, *beside) = products.graph, _Layers(products, True), typical
    x, bias, states = graph.floats("x", 3), graph.floats("bias", 4), graph.floats("states", 3)
    for block in blocks:
        with products.watching(block):
            sample = block(sample, *beside)
        x = layers.attend(block.attend, x, bias, len(beside[0]))
        x = layers.feed(block.feed, layers.consult(block.consult, x, states, len(beside[0])))
    with products.watching(vocabulary):
        vocabulary(norm(sample))
    graph.save(graph("LogSoftmax", products.by_token(*layers.normed(x, norm, vocabulary))))


class _Layers:
    def __init__(self, products: Products, has_few_tokens: bool) -> None:
        self._products, self._graph = products, products.graph
        self._times = products.by_token if has_few_tokens else products

    def normed(self, x: Value, norm: Norm, layer: Linear) -> tuple[Value, Tensor]:
        """The layer's smoothed input, and the weights that go with it."""
        moved = self._products.smoothing(layer)
        return self._graph.rms_norm(x, norm.gain / moved, EPSILON), layer.weight * moved

    def attend(self, layer: SelfAttention, x: Value, bias: Value, heads: int) -> Value:
        normed, weight = self.normed(x, layer.norm, layer.into_heads)
        moved = self._products.smoothing(layer.from_heads)
        weight[-len(moved) :] /= moved[:, None]
        parts = (*self._graph.split(self._times(normed, weight), 3), ABSENT, ABSENT, bias)
        attended = self._graph("MultiHeadAttention", *parts, num_heads=heads, scale=1.0)
        return self._graph("Add", x, self._times(attended, layer.from_heads.weight * moved))

    def consult(self, layer: CrossAttention, x: Value, states: Value, heads: int) -> Value:
        query = self._times(*self.normed(x, layer.norm, layer.asking))
        moved = self._products.smoothing(layer.from_heads)
        weights = layer.keys.flatten(0, 1), layer.values.flatten(0, 1) / moved[:, None]
        parts = (query, *(self._products(states, weight) for weight in weights))
        attended = self._graph("MultiHeadAttention", *parts, num_heads=heads, scale=1.0)
        return self._graph("Add", x, self._times(attended, layer.from_heads.weight * moved))

    def feed(self, layer: FeedForward, x: Value) -> Value:
        normed, weight = self.normed(x, layer.norm, layer.widen)
        moved, (gating, content) = self._products.smoothing(layer.narrow), weight.chunk(2)
        gate = self._graph("Gelu", self._times(normed, gating))
        wide = self._graph("Mul", gate, self._times(normed, content / moved[:, None]))
        return self._graph("Add", x, self._products.by_token(wide, layer.narrow.weight * moved))
