"""Trains concept vectors with DistMult: WordNet's on triples, and NELL's on its categories."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch_geometric.nn import DistMult

from engine.evaluation.concept_ranks import Triple
from engine.models.concept_tables import ConceptBase, ConceptTable
from engine.models.text_models import TextModels
from engine.training.loop import Schedule, fit
from engine.training.run import Run
from kb.concepts.nell import Nell
from kb.errors import InputError
from kb.readers.jsonl import numbered_lines
from nn.knowledge import CONCEPT_DIM

_BATCH, _RIVALS, _N3 = 1024, 2048, 0.02


def read_triples(paths: Iterable[Path], limit: int | None = None) -> Iterator[Triple]:
    for path in paths:
        for number, line in list(numbered_lines(path))[:limit]:
            cells = line.decode(errors="replace").strip().split("\t")
            if len(cells) != 3:
                raise InputError(f"{path}, line {number}: expected head, relation and tail")
            yield cells[0], cells[1], cells[2]


def train_wordnet(run: Run[Triple, TextModels]) -> None:
    schedule = replace(run.main_schedule(epochs=12, rate=0), rate=0.03, decay=0)
    _fitted(run.items, {}, schedule, run.scratch("wordnet.safetensors")).save("wordnet", run.out)


def train_nell(run: Run[Nell, TextModels]) -> None:
    """Categories start from WordNet's vectors, so the shipped layers fit anyone's copy of NELL."""
    [nell] = run.items
    triples = [(a, r, b) for a, related in nell.relations.items() for r, b in related]
    start = dict(_namesakes(nell.relations, run.models.concept_base("wordnet")))
    schedule = replace(run.main_schedule(epochs=8, rate=0), rate=0.004, decay=0)
    table = _fitted(triples, start, schedule, run.scratch("nell.safetensors"))
    replace(table, lexicon=asdict(nell)).save("nell", run.out)


def _namesakes(categories: Iterable[str], wordnet: ConceptBase) -> Iterator[tuple[str, Tensor]]:
    """`sportsteam` is taken for the longest noun that it ends in."""
    for category in categories:
        endings = (category[start:] for start in range(len(category) - 2))
        found = (c for e in endings for _, own in wordnet.lexicon.annotate(e) for c in own)
        nouns = (c.key for c in found if ".n." in c.label and c.key in wordnet.table.rows)
        if key := next(nouns, None):
            yield category, wordnet.table.directions([key])[0]


def _fitted(
    triples: list[Triple], start: dict[str, Tensor], schedule: Schedule, checkpoint: Path
) -> ConceptTable:
    if not triples:
        raise InputError("there are no triples to train on")
    keys = sorted({key for head, _, tail in triples for key in (head, tail)})
    relations = sorted({relation for _, relation, _ in triples})
    rows, kinds = ({name: n for n, name in enumerate(names)} for names in (keys, relations))
    forward = torch.tensor([(rows[h], kinds[r], rows[t]) for h, r, t in triples])
    both = torch.cat([forward, forward.flip(1) + torch.tensor([0, len(relations), 0])])
    model = DistMult(len(keys), 2 * len(relations), CONCEPT_DIM)
    torch.nn.init.normal_(model.node_emb.weight, std=0.02)
    torch.nn.init.normal_(model.rel_emb.weight, std=0.5)
    for key, vector in start.items():
        model.node_emb.weight.data[rows[key]] = vector
    batches = both[torch.randperm(len(both))].split(_BATCH)
    fit(model, batches, lambda batch: _loss(model, batch), schedule, checkpoint)
    return ConceptTable(keys, model.node_emb.weight.data, relations, model.rel_emb.weight.data)


def _loss(model: DistMult, batch: Tensor) -> Tensor:
    """The true tail against a sample of all others, with the N3 penalty (Lacroix et al. 2018)."""
    rivals = torch.randperm(model.num_nodes)[:_RIVALS]
    nodes = model.node_emb(torch.cat([batch[:, 0], batch[:, 2], rivals]))
    heads, tails, others = nodes.split([len(batch), len(batch), len(rivals)])
    relations = model.rel_emb(batch[:, 1])
    asked = heads * relations
    # The head itself is always the strongest rival, and a sample would seldom hold it.
    own = (asked[:, None] * torch.stack([tails, heads], dim=1)).sum(2)
    logits = torch.cat([own, asked @ others.T], dim=1)
    penalty = torch.cat([heads, relations, tails]).abs().pow(3).sum() / len(batch)
    return cross_entropy(logits, torch.zeros(len(batch), dtype=torch.long)) + _N3 * penalty
