"""One of transformers' `BertModel`s as a graph. It takes `ids` and `segments`, with no padding."""

from collections.abc import Sequence
from typing import Any

import torch

from nn.converted.graph import Value
from nn.converted.products import Products


def write_states(
    products: Products, bert: Any, typical: Sequence[int], layers: Sequence[int]
) -> None:
    """[texts, tokens, width]: the states after those numbers of layers, side by side."""
    steps = _Layers(products, bert, typical)
    states = [steps.embedded()]
    for layer in bert.encoder.layer:
        states.append(steps.layer(layer, states[-1]))
    products.graph.save(products.graph("Concat", *(states[n] for n in layers), axis=-1))


def write_pooled(products: Products, bert: Any, typical: Sequence[int]) -> None:
    """[texts, 1, dim]. It reads only the first token, so the last layer works on that alone."""
    graph, steps, pooler = products.graph, _Layers(products, bert, typical), bert.pooler.dense
    x = steps.embedded()
    for layer in bert.encoder.layer:
        x = steps.layer(layer, x, only_first=layer is bert.encoder.layer[-1])
    graph.save(graph("Tanh", Products(graph, None)(x, pooler.weight, pooler.bias)))


class _Layers:
    def __init__(self, products: Products, bert: Any, typical: Sequence[int]) -> None:
        self._products, self._graph, self._bert = products, products.graph, bert
        with products.watching(bert):
            bert(torch.tensor([typical]))

    def embedded(self) -> Value:
        graph, tables = self._graph, self._bert.embeddings
        ids, segments = graph.integers("ids", 2), graph.integers("segments", 2)
        places = graph(
            "Slice", tables.position_embeddings.weight, [0], graph("Shape", ids, start=1)
        )
        x = graph("Add", graph("Gather", tables.word_embeddings.weight, ids), places)
        kinds = graph("Gather", tables.token_type_embeddings.weight, segments)
        return graph.layer_norm(graph("Add", x, kinds), tables.LayerNorm)

    def layer(self, layer: Any, x: Value, only_first: bool = False) -> Value:
        graph, own, times = self._graph, layer.attention.self, self._products
        query, key, value = graph.split(self._smoothed(x, own.query, own.key, own.value), 3)
        if only_first:
            query, x = (graph("Slice", tokens, [0], [1], [1]) for tokens in (query, x))
        heads = self._bert.config.num_attention_heads
        attended = graph("MultiHeadAttention", query, key, value, num_heads=heads)
        out = layer.attention.output
        change = times(attended, out.dense.weight, out.dense.bias)
        x = graph.layer_norm(graph("Add", x, change), out.LayerNorm)
        wide, out = graph("Gelu", self._smoothed(x, layer.intermediate.dense)), layer.output
        change = times.by_token(wide, out.dense.weight, out.dense.bias)
        return graph.layer_norm(graph("Add", x, change), out.LayerNorm)

    def _smoothed(self, x: Value, *layers: Any) -> Value:
        moved = self._products.smoothing(layers[0])
        weight = torch.cat([layer.weight for layer in layers]) * moved
        bias = torch.cat([layer.bias for layer in layers])
        return self._products(self._graph("Mul", x, 1 / moved), weight, bias)
