"""Token sequences as the padded batches that transformers' encoders take."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    return pad_sequence(list(map(torch.tensor, rows)), batch_first=True).to(device)


def padded_batches(
    sequences: Sequence[Sequence[int]], size: int, device: torch.device
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Those of like length together: their places in `sequences`, their ids, and their mask."""
    order = sorted(range(len(sequences)), key=lambda number: len(sequences[number]))
    for numbers in (order[start : start + size] for start in range(0, len(order), size)):
        rows = [sequences[number] for number in numbers]
        yield numbers, padded(rows, device), padded([[1] * len(row) for row in rows], device)
