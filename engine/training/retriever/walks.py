"""Walks each question's gold path, and notes what the search would have offered at every step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import torch
from torch import Tensor

from engine.text.retrieve.features import StepFeatures
from engine.training.gold_chains import gold_chain
from engine.training.labelled import Labelled
from engine.training.pools import Lacking, Pools
from graphs.links import LinkGraph
from kb.passage import Mention, Passage
from kb.passage_store import PassageStore
from kb.progress import tracked
from kb.source import PassageSource
from nn.path_retriever import MAX_PASSAGES

_UNTITLED, _WITHOUT_VECTORS = 0.12, 0.12  # of the questions meet their passages so


@dataclass
class Step:
    """One teacher-forced step. Every gold passage not yet on the path is a right choice."""

    progress: Tensor  # [path features]
    features: Tensor  # [candidates, step features]
    is_gold: Tensor  # [candidates]
    candidates: list[tuple[Passage, Mention | None]]
    taken: tuple[Passage, Mention | None] | None  # None where the path should end


@dataclass
class Walk:
    question: str
    steps: list[Step]


def gold_walks(items: list[Labelled], pools: Pools, random: Random) -> Iterator[Walk]:
    """Negatives are whatever search and links really offer."""
    untitled = {key: replace(passage, title="") for key, passage in pools.paragraphs.items()}
    bare = PassageStore.in_memory(untitled.values())
    for item in tracked(items, "Finding negatives"):
        source: PassageSource = pools.of(item)
        gold = gold_chain(item)
        if random.random() < _WITHOUT_VECTORS:
            source = Lacking(source, vectors=True)
        elif not item.source and random.random() < _UNTITLED:
            source, gold = bare, [untitled[passage.key] for passage in gold]
        graph = LinkGraph(source, item.question)
        yield Walk(item.question, list(_steps(graph, gold, item.equals, random)))


def _steps(
    graph: LinkGraph, gold: list[Passage], equals: list[Passage], random: Random
) -> Iterator[Step]:
    features = StepFeatures(graph)
    left = list(map(graph.node, gold))
    path: tuple[int, ...] = ()

    def with_clue(node: int) -> tuple[Passage, Mention | None]:
        link = features.best_clue(path, node)
        return _one_copy(graph.passage(node)), link.clue if link else None

    while True:
        candidates = graph.candidates(path) if len(path) < MAX_PASSAGES else []
        candidates = [node for node in candidates if graph.passage(node) not in equals]
        reachable = [node for node in left if node in candidates] or left
        # The search will not always take the passages in their natural order.
        order = reachable if random.random() < 0.65 else random.sample(reachable, len(reachable))
        yield Step(
            features.of_path(path),
            features.of_steps(path, candidates) if candidates else torch.empty(0),
            torch.tensor([node in left for node in candidates]),
            [with_clue(node) for node in candidates],
            with_clue(order[0]) if left else None,
        )
        if not left:
            return
        path += (order[0],)
        left.remove(order[0])


@lru_cache(maxsize=100_000)
def _one_copy(passage: Passage) -> Passage:
    """Every search loads its own, and the walks would keep them all."""
    return passage
