"""The (question and clue, passage) pairs that the retriever's encoder is shown."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engine.text.excerpts import excerpt
from kb.passage import Mention, Passage
from kb.text.words import terms
from nn.path_retriever import PathRetriever

_PASSAGE_CHARS, _QUESTION_CHARS = 420, 500
_BEFORE_NAME, _AFTER_NAME = 130, 50
_MAX_TOKENS = 256
_BATCH = 6  # pairs of like length; a larger batch would be mostly padding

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
    encodings = [tokenizer.encode(*pair) for pair in pairs]
    order = torch.tensor([len(encoding) for encoding in encodings]).argsort(stable=True)
    vectors = []
    for batch in order.split(_BATCH):
        chosen = [encodings[number] for number in batch]
        columns = (
            pad_sequence([torch.tensor(getattr(e, name)[:_MAX_TOKENS]) for e in chosen], True)
            for name in ("ids", "type_ids", "attention_mask")
        )
        vectors.append(network.encode(*(c.to(network.end_of_evidence.device) for c in columns)))
    return torch.cat(vectors)[order.argsort()]
