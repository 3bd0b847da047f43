"""The small frozen encoder that gives questions and labels their vectors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

MEANING = 384  # the width of a text's vector
TOKEN = 2 * MEANING
_EARLY_LAYER = 2  # the last layer's tokens all say much the same; an early one's still differ


class SentenceEncoder(Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert.eval().requires_grad_(False)

    @torch.no_grad()
    def forward(self, sequences: Sequence[Sequence[int]]) -> tuple[list[Tensor], Tensor]:
        """A [tokens, TOKEN] matrix for each text, and their [texts, MEANING] unit vectors."""
        rows = [torch.tensor(ids, device=self.bert.device) for ids in sequences]
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        layers = self.bert(pad_sequence(rows, True), mask, output_hidden_states=True).hidden_states
        states = torch.cat([layers[_EARLY_LAYER], layers[-1]], dim=-1).float().cpu()
        tokens = [state[: len(row)] for state, row in zip(states, rows, strict=True)]
        return tokens, normalize(torch.stack([own[:, MEANING:].mean(0) for own in tokens]))
