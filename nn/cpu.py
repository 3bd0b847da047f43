"""What the CPU can do. All of hopgraph's calls to private parts of torch are here.

Any release of torch may drop them, so one that is absent counts as a thing the CPU cannot do.
"""

import torch
from torch import Tensor

_TYPICAL_TOKENS = 256


def has_avx2() -> bool:
    return _reports("_is_avx2_supported")


def has_bfloat16() -> bool:
    return _uses_avx512() and _reports("_is_avx512_bf16_supported")


def has_vnni() -> bool:
    return _uses_avx512() and _reports("_is_vnni_supported")


def has_int8_products() -> bool:
    """Tries one, since an operator that is still there may have come to take other arguments."""
    try:
        matrix = Int8Matrix(torch.full([4, 4], 2, dtype=torch.int8), torch.ones(4))
        product = matrix.times(torch.full([1, 4], 4, dtype=torch.uint8), 0.5, 1, torch.float32)
    except (AttributeError, RuntimeError, TypeError):
        return False
    return product.tolist() == [[12.0] * 4]


class Int8Matrix:
    def __init__(self, rounded: Tensor, steps: Tensor) -> None:
        """[outputs, inputs] in int8, and what one step of each row is worth."""
        self._packed = torch.ops.onednn.qlinear_prepack(
            rounded, [_TYPICAL_TOKENS, rounded.shape[1]]
        )
        self._steps, self._zeros = steps, torch.zeros(len(steps), dtype=torch.long)

    def times(self, rounded: Tensor, step: float, zero: int, dtype: torch.dtype) -> Tensor:
        """[tokens, inputs] in uint8, which stand for (rounded - zero) * step, to floats."""
        no_extras = (None, 1.0, 0, dtype, "none", list[float](), "")  # bias, activation
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, step, zero, self._packed, self._steps, self._zeros, *no_extras
        )
        return product


def _uses_avx512() -> bool:
    """False also where the CPU has it, but `$ATEN_CPU_CAPABILITY` holds torch to less."""
    return torch.backends.cpu.get_cpu_capability() == "AVX512"


def _reports(check: str) -> bool:
    return bool(getattr(torch.cpu, check, lambda: False)())
