"""Keeps the frozen encoder's outputs on disk, since they cost far more than an epoch of heads."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor

from kb.progress import tracked
from nn.frozen_encoder import FrozenEncoder


class EncodingCache:
    def __init__(self, folder: Path, encoder: FrozenEncoder) -> None:
        self._folder, self._encoder = folder, encoder
        folder.mkdir(parents=True, exist_ok=True)

    def fill(self, sequences: Sequence[Sequence[int]]) -> None:
        for ids in tracked([ids for ids in sequences if not self._path(ids).exists()], "Encoding"):
            self(ids)

    def __call__(self, ids: Sequence[int]) -> Tensor:
        """Stands in for the encoder."""
        path = self._path(ids)
        if not path.exists():
            save_whole({"states": self._encoder(ids).bfloat16().cpu()}, path)
        return load_file(path)["states"]

    def _path(self, ids: Sequence[int]) -> Path:
        digest = blake2b(str(list(ids)).encode(), digest_size=12).hexdigest()
        return self._folder / f"{digest}.safetensors"


def digest_of(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def save_whole(tensors: dict[str, Tensor], path: Path) -> None:
    """A run that is stopped leaves no half of a file under that name."""
    save_file(tensors, path.with_suffix(".draft"))
    path.with_suffix(".draft").replace(path)
