"""The reader's layers over tokens as a graph, in floats. It takes what `Reader.mixed` does."""

from typing import Any

import torch

from nn.converted.graph import Value
from nn.converted.products import Products
from nn.reader import Reader


def write_mixing(products: Products, reader: Reader) -> None:
    graph, conv = products.graph, reader.nearby
    states, marks = graph.floats("states", 3), graph.floats("marks", 3)
    normed = graph.layer_norm(states, torch.nn.LayerNorm(reader.project.in_features))
    x = graph("Add", products(normed, reader.project.weight, reader.project.bias), marks)
    channels, pads = graph("Transpose", x, perm=[0, 2, 1]), [*conv.padding] * 2
    nearby = graph("Conv", channels, conv.weight, conv.bias, group=conv.groups, pads=pads)
    x = graph("Add", x, graph("Transpose", nearby, perm=[0, 2, 1]))
    for layer in reader.layers:
        x = _layer(products, layer, x)
    graph.save(graph.layer_norm(x, reader.norm))


def _layer(times: Products, layer: Any, x: Value) -> Value:
    graph, own = times.graph, layer.self_attn
    into_heads = times(graph.layer_norm(x, layer.norm1), own.in_proj_weight, own.in_proj_bias)
    attended = graph("MultiHeadAttention", *graph.split(into_heads, 3), num_heads=own.num_heads)
    x = graph("Add", x, times(attended, own.out_proj.weight, own.out_proj.bias))
    wide = times(graph.layer_norm(x, layer.norm2), layer.linear1.weight, layer.linear1.bias)
    return graph("Add", x, times(graph("Gelu", wide), layer.linear2.weight, layer.linear2.bias))
