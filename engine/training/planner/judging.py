"""The graphs that a proposer finds for a labelled question, each marked right or wrong."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from engine.facts.compute import Computed, compute, with_things
from engine.facts.link.situation import Eyes
from engine.facts.score.ranking import batch_of
from engine.facts.table_route import read
from engine.training.encoding_cache import digest_of, save_whole
from engine.training.parser.searches import Searched, stored_graphs
from engine.training.planner.lessons import right_plans
from engine.training.planner.questions import TableQuestion, tables_of
from graphs.semantic.plans import graph_of
from kb.progress import tracked
from nn.graph_scorer import COMPUTED_FEATURES
from nn.proposer import Proposer

_RIGHT = 0.9  # an F1


def judged(
    items: Sequence[TableQuestion], eyes: Eyes, proposer: Proposer, folder: Path
) -> list[Searched]:
    """Each is kept on disk, so that a stopped run does not repeat it."""
    folder.mkdir(parents=True, exist_ok=True)
    found = []
    for item in tracked(sorted(items, key=lambda item: item.source), "Planning") if items else ():
        path = folder / f"{digest_of(repr(item), *COMPUTED_FEATURES.names)}.safetensors"
        if not path.exists():
            save_whole(_judged(item, eyes, proposer), path)
        found.append(load_file(path))
    return list(filter(None, found))


def _judged(item: TableQuestion, eyes: Eyes, proposer: Proposer) -> Searched:
    tables = tables_of(item.source)
    readings = read(item.question, tables, eyes, proposer)
    results = [tried.computed for tried in readings.tried]
    if item.answers is not None:
        right = [item.fit(computed, tables) >= _RIGHT for computed in results]
    elif stated := _stated(item, eyes):
        right = [set(computed.lines) == set(stated.lines) for computed in results]
    else:
        return {}
    labels = {"fit": torch.tensor(right).float(), "faithful": torch.ones(len(right))}
    batch = batch_of(readings.graphs, readings.question) if right else None
    return stored_graphs(batch, readings.outcomes()) | labels if batch else {}


def _stated(item: TableQuestion, eyes: Eyes) -> Computed | None:
    """What its SQL gives, if a plan can say that."""
    view, plans = right_plans(item, eyes)
    graph = with_things(graph_of(plans[0][-1].plan, view.keys)) if plans else None
    return compute(graph, tables_of(item.source).facts) if graph else None
