"""Trains the guide and the linker on gold queries, which need no answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus
from torch.nn.utils.rnn import pad_sequence

from engine.facts.link.mentions import link_inputs
from engine.models.parser_models import Encoded, ParserModels
from engine.training.loop import Schedule, fit, shuffled_batches
from engine.training.parser.gold import Lesson
from kb.progress import tracked
from kb.rdf.knowledge_base import KnowledgeBase
from kb.rdf.linking import link
from nn.guide import Guide, Linker, Trigger

_BATCH, _COMMON, _RANDOM = 48, 110, 90  # questions, and the relations that each batch weighs
_MOST_LINKED = 4000


@dataclass
class Taught:
    question: str
    encoded: Encoded
    lesson: Lesson


class GuideTrainer:
    def __init__(self, taught: Sequence[Taught], kb: KnowledgeBase, models: ParserModels) -> None:
        counts = Counter(
            property for item in taught for property, _ in sorted(item.lesson.relations, key=str)
        )
        properties = [property for property, _ in counts.most_common()]
        names = kb.names(properties)
        self._numbers = {property: number for number, property in enumerate(properties)}
        self._labels = models.meanings([names[property][0] for property in properties])

    def fit(
        self, guide: Guide, taught: Sequence[Taught], schedule: Schedule, checkpoint: Path
    ) -> None:
        batches = shuffled_batches(taught, _BATCH, schedule.seed)
        fit(guide, batches, lambda batch: self._loss(guide, batch), schedule, checkpoint)

    def _loss(self, guide: Guide, batch: Sequence[Taught]) -> Tensor:
        """Every right relation should score above 0, and every other below it."""
        tokens = pad_sequence([item.encoded.tokens for item in batch], True).float()
        present = tokens.abs().sum(-1) > 0
        own = [self._numbers[property] for item in batch for property, _ in item.lesson.relations]
        others = [
            *range(len(self._labels))[:_COMMON],
            *torch.randperm(len(self._labels))[:_RANDOM].tolist(),
        ]
        columns = {number: column for column, number in enumerate(sorted({*own, *others}))}
        states, meanings = (
            guide(tokens, present),
            torch.stack([item.encoded.meaning for item in batch]),
        )
        logits = guide.relations(states, present, meanings, self._labels[list(columns)])
        right = torch.zeros_like(logits, dtype=torch.bool)
        for row, item in enumerate(batch):
            for property, direction in item.lesson.relations:
                right[row, columns[self._numbers[property]], direction] = True
        too_high = softplus(logits.masked_fill(right, -1e4).flatten(1).logsumexp(1))
        too_low = softplus((-logits).masked_fill(~right, -1e4).flatten(1).logsumexp(1))
        shapes = torch.tensor(
            [[float(t in item.lesson.triggers) for t in Trigger] for item in batch]
        )
        shape = binary_cross_entropy_with_logits(
            guide.triggers(states, present), shapes, reduction="sum"
        )
        return (too_high + too_low).mean() + shape / len(batch)


def train_linker(
    linker: Linker,
    taught: Sequence[Taught],
    kb: KnowledgeBase,
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    examples = []
    for item in tracked(taught[:_MOST_LINKED], "Linking"):
        found = link(item.question, kb.lookup)
        right = torch.tensor([linked.thing.term in item.lesson.things for linked in found])
        if right.any():
            examples.append(
                (item.encoded.tokens, *link_inputs(item.question, item.encoded, found), right)
            )

    def loss(batch: Sequence[tuple[Tensor, ...]]) -> Tensor:
        logits = torch.cat(
            [linker(tokens.float(), spans, features) for tokens, spans, features, _ in batch]
        )
        wanted = torch.cat([example[-1] for example in batch]).float()
        return binary_cross_entropy_with_logits(logits, wanted, reduction="sum") / len(batch)

    if examples:
        fit(linker, shuffled_batches(examples, 16, schedule.seed), loss, schedule, checkpoint)
