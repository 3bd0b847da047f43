"""A progress bar on stderr that still shows in a log file, and stays away from quick jobs."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def tracked(items: Sequence[Item], task: str, done: int = 0) -> Iterable[Item]:
    """Goes through `items` from number `done` on."""
    bar: Iterable[Item] = tqdm(items[done:], task, len(items), initial=done, mininterval=_seconds())
    return bar


def counted(items: Iterable[Item], task: str, unit: str) -> Iterable[Item]:
    """For a stream of unknown length."""
    bar: Iterable[Item] = tqdm(
        items, task, unit=f" {unit}", unit_scale=True, delay=2, mininterval=_seconds()
    )
    return bar


def _seconds() -> float:
    return 0.2 if sys.stderr.isatty() else 30
