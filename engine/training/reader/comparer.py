"""Refits the reader's comparer alone. Comparisons are too few to hold it while the rest learns."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from engine.training.encoding_cache import EncodingCache
from engine.training.gold_options import options_of
from engine.training.loop import fit, shuffled_batches
from engine.training.reader.labels import Example
from engine.training.reader.loss import verdict_terms
from engine.training.reader.train import make_examples
from engine.training.run import TextRun
from kb.errors import InputError
from kb.progress import tracked
from nn.reader import Heads

_BATCH = 16


def train_comparer(run: TextRun) -> None:
    items = list(filter(options_of, run.items))
    examples = [e for e in make_examples(replace(run, items=items)) if e.contrast] if items else []
    if not examples:
        raise InputError("the comparer needs questions that compare two things")
    network = run.models.trainable_reader().eval()
    cache = EncodingCache(run.scratch("encodings"), run.models.encoder)

    @torch.no_grad()
    def read(example: Example) -> tuple[Heads, Example]:
        states, marks = (t[None].to(run.models.device) for t in (cache(example.ids), example.marks))
        present = torch.ones_like(marks[..., 0], dtype=torch.bool)
        return network(states.float(), marks.long(), present).row(0), example

    def loss(batch: Sequence[tuple[Heads, Example]]) -> Tensor:
        terms = [term for case in batch for term in verdict_terms(network, *case)]
        return torch.stack(terms).sum() / len(batch)

    batches = shuffled_batches(list(map(read, tracked(examples, "Reading"))), _BATCH, run.seed)
    schedule = run.main_schedule(epochs=6, rate=1.5e-3, decay=0.1)
    fit(network.comparer, batches, loss, schedule, run.scratch("comparer.safetensors"))
    run.models.save(network, "reader", run.out)
