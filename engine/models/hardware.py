"""Where the networks run, and at what precision."""

import logging
import os
from typing import NamedTuple

import torch

from kb.errors import InputError, gist
from nn import cpu

_log = logging.getLogger("hopgraph")

# oneDNN keeps a kernel for each shape, and every prompt has a new one. Its usual 1,024 take 0.6 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "128")  # torch's own cache of the same kernels


class Precision(NamedTuple):
    floats: torch.dtype
    int8: bool = False  # for the large encoder's matrix products

    @property
    def is_small_int8(self) -> bool:
        """The small encoders and the decoder gain from eight bits only without bfloat16."""
        return self.int8 and self.floats == torch.float32


def choose_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"cannot use the device {name!r}: {gist(error)}") from error


def choose_precision(device: torch.device) -> Precision:
    """bfloat16 is three times as fast where the CPU has it, and far slower where it has not."""
    if device.type != "cpu":
        return Precision(torch.float32)
    known = {
        "fp32": Precision(torch.float32),
        "bf16": Precision(torch.bfloat16),
        "int8": Precision(torch.bfloat16 if cpu.has_bfloat16() else torch.float32, int8=True),
        "int8-fp32": Precision(torch.float32, int8=True),
    }
    asked = os.environ.get("HOPGRAPH_PRECISION")
    name = asked or ("int8" if cpu.has_avx2() else "fp32")
    if name not in known:
        raise InputError(f"$HOPGRAPH_PRECISION must be one of {', '.join(known)}, not {name!r}")
    if known[name].int8 and not cpu.has_int8_products():
        if asked:
            _log.warning("This build of torch has no eight-bit products, so using floats.")
        return Precision(known[name].floats)
    return known[name]
