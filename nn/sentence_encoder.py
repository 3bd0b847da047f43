"""The small frozen encoder that gives questions, labels and passages their vectors."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from nn.padding import padded_batches

MEANING = 384  # the width of a text's vector
TOKEN = 2 * MEANING
TOKEN_LAYERS = (2, 6)  # the last layer's tokens all say much the same; an early one's still differ
_BATCH = 24

Sequences = Sequence[Sequence[int]]
SentenceEncoder = Callable[[Sequences], list[Tensor]]  # each text's [tokens, width] states


@torch.no_grad()
def token_states(bert: Any, layers: Sequence[int], sequences: Sequences) -> list[Tensor]:
    """The states after those numbers of layers, side by side."""
    found: dict[int, Tensor] = {}
    for numbers, ids, mask in padded_batches(sequences, _BATCH, bert.device):
        hidden = bert(ids, mask, output_hidden_states=True).hidden_states
        states = torch.cat([hidden[layer] for layer in layers], dim=-1).float().cpu()
        found |= {n: own[: len(sequences[n])] for n, own in zip(numbers, states, strict=True)}
    return [found[number] for number in range(len(sequences))]


def meaning_of(tokens: Tensor) -> Tensor:
    """[MEANING]: the direction of the mean of a text's tokens, in the last layer."""
    return normalize(tokens[:, -MEANING:].mean(0), dim=0)
