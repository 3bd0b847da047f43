"""The function that an index is handed, to turn texts into vectors."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from transformers import BertModel

from engine.models.base_models import PINNED, TYPICAL_TEXT
from engine.models.hardware import choose_precision
from nn.int8 import quantise
from nn.passage_encoder import PassageEncoder

_MAX_TOKENS, _MAX_CHARS = 128, 1500  # the model was trained on no more tokens


@torch.no_grad()
def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    tokenizer, encoder = _loaded()
    return encoder([tokenizer.encode(text[:_MAX_CHARS]).ids for text in texts]).numpy()  # type: ignore[no-any-return]


@cache
def _loaded() -> tuple[Tokenizer, PassageEncoder]:
    precision, tokenizer = choose_precision(torch.device("cpu")), PINNED.parser.tokenizer()
    tokenizer.enable_truncation(_MAX_TOKENS)
    bert = PINNED.parser.network(BertModel, dtype=precision.floats, add_pooling_layer=False)
    if precision.is_small_int8:
        quantise(bert, torch.tensor([tokenizer.encode(TYPICAL_TEXT).ids]))
    return tokenizer, PassageEncoder(bert)
