"""Asks an engine every question of a gold file."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.api import Engine
from engine.evaluation.gold import Gold
from engine.evaluation.metrics import report
from engine.evaluation.own_sources import indexed
from kb.errors import InputError
from kb.progress import tracked


def evaluate(
    make: Callable[..., Engine], golds: Sequence[Gold], keep: Path | None = None
) -> dict[str, float]:
    """A question's own `source` is asked only where `make` gives an engine with none."""
    results = []
    with ExitStack() as stack:
        kept = stack.enter_context(open(keep or os.devnull, "w", encoding="utf-8"))
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="hopgraph-")))
        make = partial(make, use_corrections=False)  # or their labels would always be met
        given = stack.enter_context(make())
        own = cache(lambda source: stack.enter_context(make(index=indexed(source, scratch))))
        for gold in tracked(golds, "Answering"):
            try:
                qa = own(gold.source) if gold.source and given.is_demo else given
                results.append(qa.answer_many([gold.line])[0].to_dict())
            except InputError as error:
                raise InputError(f"question {gold.line['id']}: {error}") from error
            print(json.dumps(results[-1]), file=kept, flush=True)
    return report(golds, results)
