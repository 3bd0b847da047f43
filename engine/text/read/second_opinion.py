"""Where the reader wavers between answers, the base model's decoder helps to choose."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from kb.passage import Mention

_SURE = 0.85
_RIVALS, _WORTH_ASKING = 6, 0.02  # how many, and their least probability beside the best one's
_SAY = 0.4  # the exponent of the decoder's likelihood

Likelihoods = Callable[[Sequence[str]], Tensor]  # as logarithms


class Found(NamedTuple):
    mention: Mention
    probability: float


def reweighed_spans(spans: list[Found], likelihoods: Likelihoods) -> list[Found]:
    """The likeliest spans, which share the probability that all of them had."""
    by_text: dict[str, float] = {}
    for found in spans:
        by_text[found.mention.text] = by_text.get(found.mention.text, 0) + found.probability
    best = max(by_text.values(), default=1)
    ranked = sorted(by_text, key=by_text.__getitem__, reverse=True)
    texts = [text for text in ranked[:_RIVALS] if by_text[text] >= _WORTH_ASKING * best]
    if best >= _SURE or len(texts) < 2:
        return spans
    opinions = dict(zip(texts, likelihoods(texts).tolist(), strict=True))
    kept = [found for found in spans if found.mention.text in opinions]
    before = torch.tensor([found.probability for found in kept])
    said = torch.tensor([opinions[found.mention.text] for found in kept])
    after = (before.log() + _SAY * said).softmax(0) * sum(by_text.values())
    return [Found(found.mention, p) for found, p in zip(kept, after.tolist(), strict=True)]


def reweighed_verdict(logit: Tensor, likelihoods: Likelihoods) -> Tensor:
    """The logit of yes."""
    yes, no = likelihoods(["yes", "no"]).tolist()
    return logit + _SAY * float(yes - no)
