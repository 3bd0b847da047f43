"""Trains and calibrates a scorer of semantic graphs."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.utils import subgraph

from engine.facts.score.ranking import choices
from engine.training.calibration import fit_calibration
from engine.training.loop import Schedule, fit, fit_averaged, shuffled_batches
from engine.training.parser.searches import Searched
from nn.graph_scorer import GraphScorer

_BATCH, _RUNS = 12, 3
_LIKELY, _SAMPLED = 14, 18  # wrong graphs for each question: the best by prior, and others
_RIGHT = 0.25  # an F1 from which a graph is worth learning from


def train_scorer(
    scorer: GraphScorer, searches: Sequence[Searched], schedule: Schedule, checkpoint: Path
) -> None:
    batches = shuffled_batches(searches, _BATCH, schedule.seed)
    fit(scorer, batches, lambda batch: _loss(scorer, batch), schedule, checkpoint)


def lean_to_the_typical(
    scorer: GraphScorer, searches: Sequence[Searched], schedule: Schedule, folder: Path
) -> None:
    """Made-up questions teach the shapes, but not how often each is meant."""
    typical = [search for search in searches if search["is_typical"]]
    others = [search for search in searches if not search["is_typical"]]

    def batches(seed: int) -> list[list[Searched]]:
        return shuffled_batches(typical * _RUNS + others[seed % _RUNS :: _RUNS], _BATCH, seed)

    if typical:
        checkpoints = [folder / f"{scorer.mixing}-{run + 1}.safetensors" for run in range(_RUNS)]
        fit_averaged(scorer, batches, lambda batch: _loss(scorer, batch), schedule, checkpoints)


def calibrate(scorer: GraphScorer, searches: Sequence[Searched]) -> None:
    with torch.no_grad():
        best = [choices(scorer(graphs_of([search])), search["outcomes"])[0] for search in searches]
    right = torch.stack(
        [s["fit"][choice.graph] >= 0.5 for s, choice in zip(searches, best, strict=True)]
    )
    shares, any_graph = (torch.stack(column) for column in list(zip(*best, strict=True))[1:])
    fit_calibration(scorer.calibration, lambda: scorer.confidence(shares, any_graph), right.float())


def graphs_of(searches: Sequence[Searched], kept: Sequence[Tensor] | None = None) -> Data:
    """One batch of all their graphs, or of those that each mask keeps."""
    columns: list[tuple[Tensor, ...]] = []
    nodes = graphs = 0
    for number, search in enumerate(searches):
        keep = kept[number] if kept else torch.ones_like(search["fit"], dtype=torch.bool)
        own = keep[search["batch"]]
        edges, _ = subgraph(own, search["edge_index"], relabel_nodes=True)
        owners = (keep.cumsum(0) - 1)[search["batch"][own]]
        question = search["question"].expand(int(keep.sum()), -1)
        meaning = search["labels"].float()[search["rows"][own]]
        columns.append(
            (
                search["x"][own].float(),
                meaning,
                question,
                search["prior"][keep],
                owners + graphs,
                edges.T + nodes,
            )
        )
        nodes, graphs = nodes + int(own.sum()), graphs + int(keep.sum())
    x, meaning, question, prior, batch, edges = map(torch.cat, zip(*columns, strict=True))
    return Data(
        x=x, meaning=meaning, question=question, prior=prior, batch=batch, edge_index=edges.T
    )


def _loss(scorer: GraphScorer, searches: Sequence[Searched]) -> Tensor:
    """The likelihood of the right graphs, each by its worth; where none is, that of "no graph"."""
    kept = [_sample(search) for search in searches]
    parts = scorer(graphs_of(searches, kept)).split([int(keep.sum()) for keep in kept])
    losses = []
    for search, keep, logits in zip(searches, kept, parts, strict=True):
        fit = search["fit"][keep]
        worth = fit.clamp(min=0) ** 2 * search["faithful"][keep] * (fit >= _RIGHT)
        odds = torch.cat([logits, torch.zeros(1)]).log_softmax(0)
        if worth.max() > 0.05:
            losses.append(-(odds[:-1] + (worth / worth.max() + 1e-9).log()).logsumexp(0))
        else:
            losses.append(-odds[-1] / 2)
    return torch.stack(losses).mean()


def _sample(search: Searched) -> Tensor:
    fit = search["fit"]
    keep = (torch.rand(len(fit)) < _SAMPLED / len(fit)) | (fit >= _RIGHT)
    keep[:_LIKELY] = True
    keep &= fit >= 0
    keep[0] |= not keep.any()
    return keep
