"""Eight-bit matrix products, which most CPUs do about twice as fast as their best floats."""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import Linear, Module

Product = Callable[[Tensor], Tensor]  # of an input whose values lie between -1 and 1


class Int8Linear(Module):
    """A `Linear` whose inputs are evened out first, since T5's have huge outliers.

    Large channels are moved into the weights (SmoothQuant, Xiao et al. 2023), and each token is
    scaled on its own.
    """

    weight = None  # T5 asks for it, to learn which type to cast the input to

    def __init__(self, layer: Linear, sample: Tensor) -> None:
        super().__init__()
        weight, sizes = layer.weight.float(), sample.float().flatten(0, -2).square().mean(0).sqrt()
        moved = (sizes.clamp(min=sizes.median() / 3) / weight.square().mean(0).sqrt()).sqrt()
        self._smoothing = (1 / moved).to(sample.dtype)
        weight = weight / self._smoothing
        kernel = _onednn if sample.dtype == torch.bfloat16 else _fbgemm
        self._product = kernel(weight, weight.abs().amax(1) / 127)

    def forward(self, x: Tensor) -> Tensor:
        x = x * self._smoothing
        peaks = x.abs().amax(-1, keepdim=True).clamp_(min=1e-6)
        return self._product(x.float().div_(peaks.float())).mul_(peaks)


def _onednn(weight: Tensor, steps: Tensor) -> Product:
    """Uses all eight bits, which only CPUs new enough for bfloat16 can do without overflow."""
    rounded, zeros = (weight / steps[:, None]).round().to(torch.int8), steps.long() * 0
    packed = torch.ops.onednn.qlinear_prepack(rounded, [256, weight.shape[1]])
    no_extras = (None, 1.0, 0, torch.bfloat16, "none", list[float](), "")  # bias, activation
    return lambda x: torch.ops.onednn.qlinear_pointwise(
        x.mul_(127).add_(128.5).to(torch.uint8), 1 / 127, 128, packed, steps, zeros, *no_extras
    )


def _fbgemm(weight: Tensor, steps: Tensor) -> Product:
    with warnings.catch_warnings(action="ignore"):  # torch plans to move these elsewhere
        zeros = steps.long() * 0
        rounded = torch.quantize_per_channel(weight, steps.double(), zeros, 0, torch.qint8)
        packed = torch.ops.quantized.linear_prepack(rounded, None)
    return lambda x: torch.ops.quantized.linear_dynamic(x, packed, True)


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
