"""Where the networks run, and at what precision."""

import os
from typing import NamedTuple

import torch

from kb.errors import InputError, gist

# oneDNN keeps a kernel for each shape, and every prompt has a new one. Its usual 1,024 take 0.6 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "128")  # torch's own cache of the same kernels

_PRECISIONS = ("fp32", "bf16", "int8", "int8-fp32")


class Hardware(NamedTuple):
    device: torch.device
    floats: torch.dtype  # for training, and for base models that are not converted
    int8: bool = False  # the base models are converted


def choose_hardware(device_name: str) -> Hardware:
    if (device := _device(device_name)).type != "cpu":
        return Hardware(device, torch.float32)
    if (name := os.environ.get("HOPGRAPH_PRECISION") or "int8") not in _PRECISIONS:
        known = ", ".join(_PRECISIONS)
        raise InputError(f"$HOPGRAPH_PRECISION must be one of {known}, not {name!r}")
    is_short = name == "bf16" or (name == "int8" and _has_bfloat16())
    return Hardware(device, torch.bfloat16 if is_short else torch.float32, name.startswith("int8"))


def _device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"cannot use the device {name!r}: {gist(error)}") from error


def _has_bfloat16() -> bool:
    """It is three times as fast where the CPU has it, and far slower where it has not."""
    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        return False
    can_tell = hasattr(torch.cpu, "get_capabilities")  # an older torch cannot
    return can_tell and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
