"""How far two answers agree, by the rules that SQuAD and HotpotQA are scored with."""

import re
import string
from collections import Counter
from collections.abc import Hashable, Sequence

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_ARTICLE = re.compile(r"\b(?:an?|the)\b")
_CLOSED = (("yes",), ("no",))


def answer_words(text: str) -> tuple[str, ...]:
    return tuple(_ARTICLE.sub(" ", _PUNCTUATION.sub("", text.lower())).split())


def precision_recall(found: Sequence[Hashable], wanted: Sequence[Hashable]) -> tuple[float, float]:
    """A yes or a no is either right or wrong, and so is an empty answer."""
    if not found or not wanted or found in _CLOSED or wanted in _CLOSED:
        same = float(list(found) == list(wanted))
        return same, same
    shared = (Counter(found) & Counter(wanted)).total()
    return shared / len(found), shared / len(wanted)


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def answer_f1(found: Sequence[Hashable], wanted: Sequence[Hashable]) -> float:
    return f1(*precision_recall(found, wanted))
