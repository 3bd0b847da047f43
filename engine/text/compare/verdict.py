"""Decides between two options, by the pair of values that the comparer trusts most."""

from typing import NamedTuple

import torch
from torch import Tensor

from engine.models.text_models import TextModels
from engine.text.compare.contrast import contrast, on_device
from engine.text.layout import Layout
from engine.text.reading import OptionValue
from kb.passage import Mention
from nn.comparer import Mode
from nn.reader import Heads

SUREST = 0.999  # so that a certain verdict still leaves the other answer a finite logit
_SHARED_BONUS = 2.7  # in logits: a side may have two nationalities, and one in common is enough


class Verdict(NamedTuple):
    logit: Tensor  # of the first option, or of yes
    compared: tuple[OptionValue, ...]


class Comparison:
    def __init__(self, models: TextModels, *, exact: bool = True) -> None:
        """Unless it is `exact`, only the learned head decides."""
        self._models, self._exact = models, exact

    def verdict(
        self, layout: Layout, heads: Heads, options: list[Mention], is_choice: bool
    ) -> Verdict:
        pair, (first, second) = contrast(layout, options, is_choice, self._models.encoder.words)
        hunch = heads.lean(*map(layout.tokens, options)) if is_choice else heads.yes
        weights, logits = self._models.reader.comparer(
            heads.tokens, heads.summary, hunch, on_device(pair, hunch.device)
        )
        by_mode = weights.exp().split([len(first) * len(second)] * 2 + [1])
        mode = Mode(int(torch.stack([part.sum() for part in by_mode]).argmax()))
        if mode == Mode.LEARNED or not self._exact:
            return Verdict(logits[-1], tuple(OptionValue(option.text, None) for option in options))
        own = slice(mode * len(by_mode[0]), (mode + 1) * len(by_mode[0]))
        if mode == Mode.SAME:  # but a nationality in common does not make two years the same
            kinds = pair.kinds[: len(first)].repeat_interleave(len(second)).to(weights.device)
            is_like = kinds == kinds[weights[own].argmax()]
            weights[own] += _SHARED_BONUS * (is_like & (logits[own] > 0))
        best = int(weights[own].argmax())
        sign = logits[own][best].sign()
        # The best pair decides. The others only say how sure that is.
        agreeing = weights.softmax(0) @ (logits * sign).sigmoid()
        one, other = first[best // len(second)], second[best % len(second)]
        return Verdict(
            sign * agreeing.clamp(0.51, SUREST).logit(),
            (
                OptionValue(options[0].text, one.mention),
                OptionValue(options[1].text, other.mention),
            ),
        )
