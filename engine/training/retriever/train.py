"""Trains the path retriever: its shortlist, then the encoder, and last the heads alone."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import ModuleList
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from engine.text.retrieve.pairs import Pair, encode_pairs, make_pair
from engine.text.retrieve.scorer import FIRST_STEP, LATER_STEP
from engine.training.labelled import Labelled
from engine.training.loop import fit, shuffled_batches
from engine.training.pools import Pools
from engine.training.retriever.walks import Step, Walk, gold_walks
from engine.training.run import TextRun
from kb.errors import InputError
from kb.passage import Mention, Passage
from kb.progress import tracked
from nn.path_retriever import MAX_PASSAGES, PATH_FEATURES, AdaptedRetriever, PathRetriever

_FEW = 6, 0.008  # the most negatives of a step, and their least odds, while the encoder learns
_QUESTIONS_PER_STEP, _SHORTLIST_STEPS, _HEAD_BATCHES = 4, 48, 380
_IS_EMPTY = PATH_FEATURES.names.index("path.length_0")


class _Encoded(NamedTuple):
    step: Step
    rows: list[int]  # of the step's candidates
    vectors: Tensor  # [rows, dim]
    taken: Tensor | None


_Encode = Callable[..., list[_Encoded]]


def train_retriever(run: TextRun) -> None:
    items = [item for item in run.items if _is_usable(item)]
    if not items:
        raise InputError(
            "the retriever needs questions with a `context` or a `source`, and one to four gold "
            "passages"
        )
    network = run.models.trainable_retriever(run.from_scratch)
    walks = list(gold_walks(items, Pools(items, run.scratch("vectors")), Random(run.seed)))
    _fit_shortlist(run, network, [step for walk in walks for step in walk.steps if step.candidates])
    encode = partial(_encoded, run, network)
    batches = shuffled_batches(walks, _QUESTIONS_PER_STEP, run.seed)
    schedule = run.main_schedule(epochs=2, rate=7e-4)
    fit(
        network,
        batches,
        lambda batch: _path_loss(network, encode(batch, _FEW, _FEW)) / len(batch),
        schedule,
        run.scratch("retriever.safetensors"),
    )
    # The heads would trust the encoder too much on questions that it has learned.
    seen = set(schedule.order(len(batches)))
    freshest = sorted(range(len(batches)), key=seen.__contains__)[:_HEAD_BATCHES]
    _fit_heads(run, network, [batches[number] for number in freshest], encode)
    run.models.save(network, "retriever", run.out)


def _is_usable(item: Labelled) -> bool:
    is_unanswerable = bool(item.source) and not item.answers
    return is_unanswerable or (not item.loose and 0 < len(item.gold) <= MAX_PASSAGES)


def _fit_shortlist(run: TextRun, network: PathRetriever, steps: list[Step]) -> None:
    """The step's bias reads the same features, and is moved as far as the shortlist moves."""
    if run.from_scratch:
        network.step_bias.load_state_dict(network.shortlist.state_dict())
    before = [parameter.detach().clone() for parameter in network.shortlist.parameters()]
    fit(
        network.shortlist,
        shuffled_batches(steps, _SHORTLIST_STEPS, run.seed),
        lambda batch: _shortlist_loss(network, batch),
        run.schedule(epochs=10, rate=4e-3, decay=0.05),
        run.scratch("shortlist.safetensors"),
    )
    both = network.step_bias.parameters(), network.shortlist.parameters()
    for own, new, old in zip(*both, before, strict=True):
        own.data += new.data - old


def _fit_heads(
    run: TextRun, network: PathRetriever, batches: list[list[Walk]], encode: _Encode
) -> None:
    """On vectors that are made once, they can meet all the rivals that a real search has."""
    with torch.no_grad():
        encoded = [encode(batch, FIRST_STEP, LATER_STEP) for batch in tracked(batches, "Encoding")]
    fit(
        ModuleList([network.step_bias, network.end_bias]),
        shuffled_batches(encoded, _QUESTIONS_PER_STEP, run.seed),
        lambda batch: sum((_path_loss(network, own) for own in batch), torch.tensor(0.0)),
        run.schedule(epochs=4, rate=2e-3, decay=0.05),
        run.scratch("heads.safetensors"),
    )


def _shortlist_loss(network: PathRetriever, steps: Sequence[Step]) -> Tensor:
    device = network.end_of_evidence.device
    logits = network.shortlist(torch.cat([step.features for step in steps]).to(device))
    is_gold = torch.cat([step.is_gold for step in steps]).to(logits)
    return binary_cross_entropy_with_logits(logits, is_gold, reduction="sum") / len(steps)


def _encoded(
    run: TextRun,
    network: AdaptedRetriever,
    walks: Sequence[Walk],
    first: tuple[int, float],
    later: tuple[int, float],
) -> list[_Encoded]:
    """`first` and `later` limit the negatives of a walk's first step, and of its others."""
    places: dict[Pair, int] = {}

    def place(walk: Walk, passage: Passage, clue: Mention | None) -> int:
        return places.setdefault(make_pair(walk.question, passage, clue), len(places))

    plan = []
    for walk in walks:
        for number, step in enumerate(walk.steps):
            rows = _rows_to_encode(network, step, *(later if number else first))
            taken = place(walk, *step.taken) if step.taken else None
            plan.append((step, rows, [place(walk, *step.candidates[row]) for row in rows], taken))
    network.encoder.eval()  # dropout would double the time
    device, precision = run.models.device, run.models.precision
    with torch.autocast(device.type, precision, enabled=precision != torch.float32):
        vectors = encode_pairs(network, run.models.retriever_tokenizer, list(places))
    return [
        _Encoded(step, rows, vectors[own], None if taken is None else vectors[taken])
        for step, rows, own, taken in plan
    ]


def _path_loss(network: PathRetriever, steps: Sequence[_Encoded]) -> Tensor:
    device = network.end_of_evidence.device
    losses, state = [], network.state.first()
    for step, rows, vectors, taken in steps:
        if rows:
            bias = network.step_bias(step.features[rows].to(device))
            logits = network.step_logits(state, vectors, bias)
            losses.append(_choice_loss(logits, step.is_gold[rows].to(device)))
        if not step.progress[_IS_EMPTY]:  # the empty path cannot end
            end = network.end_logit(state, step.progress.to(device))
            losses.append(softplus(-end if taken is None else end))
        state = network.state.first() if taken is None else network.state(state, taken)
    return torch.stack(losses).sum()


def _rows_to_encode(network: PathRetriever, step: Step, most: int, least: float) -> list[int]:
    if not step.candidates:
        return []
    with torch.no_grad():
        logits = network.shortlist.eval()(step.features.to(network.end_of_evidence.device))
    likely = int((logits.sigmoid() > least).sum()) if step.taken else 0
    rows = logits.argsort(descending=True, stable=True)[: min(max(likely, 2), most)].tolist()
    return list(dict.fromkeys(rows + step.is_gold.nonzero().flatten().tolist()))


def _choice_loss(logits: Tensor, is_gold: Tensor) -> Tensor:
    """Binary cross-entropy, and a term that asks each gold passage to beat all the others."""
    loss = binary_cross_entropy_with_logits(logits, is_gold.float(), reduction="sum")
    if not is_gold.all():
        loss = loss + softplus(logits[~is_gold].logsumexp(0) - logits[is_gold]).sum() / 4
    return loss
