"""Uses networks without changing the settings or the random numbers of the program around."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, TypeVar

import torch

from engine import turns

Network = TypeVar("Network")
_spared: dict[int, int] = {}  # what to restore, for each thread that is within `sparing_cores`


@contextmanager
def loading() -> Iterator[None]:
    """A layer draws its first weights at random, even if they are then replaced."""
    with turns.unyielding(), torch.random.fork_rng(devices=[]):
        yield


def loaded_once(load: Callable[[Any], Network]) -> cached_property[Network]:
    return cached_property(loading()(load))


def host_threads() -> int:
    """How many torch has, outside `sparing_cores`."""
    return max(_spared.copy().values(), default=torch.get_num_threads())


@contextmanager
def sparing_cores(is_wanted: bool) -> Iterator[None]:
    """Holds torch to one thread. Its idle ones would spin on cores that a converted model needs."""
    with ExitStack() as restoring:
        if is_wanted and (thread := threading.get_ident()) not in _spared:
            _spared[thread] = host_threads()
            restoring.callback(_spared.pop, thread)
            restoring.callback(torch.set_num_threads, _spared[thread])
            torch.set_num_threads(1)
        yield


@contextmanager
def quiet_loading() -> Iterator[None]:
    """transformers would draw a bar, and warn of each head that goes unused."""
    from huggingface_hub.utils.tqdm import are_progress_bars_disabled, disable_progress_bars
    from transformers.utils import logging

    with ExitStack() as restoring, loading():
        restoring.callback(logging.set_verbosity, logging.get_logger().level)
        logging.set_verbosity_error()
        if logging.is_progress_bar_enabled():
            if are_progress_bars_disabled():  # transformers switches the hub's along with its own
                restoring.callback(disable_progress_bars)
            restoring.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        yield
