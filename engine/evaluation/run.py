"""Asks an engine every question of a gold file."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from engine.api import Engine
from engine.evaluation.gold import Gold
from engine.evaluation.metrics import report
from kb.errors import InputError
from kb.progress import tracked


def evaluate(qa: Engine, golds: Sequence[Gold], keep: Path | None = None) -> dict[str, float]:
    results = []
    with open(keep or os.devnull, "w", encoding="utf-8") as kept:
        for gold in tracked(golds, "Answering"):
            try:
                results.append(qa.answer_many([gold.line])[0].to_dict())
            except InputError as error:
                raise InputError(f"question {gold.line['id']}: {error}") from error
            print(json.dumps(results[-1]), file=kept, flush=True)
    return report(golds, results)
