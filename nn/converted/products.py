"""Eight-bit matrix products, which CPUs do two to four times as fast as those of floats."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from torch import Tensor
from torch.nn import Linear, Module

from nn.converted.graph import ABSENT, Graph, Value

_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)
_TINY = 1e-6


class Products:
    """Adds x·Wᵀ + b to a graph. Weights are rounded to ±`levels`, or with None are not rounded."""

    def __init__(self, graph: Graph, levels: int | None) -> None:
        self.graph, self._levels = graph, levels
        self._sizes: dict[Module, Tensor] = {}

    @contextmanager
    def watching(self, network: Module) -> Iterator[None]:
        """The network is to be run meanwhile on a typical input, which `smoothing` goes by."""

        def note(layer: Module, inputs: tuple[Tensor, ...]) -> None:
            self._sizes[layer] = _column_sizes(inputs[0].flatten(0, -2))

        self._sizes.clear()
        with ExitStack() as hooks, torch.no_grad():
            for layer in (layer for layer in network.modules() if isinstance(layer, Linear)):
                hooks.enter_context(layer.register_forward_pre_hook(note))
            yield

    def smoothing(self, layer: Linear) -> Tensor:
        """What to divide each input by, and multiply its weights by, since some are huge.

        This is SmoothQuant (Xiao et al. 2023).
        """
        sizes = self._sizes[layer]
        return (sizes.clamp(min=sizes.median() / 3) / _column_sizes(layer.weight)).sqrt()

    def __call__(self, x: Value, weight: Tensor, bias: Tensor | None = None) -> Value:
        """All tokens are rounded on one scale, which is fastest."""
        if self._levels is None:
            return self._biased(self.graph("MatMul", x, weight.T), bias)
        extras = () if bias is None else (ABSENT, bias)
        return self.graph("DynamicQuantizeMatMul", x, *_rounded(weight, self._levels), *extras)

    def by_token(self, x: Value, weight: Tensor, bias: Tensor | None = None) -> Value:
        """Each token is rounded on its own scale, for inputs in which a few dwarf the rest."""
        if self._levels is None:
            return self(x, weight, bias)
        graph, (matrix, steps) = self.graph, _rounded(weight, self._levels)
        lowest = graph("Neg", graph("ReduceMin", x, [-1]))
        peaks = graph("Max", graph("ReduceMax", x, [-1]), lowest, np.float32(_TINY))
        rounded = graph("QuantizeLinear", graph("Mul", x, graph("Reciprocal", peaks)), _STEP, _ZERO)
        product = graph("MatMulIntegerToFloat", rounded, matrix, _STEP, steps, _ZERO)
        return self._biased(graph("Mul", product, peaks), bias)

    def _biased(self, x: Value, bias: Tensor | None) -> Value:
        return x if bias is None else self.graph("Add", x, bias)


def _rounded(weight: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """[inputs, outputs] in int8, and what one step of each output's weights is worth."""
    steps = weight.abs().amax(1).clamp(min=_TINY) / levels
    return (weight / steps[:, None]).round_().to(torch.int8).T, steps


def _column_sizes(matrix: Tensor) -> Tensor:
    return matrix.norm(dim=0).clamp(min=_TINY) / len(matrix) ** 0.5  # type: ignore[no-any-return]
