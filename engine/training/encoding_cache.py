"""Keeps the frozen encoder's outputs on disk, since they cost far more than an epoch of heads."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor

from kb.progress import tracked
from nn.frozen_encoder import FrozenEncoder

_BATCH_TOKENS = 900


class EncodingCache:
    def __init__(self, folder: Path, encoder: FrozenEncoder) -> None:
        self._folder, self._encoder = folder, encoder
        folder.mkdir(parents=True, exist_ok=True)

    def fill(self, sequences: Sequence[Sequence[int]]) -> None:
        missing = {tuple(ids) for ids in sequences if not self._path(ids).exists()}
        batches: list[list[tuple[int, ...]]] = []
        for ids in sorted(missing, key=lambda ids: (len(ids), ids)):
            if not batches or (len(batches[-1]) + 1) * len(ids) > _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(ids)
        for batch in tracked(batches, "Encoding"):
            self._store_missing(batch)

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """Stands in for the encoder."""
        self._store_missing(sequences)
        return [self[ids] for ids in sequences]

    def __getitem__(self, ids: Sequence[int]) -> Tensor:
        return load_file(self._path(ids))["states"]

    def _store_missing(self, sequences: Sequence[Sequence[int]]) -> None:
        batch = [ids for ids in sequences if not self._path(ids).exists()]
        for ids, states in zip(batch, self._encoder(batch) if batch else (), strict=True):
            draft = self._path(ids).with_suffix(".draft")
            save_file({"states": states.bfloat16().cpu().clone()}, draft)
            draft.replace(self._path(ids))

    def _path(self, ids: Sequence[int]) -> Path:
        digest = blake2b(str(list(ids)).encode(), digest_size=12).hexdigest()
        return self._folder / f"{digest}.safetensors"
