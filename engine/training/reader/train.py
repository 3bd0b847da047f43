"""Trains the reader's heads on cached outputs of the frozen encoder."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from torch import Tensor

from engine.text.layout import Layout
from engine.training.encoding_cache import EncodingCache
from engine.training.loop import fit_averaged
from engine.training.pools import Pools
from engine.training.reader.cases import reading_cases
from engine.training.reader.labels import Example, label
from engine.training.reader.loss import reader_loss
from engine.training.run import TextRun
from kb.errors import InputError
from kb.progress import tracked

_BATCH, _NEAR_MISSES = 24, 4
_MIXED = 20  # batches whose examples are sorted together, which saves padding and keeps variety


def train_reader(run: TextRun) -> None:
    examples = make_examples(run)
    cache = EncodingCache(run.scratch("encodings"), run.models.encoder)
    cache.fill([example.ids for example in examples])
    fit_reader(run, examples, cache)


def make_examples(run: TextRun) -> list[Example]:
    pools = Pools(run.items, run.scratch("vectors"))
    items = [
        replace(item, distractors=pools.near_misses(item, _NEAR_MISSES), beside=pools.beside(item))
        if item.source
        else item
        for item in run.items
        if any(passage.lines for passage in item.gold) or not item.answers
    ]
    if not items:
        raise InputError("the reader needs questions with a `context`, a `source` or `sentences`")
    tokenizer, words = run.models.reader_tokenizer, run.models.encoder.words
    return [
        label(case, Layout(tokenizer, case.item.question, case.excerpts), words)
        for case in tracked(list(reading_cases(items)), "Labelling")
    ]


def fit_reader(run: TextRun, examples: list[Example], cache: EncodingCache) -> None:
    network = run.models.trainable_reader(run.from_scratch)

    def loss(batch: Sequence[Example]) -> Tensor:
        return reader_loss(network, batch, [cache(e.ids) for e in batch], run.models.precision)

    schedule = run.main_schedule(epochs=3, rate=1.5e-3, decay=0.1)
    fit_averaged(network, partial(_batches, examples), loss, schedule, run.checkpoints("reader", 2))
    run.models.save(network, "reader", run.out)


def _batches(examples: list[Example], seed: int) -> list[list[Example]]:
    shuffled, batches = Random(seed).sample(examples, len(examples)), []
    for start in range(0, len(shuffled), _BATCH * _MIXED):
        group = sorted(shuffled[start : start + _BATCH * _MIXED], key=lambda e: len(e.ids))
        batches += [group[first : first + _BATCH] for first in range(0, len(group), _BATCH)]
    return batches
