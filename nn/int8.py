"""Eight-bit matrix products, which CPUs do one and a half to four times as fast as floats."""

import torch
from torch import Tensor
from torch.nn import Linear, Module

from nn.cpu import Int8Matrix, has_vnni

_MOST = 127
_TINY = 1e-6


class Int8Linear(Module):
    """A `Linear` whose inputs are evened out first, since T5's have huge outliers.

    Large channels are moved into the weights (SmoothQuant, Xiao et al. 2023), and each token is
    scaled on its own.
    """

    def __init__(self, layer: Linear, sample: Tensor) -> None:
        """`sample` is a typical [..., features] input."""
        super().__init__()
        weight, sizes = layer.weight.float(), _column_sizes(sample.flatten(0, -2).float())
        self._bias = layer.bias
        moved = (sizes.clamp(min=sizes.median() / 3) / _column_sizes(weight)).sqrt()
        self._smoothing = (1 / moved).to(sample.dtype)
        weight = weight / self._smoothing
        steps = _peaks(weight)[:, 0] / _MOST
        self._matrix = Int8Matrix(weight.div_(steps[:, None]).round_().to(torch.int8), steps)
        # Without VNNI, products are summed in sixteen bits, which eight-bit inputs overflow.
        self._levels = _MOST if has_vnni() else _MOST // 2

    def forward(self, x: Tensor) -> Tensor:
        smooth = (x * self._smoothing).flatten(0, -2).float()
        peaks, zero = _peaks(smooth), self._levels + 1
        rounded = smooth.mul_(self._levels / peaks).add_(zero + 0.5).to(torch.uint8)
        product = self._matrix.times(rounded, 1 / self._levels, zero, x.dtype)
        if self._bias is None:
            product.mul_(peaks.to(x.dtype))
        else:
            torch.addcmul(self._bias, product, peaks.to(x.dtype), out=product)
        return product.view(*x.shape[:-1], -1)


@torch.no_grad()
def quantise(network: Module, *sample: object, but: str | tuple[str, ...] = ()) -> Tensor:
    """Replaces each `Linear`, `but` those so named. Takes a typical input; returns its output."""
    named = ((name, at) for name, at in network.named_modules() if not name.startswith(but))
    layers = {name: layer for name, layer in named if isinstance(layer, Linear)}
    inputs: dict[Module, Tensor] = {}
    for layer in layers.values():
        layer.register_forward_pre_hook(lambda module, args: inputs.update({module: args[0]}))
    output: Tensor = network(*sample)
    for name, layer in layers.items():
        network.set_submodule(name, Int8Linear(layer, inputs[layer]))
    return output


def _column_sizes(matrix: Tensor) -> Tensor:
    return matrix.square().mean(0).sqrt()


def _peaks(matrix: Tensor) -> Tensor:
    """[rows, 1]: the largest magnitude in each."""
    return matrix.amax(1, keepdim=True).maximum(-matrix.amin(1, keepdim=True)).clamp_(min=_TINY)
