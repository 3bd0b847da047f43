"""Loads networks without changing the settings or the random numbers of the program around."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, TypeVar

import torch
from huggingface_hub.utils.tqdm import are_progress_bars_disabled, disable_progress_bars
from transformers.utils import logging

Network = TypeVar("Network")


def loaded_once(load: Callable[[Any], Network]) -> cached_property[Network]:
    """A layer draws its first weights at random, even if they are then replaced."""
    return cached_property(torch.random.fork_rng(devices=[])(load))


@contextmanager
def quiet_loading() -> Iterator[None]:
    """transformers would draw a bar, and warn of each head that goes unused."""
    with ExitStack() as restoring, torch.random.fork_rng(devices=[]):
        restoring.callback(logging.set_verbosity, logging.get_logger().level)
        logging.set_verbosity_error()
        if logging.is_progress_bar_enabled():
            if are_progress_bars_disabled():  # transformers switches the hub's along with its own
                restoring.callback(disable_progress_bars)
            restoring.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        yield
