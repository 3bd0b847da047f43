"""Starts the training of a network by its name."""

from pathlib import Path

import torch

from engine.training.reader import train_reader
from engine.training.retriever import train_retriever
from engine.training.run import Run
from engine.training.system2 import train_system2

_TRAINERS = {"retriever": train_retriever, "reader": train_reader, "system2": train_system2}


def train(model: str, run: Run) -> Path:
    """Returns the file that holds the new weights."""
    name = "reader" if model == "system1" else model
    run.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(run.seed)
    _TRAINERS[name](run)
    return run.out / f"{name}.safetensors"
