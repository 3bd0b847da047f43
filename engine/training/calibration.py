"""Fits the few numbers that turn a score into a probability."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import Parameter
from torch.nn.functional import binary_cross_entropy

_INERTIA = 2.0  # so that a few examples change little


def fit_calibration(numbers: Parameter, confidences: Callable[[], Tensor], right: Tensor) -> None:
    optimiser = torch.optim.LBFGS([numbers], line_search_fn="strong_wolfe")
    before = numbers.detach().clone()

    def closure() -> Tensor:
        optimiser.zero_grad()
        loss = binary_cross_entropy(confidences(), right, reduction="sum")
        loss = (loss + _INERTIA * (numbers - before).square().sum()) / len(right)
        loss.backward()
        return loss

    optimiser.step(closure)
