"""The frozen encoder whose vectors let passages be searched by meaning."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

_BATCH = 12  # texts of like length; more would not fit the CPU's cache


class PassageEncoder(Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert.eval().requires_grad_(False)

    def forward(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """[texts, dim]: the direction of the mean of each text's tokens."""
        order = torch.tensor(list(map(len, sequences))).argsort(stable=True)
        batches = ([torch.tensor(sequences[n]) for n in batch] for batch in order.split(_BATCH))
        return torch.cat(list(map(self._pooled, batches)))[order.argsort()]

    def _pooled(self, rows: list[Tensor]) -> Tensor:
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        states = self.bert(pad_sequence(rows, batch_first=True), mask).last_hidden_state
        return normalize((states.float() * mask[..., None]).sum(1))
