"""`eval` and `train`."""

import json
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.api import Engine
from engine.cli import options


class Model(StrEnum):
    RETRIEVER = "retriever"
    READER = "reader"
    SYSTEM1 = "system1"
    COMPARER = "comparer"
    SYSTEM2 = "system2"
    SPLITTER = "splitter"
    CHAINS = "chains"
    CONFIDENCE = "confidence"
    PARSER = "parser"
    SCORER = "scorer"
    PLANNER = "planner"
    KNOWLEDGE = "knowledge"
    WORDNET = "wordnet"
    NELL = "nell"


@options.with_ablated_engines
def evaluate(
    make: Callable[..., Engine],
    gold: Annotated[Path, Argument(help="Labelled questions, as JSON Lines.")],
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Only the first N.")] = None,
    own_context: Annotated[
        bool, Option("--own-context", help="Give each question its own paragraphs.")
    ] = False,
    answers: Annotated[Path | None, Option(metavar="FILE", help="Save the answers too.")] = None,
    _as_json: Annotated[bool, Option("--json", help="The report is always JSON.")] = False,
) -> None:
    """Answer labelled questions, and print the scores."""
    from engine.evaluation.gold import read_gold
    from engine.evaluation.run import evaluate

    questions = read_gold(gold, limit, own_context=own_context)
    print(json.dumps(evaluate(make, questions, answers)))


def train(
    model: Annotated[Model, Argument(help="`system1` is the reader, and `scorer` the parser.")],
    data: Annotated[
        list[Path], Argument(metavar="DATA...", help="Labelled questions, or triples.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the weights and checkpoints go.")],
    epochs: Annotated[int | None, Option(min=1, metavar="N")] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="End after N steps.")] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Read N of each file.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31, metavar="N")] = 0,
    rate: Annotated[
        float | None,
        Option(min=0.001, max=10, metavar="X", help="A share of the learning rate from scratch."),
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from trained weights.")
    ] = False,
    calibrate: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Other questions to calibrate on."),
    ] = None,
    index: options.Index = None,
    endpoint: options.Endpoint = None,
    weights: options.Weights = None,
    device: options.Device = "cpu",
) -> None:
    """Train a network. Run the same command again to resume."""
    from engine.training.trainers import Request, train

    request = Request(
        data=data,
        calibrate=calibrate or (),
        out=out,
        limit=limit,
        index=index,
        endpoint=endpoint,
        weights=weights,
        device=device,
        from_scratch=from_scratch,
        epochs=epochs,
        steps=steps,
        seed=seed,
        rate=rate,
    )
    name = {Model.SYSTEM1: Model.READER, Model.SCORER: Model.PARSER}.get(model, model)
    saved = train(name, request)
    print(f"Saved {saved}. Use it with --weights {out}")
