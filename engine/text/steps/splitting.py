"""Puts a question to the splitter, and turns its marks into splits."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import torch
from tokenizers import Tokenizer
from torch import Tensor

from engine.models.text_models import TextModels
from engine.text.steps.splits import Split
from kb.text.names import Span, proper_names
from nn.frozen_encoder import Encode
from nn.splitter import WORD_FEATURES
from nn.tokens import Role

MAX_WORDS = 80
_WORD = re.compile(r"['\u2019][sS]\b|\w+|\S")
_FRAME = "Question: "
_CONSIDERED, _LEAST = 8, 0.05
_FEWEST_ITEMS = {Role.EACH: 2, Role.CHOICE: 3}


def words_of(question: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(question)]


def described(question: str, tokenizer: Tokenizer, encode: Encode) -> tuple[Tensor, Tensor]:
    """For each word, the mean of its tokens' vectors, and its features."""
    words, names = words_of(question), proper_names(question)
    encoding = tokenizer.encode(_FRAME + question)
    tokens, bounds = torch.tensor(encoding.offsets) - len(_FRAME), torch.tensor(words)
    own = ((tokens[:, 0] < bounds[:, 1:]) & (tokens[:, 1] > bounds[:, :1])).float()
    states = own @ encode(encoding.ids).float().cpu() / own.sum(1, keepdim=True).clamp(min=1)
    rows = [
        WORD_FEATURES.row(
            word={
                "is_capital": question[word.start].isupper(),
                "is_number": question[word.start].isdigit(),
                "is_sign": not question[word.start].isalnum(),
                "in_name": any(name.holds(word) for name in names),
            }
        )
        for word in words
    ]
    return states, torch.tensor(rows, dtype=torch.float)


@torch.no_grad()
def splits_of(question: str, models: TextModels, encode: Encode | None = None) -> list[Split]:
    """The likely parts, best first. Their probabilities leave the rest for "no part"."""
    words = words_of(question)
    if not 1 < len(words) <= MAX_WORDS:
        return []
    states, features = described(question, models.reader_tokenizer, encode or models.encoder)
    marked = models.splitter(states[None], features[None], torch.tensor([len(words)]))
    odds, is_joint = marked.likelihoods()[0][0].exp(), (marked.joints[0] > 0).tolist()
    found: dict[tuple[Role, tuple[Span, ...]], float] = defaultdict(float)
    for place in odds.sum(2).flatten().topk(min(_CONSIDERED, len(words))).indices.tolist():
        first, last = divmod(place, len(words))
        role, probability = Role(int(odds[first, last].argmax())), float(odds[first, last].sum())
        last = _closing(question, words, first, last)
        marks = [(words[n], is_joint[n] and role.is_list) for n in range(first, last + 1)]
        found[role, tuple(_pieces(marks))] += probability
    return [
        Split(question, role, pieces, probability)
        for (role, pieces), probability in sorted(found.items(), key=lambda own: -own[1])
        if probability >= _LEAST and len(pieces) >= _FEWEST_ITEMS.get(role, 1)
    ]


def _closing(question: str, words: list[Span], first: int, last: int) -> int:
    """The last word of a part, so that a bracket which it opens closes within it."""
    for end in range(last, len(words)):
        text = question[words[first].start : words[end].end]
        if text.count("(") <= text.count(")"):
            return end
    return last


def _pieces(marks: list[tuple[Span, bool]]) -> Iterator[Span]:
    for is_joint, run in groupby(marks, key=lambda mark: mark[1]):
        words = [word for word, _ in run]
        if not is_joint:
            yield Span(words[0].start, words[-1].end)
