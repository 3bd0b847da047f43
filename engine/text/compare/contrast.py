"""Turns the two sides of a comparison into the comparer's input."""

from collections.abc import Callable, Sequence
from os.path import commonprefix

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.text.compare.comparables import Comparable
from engine.text.compare.lines_by_option import LinesByOption
from engine.text.layout import Layout
from kb.passage import Mention
from kb.text.names import likeness, name_key
from kb.text.quantities import COUNT, DATE
from kb.text.words import terms
from nn.comparer import LIKENESS_FEATURES, ComparableKind, Contrast
from nn.features import Group

WordVectors = Callable[[Tensor], Tensor]


def contrast(
    layout: Layout, options: Sequence[Mention], is_choice: bool, word_vectors: WordVectors
) -> tuple[Contrast, list[list[Comparable]]]:
    """The tensors, and the values of each side in the tensors' order."""
    sides = LinesByOption([option.text for option in options], layout.excerpts)
    first, second = ([v for v in sides.values(n) if layout.tokens(v.mention)] for n in (0, 1))
    shape = len(first), len(second)
    places = _averaging(layout.masks([layout.tokens(value.mention) for value in first + second]))
    texts = [layout.masks([layout.line_tokens(at) for at in sides.lines(n)]).any(0) for n in (0, 1)]
    named = layout.masks([layout.tokens(option) for option in options]).any(0)
    asked = layout.masks([layout.line_tokens(layout.question)])[0] & ~named
    wanted = layout.question.terms.difference(*(terms(option.text) for option in options))

    pairs = [(one, other) for one in first for other in second]
    orders = [_order(*pair) for pair in pairs]
    ordered = [sides.are_level(*pair) and _may_be_ordered(*pair, is_choice) for pair in pairs]
    same = [not is_choice and sides.are_level(*pair) and _may_be_same(*pair) for pair in pairs]
    meanings = normalize(places @ normalize(word_vectors(torch.tensor(layout.ids)).cpu()))
    cosines = meanings[: len(first)] @ meanings[len(first) :].T
    features = [
        LIKENESS_FEATURES.row(
            spelling=_spelling(*pair) if may else None, meaning={"cosine": cosine}
        )
        for pair, may, cosine in zip(pairs, same, cosines.flatten().tolist(), strict=True)
    ]
    tensors = Contrast(
        asked,
        _averaging(torch.stack(texts)),
        places,
        torch.tensor([_kind(value) for value in first + second], dtype=torch.long),
        torch.tensor([float(not wanted.isdisjoint(value.cues)) for value in first + second]),
        torch.tensor([float(order or 0) for order in orders]).view(shape),
        torch.tensor(features).view(*shape, len(LIKENESS_FEATURES)),
        torch.tensor([ordered, same], dtype=torch.bool).view(2, *shape),
        is_choice,
    )
    return tensors, [first, second]


def on_device(pair: Contrast, device: torch.device) -> Contrast:
    moved = {name: v.to(device) for name, v in pair._asdict().items() if isinstance(v, Tensor)}
    return pair._replace(**moved)  # type: ignore[arg-type]


def _averaging(masks: Tensor) -> Tensor:
    return masks / masks.sum(-1, keepdim=True).clamp(min=1)


def _kind(value: Comparable) -> ComparableKind:
    if value.quantity is None or value.is_duration:
        return ComparableKind.DURATION if value.is_duration else ComparableKind.NAME
    return {DATE: ComparableKind.DATE, COUNT: ComparableKind.COUNT}.get(
        value.quantity.dimension, ComparableKind.MEASURE
    )


def _order(one: Comparable, other: Comparable) -> int | None:
    return one.quantity.order(other.quantity) if one.quantity and other.quantity else None


def _may_be_ordered(one: Comparable, other: Comparable, is_choice: bool) -> bool:
    """A choice is not decided by equal values, nor by one's birth and the other's death."""
    if not is_choice:
        return _order(one, other) is not None
    is_unlike = (one.is_start and other.is_end) or (one.is_end and other.is_start)
    return bool(_order(one, other)) and not is_unlike


def _may_be_same(one: Comparable, other: Comparable) -> bool:
    return _order(one, other) is not None or not (one.quantity or other.quantity)


def _spelling(one: Comparable, other: Comparable) -> Group:
    if one.quantity:
        names = ("is_equal", "shared_words", "shared_stem", "is_inside")
        return dict.fromkeys(names, _order(one, other) == 0)
    a, b = name_key(one.mention.text), name_key(other.mention.text)
    stem = max(
        (len(commonprefix([x, y])) / max(len(x), len(y)) for x in a.split() for y in b.split()),
        default=0,
    )
    return {
        "is_equal": a == b,
        "shared_words": likeness(a, b),
        "shared_stem": stem if stem >= 0.5 else 0,  # Iran, Iranian
        "is_inside": a in b or b in a,
    }
