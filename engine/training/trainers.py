"""Starts the training of a network by its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from engine.models.embedding import embed
from engine.models.parser_models import ParserModels
from engine.models.text_models import TextModels
from engine.models.weights import NETWORKS
from engine.sources import Sources
from engine.training.chains.train import train_chains
from engine.training.concepts.train import read_triples, train_nell, train_wordnet
from engine.training.confidence.train import cached_router, read_questions, train_confidence
from engine.training.knowledge.train import train_knowledge
from engine.training.labelled import read_labelled
from engine.training.parser.gold import read_fact_questions
from engine.training.parser.train import train_parser
from engine.training.planner.questions import read_table_questions
from engine.training.planner.train import train_planner
from engine.training.reader.comparer import train_comparer
from engine.training.reader.train import train_reader
from engine.training.retriever.train import train_retriever
from engine.training.run import Run
from engine.training.splitter.marks import read_marked
from engine.training.splitter.train import train_splitter
from engine.training.system2.train import train_system2
from kb.concepts.nell import read_nell

_TEXT_TRAINERS: dict[str, tuple[Callable[..., Any], Callable[[Any], None]]] = {
    "retriever": (read_labelled, train_retriever),
    "reader": (read_labelled, train_reader),
    "comparer": (read_labelled, train_comparer),
    "system2": (read_labelled, train_system2),
    "splitter": (read_marked, train_splitter),
    "chains": (read_labelled, train_chains),
    "knowledge": (read_labelled, train_knowledge),
    "wordnet": (read_triples, train_wordnet),
    "nell": (lambda paths, _limit: [read_nell(paths)], train_nell),
}
# These build on other networks, and must learn from those that they will be used with.
_DEPENDENT = ("system2", "chains", "confidence", "knowledge", "nell")


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `hopgraph train`."""

    data: Sequence[Path]
    calibrate: Sequence[Path]
    out: Path
    limit: int | None
    index: str | None
    endpoint: str | None
    weights: Path | None
    device: str
    from_scratch: bool
    epochs: int | None
    steps: int | None
    seed: int
    rate: float | None

    def run(self, read: Callable[..., Any], models: Any) -> Run[Any, Any]:
        items, spare = (list(read(paths, self.limit)) for paths in (self.data, self.calibrate))
        self.out.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(self.seed)
        length = self.epochs, self.steps
        return Run(items, self.out, models, self.from_scratch, *length, self.seed, spare, self.rate)


def train(name: str, request: Request) -> Path:
    """Returns the file that holds the new weights."""
    weights = request.weights
    beside = (request.out / f"{other}.safetensors" for other in NETWORKS if other != name)
    if name in _DEPENDENT and not weights and any(map(Path.exists, beside)):
        weights = request.out
    sources = partial(Sources, request.index, endpoint=request.endpoint, embed=embed)
    if name == "parser":
        run = request.run(read_fact_questions, ParserModels(weights, request.device))
        train_parser(run, sources().facts())
    elif name == "planner":
        run = request.run(read_table_questions, TextModels(weights, request.device))
        train_planner(run, ParserModels(weights, request.device).meanings)
    elif name == "confidence":
        run = request.run(read_questions, TextModels(weights, request.device))
        train_confidence(run, cached_router(run, weights, request.device), sources())
    else:
        read, trainer = _TEXT_TRAINERS[name]
        trainer(request.run(read, TextModels(weights, request.device)))
    return request.out / f"{'reader' if name == 'comparer' else name}.safetensors"
