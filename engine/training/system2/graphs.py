"""The labelled graphs that both stages of System 2 learn from, and what they are judged by."""

from collections.abc import Callable, Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import Module
from torch.nn.functional import binary_cross_entropy_with_logits
from torch_geometric.data import Batch, Data
from torch_geometric.utils import scatter, softmax

from engine.evaluation.serving import best_f1, is_served
from engine.text.reading import AnswerCandidate
from engine.text.route import TextRoute
from engine.training.encoding_cache import EncodingCache, digest_of, save_whole
from engine.training.gold_options import kind_of
from engine.training.labelled import Labelled
from engine.training.pools import Pools
from engine.training.run import TextRun
from engine.training.system2.situations import Situation, situations
from kb.progress import tracked
from nn.tokens import Kind

Grow = Callable[[TextRoute, Situation], dict[str, Tensor]]  # gives nothing where there is no graph
_OTHER_FORM = 0.45  # what an answer is worth that serves, but is a quote where a span was wanted
_INPUTS = ("x", "vector", "prior", "edge_index", "chained")


def grown_graphs(run: TextRun, items: Sequence[Labelled], grow: Grow, *basis: str) -> list[Data]:
    """Each is kept on disk under its `basis`, so that a stopped run does not search again."""
    usable = [item for item in items if (item.gold or item.source) and not item.loose]
    cache = EncodingCache(run.scratch("encodings"), run.models.encoder)
    route, graphs = TextRoute(run.models, encode=cache), []
    folder = run.scratch(f"graphs-{digest_of(*basis, *map(repr, usable))}")
    folder.mkdir(exist_ok=True)
    every = list(situations(usable, Pools(usable, run.scratch("vectors"))))
    for situation in tracked(every, "Growing graphs") if usable else ():
        item = situation.item
        path = folder / f"{digest_of(item.id, item.question, situation.name)}.safetensors"
        if not path.exists():
            save_whole(grow(route, situation), path)
        if tensors := load_file(path):
            graphs.append(Data(**tensors))
    return graphs


def labelled(
    graph: Data, answer_at: Callable[[int], AnswerCandidate], situation: Situation
) -> dict[str, Tensor]:
    item = situation.item
    # A closed question that lacks a passage can only be guessed, and a lucky guess is not right.
    answerable = situation.whole or (situation.name == "broken" and not kind_of(item).is_closed)
    gold, marks = {passage.key for passage in item.gold + item.equals}, []
    for node, (kind, passage) in enumerate(zip(graph.kind, graph.passage, strict=True)):
        if kind == "answer" and answerable:
            marks.append(_marked(answer_at(node), item))
        else:
            marks.append((bool(passage) and passage.key in gold, 0.0))
    right, fit = torch.tensor(marks, dtype=torch.float).T.contiguous()
    return {name: graph[name].contiguous() for name in _INPUTS if name in graph} | {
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


def judging_loss(network: Module, batch: Batch) -> Tensor:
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
