"""Trains and calibrates System 2 on the graphs that the real search grows."""

from collections.abc import Sequence
from functools import partial

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch_geometric.data import Batch, Data
from torch_geometric.utils import scatter, softmax

from engine.evaluation.serving import best_f1, is_served
from engine.text.explore.features import best_visit
from engine.text.reading import AnswerCandidate
from engine.text.route import Exploration, TextRoute
from engine.training.calibration import fit_calibration
from engine.training.encoding_cache import EncodingCache, digest_of, save_whole
from engine.training.gold_options import kind_of
from engine.training.labelled import Labelled
from engine.training.loop import fit_averaged, shuffled_batches
from engine.training.pools import Pools
from engine.training.run import TextRun
from engine.training.system2.situations import Situation, situations
from kb.errors import InputError
from kb.progress import tracked
from nn.system2 import NODE_FEATURES, System2
from nn.tokens import Kind

_BATCH = 32
_OTHER_FORM = 0.45  # what an answer is worth that serves, but is a quote where a span was wanted
_INPUTS = ("x", "vector", "prior", "edge_index")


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
    fit_averaged(network, batches, partial(_loss, network), schedule, run.checkpoints("system2", 3))
    if spare:
        calibrate(network, spare)
    run.models.save(network, "system2", run.out)


def labelled_graphs(run: TextRun, items: Sequence[Labelled]) -> list[Data]:
    """Each graph is kept on disk, so that a stopped run does not search again."""
    usable = [item for item in items if (item.gold or item.source) and not item.loose]
    cache = EncodingCache(run.scratch("encodings"), run.models.encoder)
    route, graphs = TextRoute(run.models, encode=cache), []
    made_from = digest_of(run.models.fingerprint(), *NODE_FEATURES.names, *map(repr, usable))
    folder = run.scratch(f"graphs-{made_from}")
    folder.mkdir(exist_ok=True)
    every = list(situations(usable, Pools(usable, run.scratch("vectors"))))
    for situation in tracked(every, "Growing graphs") if usable else ():
        item = situation.item
        path = folder / f"{digest_of(item.id, item.question, situation.name)}.safetensors"
        if not path.exists():
            save_whole(_label(route.explore(situation.source, item.question), situation), path)
        if tensors := load_file(path):
            graphs.append(Data(**tensors))
    return graphs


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


def _label(found: Exploration, situation: Situation) -> dict[str, Tensor]:
    graph, item = found.graph, situation.item
    if "x" not in graph:
        return {}
    # A closed question that lacks a passage can only be guessed, and a lucky guess is not right.
    answerable = situation.whole or (situation.name == "broken" and not kind_of(item).is_closed)
    gold, marks = {passage.key for passage in item.gold + item.equals}, []
    for node, (kind, passage) in enumerate(zip(graph.kind, graph.passage, strict=True)):
        if kind == "answer" and answerable:
            marks.append(_marked(best_visit(found.visits, node).answers[node], item))
        else:
            marks.append((bool(passage) and passage.key in gold, 0.0))
    right, fit = torch.tensor(marks, dtype=torch.float).T.contiguous()
    return {name: graph[name].contiguous() for name in _INPUTS} | {
        "fit": fit.clone(),
        "right": right.clone(),
        "is_answer": torch.tensor([kind == "answer" for kind in graph.kind]),
        "is_passage": torch.tensor([kind == "passage" for kind in graph.kind]),
    }


def _marked(answer: AnswerCandidate, item: Labelled) -> tuple[bool, float]:
    """Whether it serves, and what it is worth."""
    values = [one.text for one in answer.items] if answer.listing else []
    served, wanted = is_served(item.wanted, answer.text, values), kind_of(item)
    if wanted in (Kind.LIST, Kind.QUOTE):
        return served, served * (1 if answer.kind == wanted else 1.5 * _OTHER_FORM)
    return served, max(best_f1(item.wanted, answer.text), served * _OTHER_FORM)


def _loss(network: System2, batch: Batch) -> Tensor:
    """Each node is judged alone, and then a graph's better answers must beat its poorer ones."""
    right, choice = network(batch)
    alone = binary_cross_entropy_with_logits(right, batch.right, reduction="none")
    loss = alone[batch.is_answer].sum() + alone[batch.is_passage].sum() / 2
    graphs, worth = batch.batch[batch.is_answer], batch.fit[batch.is_answer]
    is_winnable = scatter(batch.right[batch.is_answer], graphs) > 0
    for logits, gains in ((right, batch.right[batch.is_answer]), (choice, worth**3)):
        expected = scatter(softmax(logits[batch.is_answer], graphs) * gains, graphs)
        loss = loss - expected[is_winnable].log().sum() / 2
    return torch.as_tensor(loss / batch.num_graphs)
