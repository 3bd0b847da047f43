"""Whether an answer serves the asker of a question that is labelled with quotations."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from kb.text.overlap import answer_f1, answer_words

_MOST_OF_QUOTE = 0.7  # of its pairs of words, which allows for markup that was dropped
_MOST_ITEMS, _FEW_OTHERS = 0.75, 0.6
_SENTENCE_WORDS, _QUOTE_WORDS, _ITEM_WORDS = 40, 100, 25


class Wanted(NamedTuple):
    answers: Sequence[str]  # none, where the sources do not say
    category: str | None = None
    quotes: Sequence[str] = ()  # from the sentences that it needs, the answer's last
    items: Sequence[str] = ()


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def holds(text: str, part: str) -> bool:
    return f" {' '.join(plain_words(part))} " in f" {' '.join(plain_words(text))} "


def covers(text: str, quote: str) -> bool:
    pairs = set(pairwise(plain_words(quote)))
    found = pairs.intersection(pairwise(plain_words(text)))
    return len(found) >= _MOST_OF_QUOTE * len(pairs) if pairs else holds(text, quote)


def best_f1(wanted: Wanted, text: str) -> float:
    return max((answer_f1(answer_words(text), answer_words(a)) for a in wanted.answers), default=0)


def is_served(wanted: Wanted, text: str | None, values: Sequence[str] = ()) -> bool:
    """By most of the answer, most of a list and little else, or a short quotation that has it."""
    if not text or not wanted.answers:
        return not text and not wanted.answers
    length, items = len(text.split()), wanted.items
    if items:
        return (
            fmean(holds(text, item) for item in items) >= _MOST_ITEMS
            and fmean(any(holds(v, item) for item in items) for v in values or [text])
            >= _FEW_OTHERS
            and length <= max(_SENTENCE_WORDS, _ITEM_WORDS * len(items))
        )
    if best_f1(wanted, text) >= 0.5:
        return True
    if not wanted.quotes or wanted.category in ("yesno", "comparison"):
        return False
    if wanted.category == "explain":
        return length <= _QUOTE_WORDS and fmean(covers(text, q) for q in wanted.quotes) >= 0.5
    has_answer = any(holds(text, answer) for answer in wanted.answers)
    return length <= _SENTENCE_WORDS and has_answer and covers(text, wanted.quotes[-1])
