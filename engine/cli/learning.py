"""`eval` and `train`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.api import Engine
from engine.cli import options
from engine.parts import Part


class Model(StrEnum):
    RETRIEVER = "retriever"
    READER = "reader"
    SYSTEM1 = "system1"
    SYSTEM2 = "system2"


def evaluate(
    gold: Annotated[Path, Argument(help="Labelled questions, in HotpotQA's or SQuAD's shape.")],
    without: Annotated[list[Part] | None, Option(help="Switch a part off. Repeatable.")] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Only the first N.")] = None,
    own_context: Annotated[
        bool, Option("--own-context", help="Give each question its own paragraphs.")
    ] = False,
    answers: Annotated[Path | None, Option(metavar="FILE", help="Save the answers too.")] = None,
    index: options.Index = None,
    context: options.ContextFile = None,
    min_confidence: options.MinConfidence = None,
    weights: options.Weights = None,
    device: options.Device = "cpu",
    _as_json: Annotated[bool, Option("--json", help="The report is always JSON.")] = False,
) -> None:
    """Answer labelled questions, and print the scores."""
    from engine.evaluation.gold import read_gold
    from engine.evaluation.run import evaluate

    questions = read_gold(gold, limit, own_context=own_context)
    with Engine(
        index, context=context, min_confidence=min_confidence, weights=weights, device=device
    ) as qa:
        qa._without = frozenset(without or ())
        print(json.dumps(evaluate(qa, questions, answers)))


def train(
    model: Annotated[Model, Argument(help="`reader` and `system1` are one network.")],
    data: Annotated[list[Path], Argument(metavar="DATA...", help="Labelled questions.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the weights and checkpoints go.")],
    epochs: Annotated[int | None, Option(min=1, metavar="N")] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="End after N steps.")] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Read N of each file.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31, metavar="N")] = 0,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from trained weights.")
    ] = False,
    calibrate: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="For system2: other questions to calibrate on."),
    ] = None,
    weights: options.Weights = None,
    device: options.Device = "cpu",
) -> None:
    """Train a network. Run the same command again to resume."""
    from engine.training.labelled import read_labelled

    items, spare = (list(read_labelled(paths, limit)) for paths in (data, calibrate or ()))
    from engine.models.text_models import TextModels
    from engine.training.run import Run
    from engine.training.trainers import train

    # System 2 must learn from the retriever and the reader that it will be used with.
    has_partners = model == Model.SYSTEM2 and any(out.glob("*.safetensors"))
    models = TextModels(weights or (out if has_partners else None), device)
    run = Run(items, out, models, from_scratch, epochs, steps, seed, spare)
    print(f"Saved {train(model, run)}. Use it with --weights {out}")
