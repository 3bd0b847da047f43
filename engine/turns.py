"""Lets several questions be under way at once, while only one at a time runs Python.

Every engine of a process shares the models and their caches. A question keeps its turn except
while a converted model runs, so no other code needs a lock.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST = 4  # Python is about a quarter of a question's time, so a fifth question would only wait
_allowed = os.environ.get("OMP_NUM_THREADS", "")
AT_ONCE = max(min(_MOST, os.cpu_count() or 1, int(_allowed) if _allowed.isdigit() else _MOST), 1)

_gate, _places, _turn = threading.Lock(), threading.Semaphore(AT_ONCE), threading.Lock()
_under_way: set[int] = set()  # the threads that have a place
_yielding: set[int] = set()  # those of them that let others go meanwhile


@contextmanager
def shared() -> Iterator[None]:
    """For a question."""
    with _admitted(1), _turn, _marked(_under_way), _marked(_yielding):
        yield


@contextmanager
def alone() -> Iterator[None]:
    """For whatever closes stores that a question may be reading."""
    with _admitted(AT_ONCE), _turn, _marked(_under_way):
        yield


@contextmanager
def aside() -> Iterator[None]:
    """Gives the turn to another question meanwhile."""
    with ExitStack() as afterwards:
        if threading.get_ident() in _yielding:
            _turn.release()
            afterwards.callback(_turn.acquire)
        yield


@contextmanager
def unyielding() -> Iterator[None]:
    """Keeps the turn throughout, so that nobody meets a thing that is half made."""
    with ExitStack() as afterwards:
        if (thread := threading.get_ident()) in _yielding:
            _yielding.remove(thread)
            afterwards.callback(_yielding.add, thread)
        yield


def overlapped(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterable[Result]:
    """`map`, with as many under way as may be. The first failure in their order ends it."""
    if min(AT_ONCE, len(items)) < 2:
        return map(work, items)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(work, items))


def is_crowded() -> bool:
    """Whether other questions have a claim to the cores."""
    return len(_under_way) > 1


@contextmanager
def _admitted(places: int) -> Iterator[None]:
    with ExitStack() as held:
        with _gate:
            for _ in range(places):
                held.enter_context(_places)
        yield


@contextmanager
def _marked(threads: set[int]) -> Iterator[None]:
    threads.add(threading.get_ident())
    try:
        yield
    finally:
        threads.remove(threading.get_ident())
