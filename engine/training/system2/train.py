"""Trains and calibrates System 2 on the graphs that the real search grows."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from engine.text.explore.features import best_visit
from engine.text.route import TextRoute
from engine.training.calibration import fit_calibration
from engine.training.labelled import Labelled
from engine.training.loop import fit_averaged, shuffled_batches
from engine.training.run import TextRun
from engine.training.system2.graphs import grown_graphs, judging_loss, labelled
from engine.training.system2.situations import Situation
from kb.errors import InputError
from nn.system2 import NODE_FEATURES, System2

_BATCH = 32


def train_system2(run: TextRun) -> None:
    graphs, spare = (labelled_graphs(run, items) for items in (run.items, run.calibration))
    if not graphs:
        raise InputError(
            "System 2 needs questions with a `source`, or a `context` with their passages"
        )
    fit_system2(run, graphs, spare)


def fit_system2(run: TextRun, graphs: list[Data], spare: list[Data]) -> None:
    network = run.models.trainable_system2(run.from_scratch)

    def batches(seed: int) -> list[Batch]:
        return [Batch.from_data_list(group) for group in shuffled_batches(graphs, _BATCH, seed)]

    schedule = run.main_schedule(epochs=14, rate=4e-3, decay=0.3)
    loss = partial(judging_loss, network)
    fit_averaged(network, batches, loss, schedule, run.checkpoints("system2", 3))
    if spare:
        calibrate(network, spare)
    run.models.save(network, "system2", run.out)


def labelled_graphs(run: TextRun, items: Sequence[Labelled]) -> list[Data]:
    return grown_graphs(run, items, _grow, run.models.fingerprint(), *NODE_FEATURES.names)


def calibrate(network: System2, graphs: list[Data]) -> None:
    """Fits the scale and shift under which each graph's best answer is as sure as it is right."""
    with torch.no_grad():
        judged = [(graph, network(graph)) for graph in graphs if graph.is_answer.any()]
    chosen = [
        (g, own, own.choice.masked_fill(~g.is_answer, -torch.inf).argmax()) for g, own in judged
    ]
    logits = torch.stack([own.right[node] for _, own, node in chosen])
    right = torch.stack([graph.right[node] for graph, _, node in chosen])
    fit_calibration(network.calibration, lambda: network.confidence(logits), right)


def _grow(route: TextRoute, situation: Situation) -> dict[str, Tensor]:
    found = route.explore(situation.source, situation.item.question)
    if not found.visits:
        return {}
    return labelled(found.graph, lambda n: best_visit(found.visits, n).answers[n], situation)
