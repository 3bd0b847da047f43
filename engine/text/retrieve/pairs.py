"""The (question and clue, passage) pairs that the retriever's encoder is shown."""

from collections.abc import Sequence

from tokenizers import Tokenizer
from torch import Tensor

from engine.text.excerpts import excerpt
from kb.passage import Mention, Passage
from kb.text.words import terms
from nn.path_retriever import PathRetriever, TokenPair

_PASSAGE_CHARS, _QUESTION_CHARS = 420, 500
_BEFORE_NAME, _AFTER_NAME = 130, 50
_MAX_TOKENS = 256

Pair = tuple[str, str]


def make_pair(question: str, passage: Passage, clue: Mention | None) -> Pair:
    asked, wanted = question[-_QUESTION_CHARS:], set(terms(question))
    if clue:
        text, (start, end) = clue.line.text, clue.span
        before, after = text[max(start - _BEFORE_NAME, 0) : start], text[end : end + _AFTER_NAME]
        asked += f" | {before}* {clue.text} *{after}"
        wanted |= set(terms(clue.text))
    shown = " ".join(line.text for line in excerpt(passage, wanted, _PASSAGE_CHARS).lines)
    return asked, f"{passage.caption}: {shown}" if passage.caption else shown


def encode_pairs(network: PathRetriever, tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Tensor:
    """[pairs, dim], in the order given."""
    encodings = (tokenizer.encode(*pair) for pair in pairs)
    return network.encode(
        [TokenPair(e.ids[:_MAX_TOKENS], e.type_ids[:_MAX_TOKENS]) for e in encodings]
    )
