"""A progress bar on stderr that still shows in a log file."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def tracked(items: Sequence[Item], task: str, done: int = 0) -> Iterable[Item]:
    """Goes through `items` from number `done` on."""
    seconds = 0.2 if sys.stderr.isatty() else 30
    bar: Iterable[Item] = tqdm(items[done:], task, len(items), initial=done, mininterval=seconds)
    return bar
