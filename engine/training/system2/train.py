"""Trains and calibrates System 2 on the graphs that the real search grows."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch_geometric.data import Batch, Data

from engine.text.route import TextRoute
from engine.training.calibration import fit_calibration
from engine.training.encoding_cache import EncodingCache
from engine.training.gold_options import kind_of
from engine.training.labelled import Labelled
from engine.training.loop import fit, shuffled_batches
from engine.training.run import TextRun
from engine.training.system2.situations import Situation, situations
from kb.errors import InputError
from kb.progress import tracked
from kb.text.overlap import answer_f1, answer_words
from nn.system2 import NODE_FEATURES, System2
from nn.tokens import Kind

_BATCH = 32
_INPUTS = ("x", "vector", "prior", "edge_index")


def train_system2(run: TextRun) -> None:
    graphs, spare = (labelled_graphs(run, items) for items in (run.items, run.calibration))
    if not graphs:
        raise InputError("System 2 needs questions with a `context` that holds their gold passages")
    network = run.models.trainable_system2(run.from_scratch)
    batches = [Batch.from_data_list(group) for group in shuffled_batches(graphs, _BATCH, run.seed)]
    schedule = run.main_schedule(epochs=14, rate=4e-3, decay=0.3)
    fit(
        network,
        batches,
        lambda batch: _loss(network, batch),
        schedule,
        run.scratch("system2.safetensors"),
    )
    if spare:
        calibrate(network, spare)
    run.models.save(network, "system2", run.out)


def labelled_graphs(run: TextRun, items: Sequence[Labelled]) -> list[Data]:
    """Each graph is kept on disk, so that a stopped run does not search again."""
    usable = [item for item in items if item.gold and not item.loose]
    cache = EncodingCache(run.scratch("encodings"), run.models.encoder)
    route, graphs = TextRoute(run.models, encode=cache), []
    made_from = _digest(run.models.fingerprint(), *NODE_FEATURES.names, *map(repr, usable))
    folder = run.scratch(f"graphs-{made_from}")
    folder.mkdir(exist_ok=True)
    for situation in tracked(list(situations(usable)), "Growing graphs") if usable else ():
        path = folder / f"{_digest(situation.item.question, situation.name)}.safetensors"
        if not path.exists():
            _save(
                _label(route.explore(situation.source, situation.item.question).graph, situation),
                path,
            )
        if tensors := load_file(path):
            graphs.append(Data(**tensors))
    return graphs


def calibrate(network: System2, graphs: list[Data]) -> None:
    """Fits the scale and shift under which each graph's best answer is as sure as it is right."""
    with torch.no_grad():
        rows = [
            (network(g)[g.is_answer], g.right[g.is_answer]) for g in graphs if g.is_answer.any()
        ]
    logits = torch.stack([scores.max() for scores, _ in rows])
    right = torch.stack([labels[scores.argmax()] for scores, labels in rows])
    fit_calibration(network.calibration, lambda: network.confidence(logits), right)


def _label(graph: Data, situation: Situation) -> dict[str, Tensor]:
    if "x" not in graph:
        return {}
    item = situation.item
    # A closed question that lacks a passage can only be guessed, and a lucky guess is not right.
    answerable = situation.whole or (situation.name == "broken" and kind_of(item) == Kind.SPAN)
    accepted = [answer_words(text) for text in item.answers if answerable]
    gold, fits = {passage.key for passage in item.gold}, []
    for label, kind, passage in zip(graph.label, graph.kind, graph.passage, strict=True):
        if kind == "answer":
            fits.append(
                max((answer_f1(answer_words(label), words) for words in accepted), default=0.0)
            )
        else:
            fits.append(float(bool(passage) and passage.key in gold))
    return {name: graph[name].contiguous() for name in _INPUTS} | {
        "fit": torch.tensor(fits),
        "right": (torch.tensor(fits) >= 0.5).float(),
        "is_answer": torch.tensor([kind == "answer" for kind in graph.kind]),
        "is_passage": torch.tensor([kind == "passage" for kind in graph.kind]),
    }


def _loss(network: System2, batch: Batch) -> Tensor:
    """Each node is judged alone, and then a graph's right answers must beat its wrong ones."""
    logits = network(batch)
    alone = binary_cross_entropy_with_logits(logits, batch.right, reduction="none")
    loss = alone[batch.is_answer].sum() + alone[batch.is_passage].sum() / 2
    for number in batch.batch[batch.is_answer & (batch.right > 0)].unique():
        answers = batch.is_answer & (batch.batch == number)
        loss = loss - (logits[answers].softmax(0) @ batch.fit[answers]).log()
    return torch.as_tensor(loss / batch.num_graphs)


def _digest(*parts: str) -> str:
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def _save(tensors: dict[str, Tensor], path: Path) -> None:
    save_file(tensors, path.with_suffix(".draft"))
    path.with_suffix(".draft").replace(path)
