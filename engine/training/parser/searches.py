"""Runs the real search on training questions, and labels its graphs by their answers."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch_geometric.data import Data

from engine.evaluation.values import value_overlap
from engine.facts.execute import execute, spelled
from engine.facts.grow.search import GraphCandidate
from engine.facts.route import FactRoute
from engine.facts.score.ranking import Parse
from engine.training.encoding_cache import digest_of, save_whole
from engine.training.parser.gold import FactQuestion, Lesson, answers_of, lesson_of
from graphs.semantic.structure import Form
from kb.progress import tracked
from kb.rdf.knowledge_base import KnowledgeBase
from kb.text.overlap import f1
from nn.graph_scorer import NODE_FEATURES

_EXECUTED = 8  # of a question's graphs whose result the search left open
_HUB = 20_000  # facts about one thing; ordering them all would take seconds

Searched = dict[str, Tensor]


def searched(
    route: FactRoute, kb: KnowledgeBase, items: Sequence[FactQuestion], folder: Path
) -> list[Searched]:
    """Each search is kept on disk, so that a stopped run does not repeat it."""
    folder.mkdir(parents=True, exist_ok=True)
    found = []
    for item in tracked(items, "Searching") if items else ():
        path = folder / f"{digest_of(item, item.graph, NODE_FEATURES.names)}.safetensors"
        if not path.exists():
            parse = route.parse(kb, item.question)
            save_whole(_tensors(parse, item, kb) if parse.graphs else {}, path)
        if tensors := load_file(path):
            found.append(tensors | {"is_typical": torch.tensor(item.is_typical)})
    return found


def fits(parse: Parse, answers: Sequence[str], kb: KnowledgeBase) -> list[float]:
    """Each graph's F1; -1 where finding out would take too long."""
    found, allowance = [], _EXECUTED
    for candidate in parse.candidates:
        verdict = candidate.verdict()
        precision, recall = value_overlap(
            [verdict] if verdict else map(spelled, candidate.values or ()), answers
        )
        is_open = candidate.graph.descending is not None or (
            candidate.partial and (precision > 0.3 or verdict)
        )
        if not answers or not is_open:
            found.append(f1(precision, recall) if answers else 0.0)
        elif allowance and _is_affordable(candidate, parse):
            result, allowance = execute(candidate.graph, kb), allowance - 1
            found.append(
                f1(
                    *value_overlap(
                        [result] if isinstance(result, str) else map(spelled, result), answers
                    )
                )
            )
        else:
            found.append(-1.0)
    return found


def _is_affordable(candidate: GraphCandidate, parse: Parse) -> bool:
    things = (parse.question.things[entity].linked.thing for entity in candidate.graph.entities)
    return not candidate.partial or min(thing.incoming for thing in things) < _HUB


def _tensors(parse: Parse, item: FactQuestion, kb: KnowledgeBase) -> Searched:
    lesson = lesson_of(item.sparql, kb.vocabulary) if item.sparql else None
    answers = _gold_answers(item, lesson, kb)
    fit = torch.tensor(fits(parse, answers, kb))
    faithful = torch.tensor([_faithfulness(candidate, lesson) for candidate in parse.candidates])
    return stored_graphs(parse.batch(), parse.outcomes()) | {"fit": fit, "faithful": faithful}


def stored_graphs(batch: Data, outcomes: Tensor) -> Searched:
    """One question's. It lacks only how right each is: `fit`, and `faithful`."""
    labels, rows = batch.meaning.half().unique(dim=0, return_inverse=True)
    return {
        "x": batch.x.half(),
        "edge_index": batch.edge_index.contiguous(),
        "batch": batch.batch,
        "prior": batch.prior,
        "labels": labels,
        "rows": rows,
        "question": batch.question[0].clone(),
        "outcomes": outcomes,
    }


def _gold_answers(item: FactQuestion, lesson: Lesson | None, kb: KnowledgeBase) -> list[str]:
    if item.answers is not None or not item.sparql or not lesson:
        return item.answers or []
    with suppress(SyntaxError):
        return answers_of(item.sparql, kb)
    return []


def _faithfulness(candidate: GraphCandidate, lesson: Lesson | None) -> float:
    """Many graphs get a count or a "no" right by luck, so these must also match the query."""
    if lesson is None:
        return 1.0
    graph = candidate.graph
    own = {relation.property for relation in graph.relations()} | {e.term for e in graph.entities}
    gold = {property for property, _ in lesson.relations} | lesson.things
    shared = 2 * len(own & gold) / (len(own) + len(gold))
    return 0.4 + 0.6 * shared if graph.form == Form.SELECT else shared**3
