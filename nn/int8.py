"""Eight-bit matrix products, for CPUs that have no fast bfloat16."""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import Linear, Module


class Int8Linear(Module):
    """A `Linear` whose inputs are evened out first, since T5's have huge outliers.

    Large channels are moved into the weights (SmoothQuant, Xiao et al. 2023), and each token is
    scaled on its own.
    """

    weight = None  # T5 asks for it, to learn which type to cast the input to

    def __init__(self, layer: Linear, sample: Tensor) -> None:
        super().__init__()
        sizes = sample.flatten(0, -2).square().mean(0).sqrt()
        moved = (sizes.clamp(min=sizes.median() / 3) / layer.weight.square().mean(0).sqrt()).sqrt()
        weight = layer.weight * moved
        steps = weight.abs().amax(1).double() / 127
        with warnings.catch_warnings(action="ignore"):  # torch plans to move these elsewhere
            rounded = torch.quantize_per_channel(weight, steps, steps.long() * 0, 0, torch.qint8)
            self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._smoothing = 1 / moved

    def forward(self, x: Tensor) -> Tensor:
        x = x * self._smoothing
        peaks = x.abs().amax(-1, keepdim=True).clamp_(min=1e-6)
        product: Tensor = torch.ops.quantized.linear_dynamic(x.div_(peaks), self._packed, True)
        return product.mul_(peaks)


@torch.no_grad()
def quantise(network: Module, run_sample: Callable[[], object]) -> None:
    """Replaces each `Linear` without a bias. `run_sample` shows them a typical input."""
    layers = {
        name: layer
        for name, layer in network.named_modules()
        if isinstance(layer, Linear) and layer.bias is None
    }
    inputs: dict[Module, Tensor] = {}
    for layer in layers.values():
        layer.register_forward_pre_hook(lambda module, args: inputs.update({module: args[0]}))
    run_sample()
    for name, layer in layers.items():
        network.set_submodule(name, Int8Linear(layer, inputs[layer]))
