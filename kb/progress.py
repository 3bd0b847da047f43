"""A progress bar on stderr that still shows in a log file, and stays away from quick jobs."""

import sys
import threading
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


class _Bar(tqdm):  # type: ignore[misc]
    """tqdm's own starts a thread, and its lock fixes how the whole program may start processes."""

    monitor_interval = 0
    _lock = threading.RLock()

    def __init__(self, items: Iterable[Any], task: str, **options: Any) -> None:
        seconds = 0.2 if sys.stderr.isatty() else 30
        super().__init__(items, task, mininterval=seconds, miniters=1, **options)


def tracked(items: Sequence[Item], task: str, done: int = 0) -> Iterable[Item]:
    """Goes through `items` from number `done` on."""
    bar: Iterable[Item] = _Bar(items[done:], task, total=len(items), initial=done)
    return bar


def counted(items: Iterable[Item], task: str, unit: str) -> Iterable[Item]:
    """For a stream of unknown length."""
    bar: Iterable[Item] = _Bar(items, task, unit=f" {unit}", unit_scale=True, delay=2)
    return bar
