"""Trains the knowledge layers to mend the frozen reader's answer pointers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.models.concept_tables import ConceptBase
from engine.settings import Knowledge
from engine.text.concepts.enrichment import concepts_of
from engine.text.layout import Layout
from engine.text.read.system1 import System1
from engine.training.encoding_cache import EncodingCache
from engine.training.loop import fit, shuffled_batches
from engine.training.reader.cases import reading_cases
from engine.training.reader.labels import NOTHING, label
from engine.training.run import TextRun
from graphs.concepts import RELATION
from kb.errors import InputError
from kb.progress import tracked
from nn.knowledge import BASES, KnowledgeLayers
from nn.reader import NEVER, Pointer
from nn.tokens import Kind, TokenRole

_BATCH = 16
_WITHHELD = 0.2  # how often each base is left out, so that either works alone


class Read(NamedTuple):
    """What the plain reader made of one case."""

    layout: Layout
    tokens: Tensor
    pointers: Tensor  # start and end logits
    answers: Tensor  # the first and the last token of each right span


def train_knowledge(run: TextRun) -> None:
    network = fit_knowledge(run, plain_readings(run), run.models.concept_bases(Knowledge.ALL))
    run.models.save(network, "knowledge", run.out)


@torch.no_grad()
def plain_readings(run: TextRun) -> list[Read]:
    """The reader should not have been trained on these, or there is little left to learn."""
    models, found = run.models, []
    system1 = System1(models, EncodingCache(run.scratch("encodings"), models.encoder))
    cases = [c for c in reading_cases([item for item in run.items if item.gold]) if c.complete]
    for case in tracked(cases, "Reading"):
        layout = Layout(models.reader_tokenizer, case.item.question, case.excerpts)
        example = label(case, layout, models.encoder.words)
        if example.kind == Kind.SPAN and example.answers and example.answers != [NOTHING]:
            heads, outside = system1.heads(layout), example.marks[:, 0] != TokenRole.BODY
            pointers = heads.pointers[: Pointer.HOP].masked_fill(outside.to(models.device), NEVER)
            answers = torch.tensor([(span[0], span[-1]) for span in example.answers]).T
            found.append(Read(layout, heads.tokens, pointers, answers))
    if not found:
        raise InputError("the knowledge layers need questions whose answer is in their context")
    return found


def fit_knowledge(
    run: TextRun, readings: list[Read], bases: Mapping[str, ConceptBase]
) -> KnowledgeLayers:
    network = run.models.trainable_knowledge(run.from_scratch)
    examples = [(read, concepts_of(read.layout, bases).to(run.models.device)) for read in readings]

    def loss(batch: Sequence[tuple[Read, Data]]) -> Tensor:
        return torch.stack([_loss(network, *example) for example in batch]).mean()

    batches = shuffled_batches(examples, _BATCH, run.seed)
    schedule = run.main_schedule(epochs=2, rate=6e-4, decay=0.1)
    fit(network, batches, loss, schedule, run.scratch("knowledge.safetensors"))
    return network


def _loss(network: KnowledgeLayers, read: Read, graph: Data) -> Tensor:
    withheld = (torch.rand(len(BASES)) < _WITHHELD).nonzero().flatten().to(graph.base)
    base = graph.base.masked_fill(torch.isin(graph.base, withheld), RELATION)
    shown = Data(graph.x, graph.edge_index, covers=graph.covers, base=base)
    return surprise(read, network(read.tokens, shown)[0])


def surprise(read: Read, correction: Tensor | float = 0.0) -> Tensor:
    """The negative log-likelihood of the right spans, once the pointers are corrected."""
    starts, ends = (read.pointers + correction).log_softmax(1)
    loss: Tensor = -(starts[read.answers[0]] + ends[read.answers[1]]).logsumexp(0)
    return loss
