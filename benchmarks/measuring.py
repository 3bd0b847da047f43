"""Time and peak memory of a process."""

import os
import subprocess
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def finish(process: subprocess.Popen) -> float:
    """Waits for it, and returns its peak memory in gigabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{process.args} failed")
    return usage.ru_maxrss * 1024 / 1e9


def cost(*command: object) -> Cost:
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    peak = finish(subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet))
    return Cost(time.perf_counter() - started, peak)
