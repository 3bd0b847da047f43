"""Where the reader wavers between answers, the base model's decoder helps to choose."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from engine.text.reading import Reading
from kb.passage import Mention

_SURE = 0.85
_RIVALS, _WORTH_ASKING = 6, 0.02  # how many, and their least probability beside the best one's
_SAY = 0.4  # the exponent of the decoder's likelihood
_CITED_CHARS, _CAPTION_CHARS = 700, 100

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


def yes_or_no_prompt(question: str, reading: Reading) -> str:
    """With only the lines that decide it, in a form that the base model was tuned on."""
    passages = [part.passage for part in reading.excerpts]
    best = max(passages, key=reading.need)
    needed = [p for p in passages if reading.cited(p) and (p == best or reading.need(p) > 0.5)]
    room = _CITED_CHARS // max(len(needed), 1) + _CAPTION_CHARS
    said = (
        (p.caption[-_CAPTION_CHARS:], " ".join(x.text for x in reading.cited(p))) for p in needed
    )
    grounds = "\n".join(f"{caption}: {text[:room]}".removeprefix(": ") for caption, text in said)
    return f"Text: {grounds}\n\nQuestion: {question.rstrip('?')}?\n\nOPTIONS:\n- no\n- yes"
