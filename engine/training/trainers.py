"""Starts the training of a network by its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from engine.models.parser_models import ParserModels
from engine.models.text_models import TextModels
from engine.training.labelled import read_labelled
from engine.training.parser.gold import read_fact_questions
from engine.training.parser.run import train_parser
from engine.training.reader import train_reader
from engine.training.retriever import train_retriever
from engine.training.run import Run
from engine.training.system2 import train_system2
from kb.rdf.knowledge_base import KnowledgeBase

_TEXT_TRAINERS = {"retriever": train_retriever, "reader": train_reader, "system2": train_system2}


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `hopgraph train`."""

    data: Sequence[Path]
    calibrate: Sequence[Path]
    out: Path
    limit: int | None
    weights: Path | None
    device: str
    from_scratch: bool
    epochs: int | None
    steps: int | None
    seed: int

    def run(self, read: Callable[..., Any], models: Any) -> Run[Any, Any]:
        items, spare = (list(read(paths, self.limit)) for paths in (self.data, self.calibrate))
        self.out.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(self.seed)
        return Run(
            items, self.out, models, self.from_scratch, self.epochs, self.steps, self.seed, spare
        )


def train(name: str, request: Request, facts: Callable[[], KnowledgeBase]) -> Path:
    """Returns the file that holds the new weights."""
    weights = request.weights
    if name == "parser":
        train_parser(
            request.run(read_fact_questions, ParserModels(weights, request.device)), facts()
        )
    else:
        # System 2 must learn from the retriever and the reader that it will be used with.
        if name == "system2" and not weights and any(request.out.glob("re*.safetensors")):
            weights = request.out
        _TEXT_TRAINERS[name](request.run(read_labelled, TextModels(weights, request.device)))
    return request.out / f"{name}.safetensors"
