"""The reader's loss: one term for each thing that a case's labels settle."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid, nll_loss
from torch.nn.utils.rnn import pad_sequence

from engine.text.compare.contrast import on_device
from engine.training.reader.labels import UNKNOWN, Example
from nn.reader import NEVER, Heads, Pointer, Reader, hop_margins
from nn.tokens import Kind, TokenRole


def reader_loss(
    network: Reader, examples: Sequence[Example], states: list[Tensor], precision: torch.dtype
) -> Tensor:
    device = network.pointers.weight.device
    marks = pad_sequence([example.marks for example in examples], True).long().to(device)
    present = pad_sequence([torch.ones(len(s), dtype=torch.bool) for s in states], True).to(device)
    with torch.autocast(device.type, precision, enabled=precision != torch.float32):
        heads = network(pad_sequence(states, True).to(device).float(), marks, present)
    roles = marks[..., 0]
    in_body, in_question = (
        heads.pointers.masked_fill(((roles != role) & (roles != TokenRole.CLS))[:, None], NEVER)
        for role in (TokenRole.BODY, TokenRole.QUESTION)
    )
    kinds = torch.tensor([-1 if e.kind is None else e.kind for e in examples], device=device)
    complete = torch.tensor([float(example.complete) for example in examples], device=device)
    terms = [
        nll_loss(heads.kind, kinds, reduction="sum", ignore_index=-1),
        binary_cross_entropy_with_logits(heads.complete, complete, reduction="sum"),
        _support_loss(network, heads, examples),
        _answer_loss(in_body.log_softmax(-1), examples),
        _hop_loss(in_body, roles == TokenRole.BODY, examples) / 2,
    ]
    asked = in_question.log_softmax(-1)
    for number, example in enumerate(examples):
        if example.kind and example.kind.is_closed:
            terms += _comparison_terms(network, heads.row(number), asked[number], example)
    return torch.stack(terms).sum() / len(examples)


def _support_loss(network: Reader, heads: Heads, examples: Sequence[Example]) -> Tensor:
    ranges = [torch.tensor([(at.start, at.stop) for at in e.lines]).view(-1, 2) for e in examples]
    bounds, places = pad_sequence(ranges, True), torch.arange(heads.tokens.shape[1])
    lines = (places >= bounds[..., :1]) & (places < bounds[..., 1:])
    logits = network.support(heads, lines.to(heads.tokens.device))
    wanted = pad_sequence([torch.tensor(e.support) for e in examples], True, UNKNOWN).to(logits)
    known = wanted != UNKNOWN
    return binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum") / 2


def _answer_loss(pointers: Tensor, examples: Sequence[Example]) -> Tensor:
    """The likelihood is summed over every place where the answer stands."""
    rows = [(n, example.answers) for n, example in enumerate(examples) if example.answers]
    if not rows:
        return pointers.new_zeros(())
    places = pad_sequence(
        [torch.tensor([(n, s[0], s[-1]) for s in spans]) for n, spans in rows], True, -1
    )
    row, start, end = places.to(pointers.device).unbind(-1)
    both = pointers[row, Pointer.ANSWER, start] + pointers[row, Pointer.ANSWER_END, end]
    return -both.masked_fill(row < 0, NEVER).logsumexp(-1).sum()


def _hop_loss(pointers: Tensor, body: Tensor, examples: Sequence[Example]) -> Tensor:
    """A hop's start must beat [CLS], and every other start must not."""
    margins = hop_margins(pointers)
    wanted, ends = torch.zeros_like(margins), []
    for number, example in enumerate(examples):
        for hop in example.hops or ():
            wanted[number, hop.start] = 1
            ends.append(
                pointers[number, Pointer.HOP_END, hop.start :][: len(hop) + 12].log_softmax(0)[
                    len(hop) - 1
                ]
            )
    known = body & torch.tensor([e.hops is not None for e in examples], device=body.device)[:, None]
    starts = binary_cross_entropy_with_logits(margins[known], wanted[known], reduction="sum")
    return starts - sum(ends)


def _comparison_terms(
    network: Reader, heads: Heads, asked: Tensor, example: Example
) -> Iterator[Tensor]:
    options = example.options or []
    for pointer, option in zip(
        (Pointer.FIRST_OPTION, Pointer.SECOND_OPTION), options, strict=False
    ):
        yield -(asked[pointer, option[0]] + asked[pointer + 1, option[-1]]) / 2
    if example.chosen:
        yield -asked[Pointer.CHOSEN, example.chosen].logsumexp(0) / 2
    if example.affirmed is not None:
        yield from verdict_terms(network, heads, example)


def verdict_terms(network: Reader, heads: Heads, example: Example) -> Iterator[Tensor]:
    options, sign = example.options or [], 1 if example.affirmed else -1
    hunch = heads.lean(*options) if example.kind == Kind.CHOICE else heads.yes
    if example.contrast is None:
        yield -logsigmoid(sign * hunch)
        return
    pair = on_device(example.contrast, hunch.device)
    weights, logits = network.comparer(heads.tokens[: len(example.ids)], heads.summary, hunch, pair)
    right = logsigmoid(sign * logits)
    yield -right[-1]
    if example.deciders is not None:
        yield -2 * (weights + right)[example.deciders].logsumexp(0)
    else:  # a head that has memorised its examples must not talk the others out of deciding
        yield -(weights + torch.cat([right[:-1], right.new_tensor([-0.5])])).logsumexp(0)
