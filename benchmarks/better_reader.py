"""Refines the reader in three ways, and sets each beside the shipped one: better_reader.py [COUNT].

Each sees HotpotQA's training questions that the reader has not seen, once and in the same order.
It downloads flan-t5-large, of 3 GB, as the teacher.
"""

import os
import sys
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import torch
from knowledge import interval
from sets import gold_file
from torch import Tensor
from torch.nn import Linear, Module, ModuleList, Parameter
from torch.nn.utils import clip_grad_norm_

from engine.evaluation.serving import best_f1
from engine.models.base_models import PINNED, HubModel
from engine.models.text_models import TextModels
from engine.text.excerpts import path_excerpts, reading_order
from engine.text.layout import Layout
from engine.text.read.spans import Spans
from engine.training.labelled import Labelled, read_labelled
from engine.training.reader.cases import Case
from engine.training.reader.labels import Example, label
from engine.training.reader.loss import reader_loss
from kb.progress import tracked
from nn.reader import Pointer, Reader
from nn.t5_layers import EncoderBlock

LARGE = HubModel("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3130)
ADAPTED, RANK = 3, 16  # the encoder's last blocks, and their adapters' rank
BATCH, RATES, WAVERING = 16, (3e-4, 1e-3), 0.85
TAUGHT_SENTENCES = 4450  # of `train-support-only`; see engine.training.prepare


class Adapted(Module):
    def __init__(self, layer: Linear) -> None:
        super().__init__()
        width = layer.in_features**0.5
        self.layer, self.scale = layer, float(layer.weight.std()) * width  # T5's vary widely
        self.down = Parameter(torch.randn(layer.in_features, RANK) / width)
        self.up = Parameter(torch.zeros(RANK, layer.out_features))

    def forward(self, x: Tensor) -> Tensor:
        return self.layer(x) + x @ self.down @ self.up * self.scale


class Shown(NamedTuple):
    """A question with its gold paragraphs."""

    item: Labelled
    layout: Layout
    example: Example
    lower: tuple[Tensor, ...]  # what the adapted blocks take
    frozen: Tensor  # what the whole frozen encoder gives


class Trial:
    def __init__(self) -> None:
        self.models, self.teacher = TextModels(), TextModels(bases=PINNED._replace(reader=LARGE))
        numbers = range(len(self.models.encoder.layers.blocks))[-ADAPTED:]
        weights = PINNED.reader.tensors(*(f"encoder.block.{n}." for n in numbers))
        self.top = ModuleList(EncoderBlock(weights, f"encoder.block.{n}.layer") for n in numbers)
        for part in [part for block in self.top.requires_grad_(False) for part in block.children()]:
            for name, layer in list(part.named_children()):
                setattr(part, name, Adapted(layer) if isinstance(layer, Linear) else layer)
        self.readers = {n: self.models.trainable_reader() for n in ("heads", "adapters", "teacher")}
        self._taken: list[tuple[Tensor, ...]] = []
        first = self.models.encoder.layers.blocks[-ADAPTED]
        first.register_forward_pre_hook(lambda _, taken: self._taken.append(taken))

    @torch.no_grad()
    def shown(self, item: Labelled) -> Shown:
        excerpts = path_excerpts(item.question, reading_order(item.question, item.gold))
        layout = Layout(self.models.reader_tokenizer, item.question, excerpts)
        example = label(Case(item, excerpts, True), layout, self.models.encoder.words)
        frozen = self.models.encoder(layout.ids).float()
        return Shown(item, layout, example, self._taken.pop(), frozen)

    def states(self, way: str, shown: Shown) -> Tensor:
        if way != "adapters":
            return shown.frozen
        x, bias = (taken.float() for taken in shown.lower)
        for block in self.top:
            x = block(x, bias)
        return self.models.encoder.layers.last(x)

    def fit(self, items: list[Labelled]) -> None:
        optimisers = {}
        for way, reader in self.readers.items():
            added = [p for p in self.top.parameters() if p.requires_grad and way == "adapters"]
            groups = [{"params": list(reader.parameters())}, {"params": added}]
            optimisers[way] = torch.optim.AdamW(groups, weight_decay=0.1)
        steps = len(items) // BATCH
        for step in tracked(range(steps), "Refining"):
            batch = [self.shown(item) for item in items[step * BATCH :][:BATCH]]
            batch.sort(key=lambda shown: len(shown.frozen))
            slope = min(1, (step + 1) / (0.1 * steps), (1 - step / steps) / 0.9)
            for way, optimiser in optimisers.items():
                for group, rate in zip(optimiser.param_groups, RATES, strict=True):
                    group["lr"] = rate * slope
                optimiser.zero_grad()
                torch.manual_seed(step)
                for part in (batch[:-4], batch[-4:]):  # the longest are padded apart
                    (self._loss(way, part) * len(part) / BATCH).backward()
                clip_grad_norm_([p for g in optimiser.param_groups for p in g["params"]], 1.0)
                optimiser.step()

    @torch.no_grad()
    def f1s(self, shown: Shown) -> list[float]:
        """Of the shipped reader and then of each way, all with the decoder's second opinion."""
        opinion, scores = partial(likelihoods, self.models, shown.frozen), []
        for way, reader in {"shipped": self.models.reader, **self.readers}.items():
            pointers = pointers_of(reader.eval(), self.states(way, shown), shown)
            found, _ = Spans(shown.layout, pointers).answers(opinion)
            scores.append(100 * best_f1(shown.item.wanted, found[0].mention.text))
        return scores

    def _loss(self, way: str, batch: list[Shown]) -> Tensor:
        reader, states = self.readers[way].train(), [self.states(way, shown) for shown in batch]
        loss = reader_loss(reader, [shown.example for shown in batch], states, torch.float32)
        return loss + sum(map(self._distilled, batch)) / len(batch) if way == "teacher" else loss

    def _distilled(self, shown: Shown) -> Tensor | float:
        """Where the shipped reader wavers, the teacher's odds among its answers are a target."""
        with torch.no_grad():
            pointers = pointers_of(self.models.reader, shown.frozen, shown)
            found, _ = Spans(shown.layout, pointers).answers()
            if not shown.example.answers or len(found) < 2 or found[0].probability >= WAVERING:
                return 0.0
            texts = [own.mention.text for own in found]
            wanted = likelihoods(self.teacher, self.teacher.encoder(shown.layout.ids), texts)
        own = pointers_of(self.readers["teacher"], shown.frozen, shown)
        spans = (shown.layout.tokens(mention) for mention, _ in found)
        logits = [own[Pointer.ANSWER, at[0]] + own[Pointer.ANSWER_END, at[-1]] for at in spans]
        return -wanted.float().softmax(0) @ torch.stack(logits).log_softmax(0)


def pointers_of(reader: Reader, states: Tensor, shown: Shown) -> Tensor:
    marks = shown.example.marks.long()[None]
    return reader(states[None], marks, torch.ones_like(marks[..., 0]).bool()).pointers[0]


def likelihoods(models: TextModels, states: Tensor, texts: Sequence[str]) -> Tensor:
    return models.decoder(states, [models.reader_tokenizer.encode(text).ids for text in texts])


def questions(name: str) -> list[Labelled]:
    return list(read_labelled([gold_file(f"hotpotqa/{name}")], None))


def main(count: str | None = None) -> None:
    os.environ.setdefault("HOPGRAPH_PRECISION", "bf16")  # a converted model has no blocks to adapt
    torch.manual_seed(0)
    unseen = questions("train")[::4] + questions("train-support-only")[TAUGHT_SENTENCES:]
    limit, trial = int(count or len(unseen)), Trial()
    trial.fit(Random(0).sample(unseen, limit))
    shown = map(trial.shown, tracked(questions("tune")[:limit], "Reading"))
    shipped, *others = torch.tensor([trial.f1s(own) for own in shown if own.example.answers]).T
    print(f"{limit} taught. On {len(shipped)} spans the shipped F1 is {shipped.mean():.1f}.")
    for way, scores in zip(trial.readers, others, strict=True):
        print(f"| {way} | {interval(scores - shipped)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
