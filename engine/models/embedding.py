"""The function that an index is handed, to turn texts into vectors."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from engine.models.base_models import PINNED
from engine.models.frozen import passage_encoder
from engine.models.hardware import choose_hardware
from engine.models.host import loading, sparing_cores
from nn.sentence_encoder import SentenceEncoder, meaning_of

_MAX_TOKENS, _MAX_CHARS = 128, 1500  # the model was trained on no more tokens


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    tokenizer, encode, is_converted = _loaded()
    with sparing_cores(is_converted):
        states = encode([tokenizer.encode(text[:_MAX_CHARS]).ids for text in texts])
        return torch.stack(list(map(meaning_of, states))).numpy()


@cache
@loading()
def _loaded() -> tuple[Tokenizer, SentenceEncoder, bool]:
    hardware, tokenizer = choose_hardware("cpu"), PINNED.parser.tokenizer()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer, passage_encoder(PINNED.parser, hardware), hardware.int8
