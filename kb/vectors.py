"""Passages' vectors, for search by meaning. Whoever has the model hands in a function."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kb.errors import ModelError
from kb.passage import Passage

DIM = 384
MOST_BY_DEFAULT = 50_000  # passages; that many take a laptop about a quarter of an hour
VECTOR = np.dtype([("text", np.uint64), ("vector", np.int8, DIM)])  # `text` is a digest

Embed = Callable[[Sequence[str]], NDArray[np.float32]]  # [texts, DIM] of length 1, or a ModelError
Records = NDArray[np.void]

_SCALE = 400  # no number of a unit vector this long is much above 0.3
_SCANNED = 8192  # rows at a time, so that memory stays flat


def embedded_text(passage: Passage) -> str:
    return f"{passage.caption}: {passage.text}" if passage.caption else passage.text


def text_digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


class VectorLog:
    """Embeds a text only once, and keeps its vector in a file, so that a stopped job can go on."""

    def __init__(self, path: Path, embed: Embed, known: Iterable[Records] = ()) -> None:
        self.embed, self._path = embed, path
        self._vectors: dict[int, NDArray[np.int8]] = {}
        if path.exists():
            os.truncate(path, path.stat().st_size // VECTOR.itemsize * VECTOR.itemsize)
        for records in (*known, *([np.fromfile(path, VECTOR)] if path.exists() else [])):
            self._remember(records)

    def __call__(self, texts: Sequence[str]) -> Records:
        digests = list(map(text_digest, texts))
        new = {d: text for d, text in zip(digests, texts, strict=True) if d not in self._vectors}
        if new:
            made = zip(new, rounded(self.embed(list(new.values()))), strict=True)
            self._remember(records := np.array(list(made), VECTOR))
            with self._path.open("ab") as file:
                file.write(records.tobytes())
        return np.array([(digest, self._vectors[digest]) for digest in digests], VECTOR)

    def _remember(self, records: Records) -> None:
        self._vectors.update(zip(records["text"].tolist(), records["vector"], strict=True))


def rounded(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    return (vectors * _SCALE).round().clip(-127, 127).astype(np.int8)


def wanted_vector(text: str, embed: Embed) -> NDArray[np.float32] | None:
    """None where the model cannot be had, so that the words alone are searched."""
    try:
        return embed([text])[0]  # type: ignore[no-any-return]
    except ModelError as error:
        _warn_once(f"Searching by words alone: {error}")
        return None


_warn_once = cache(logging.getLogger("hopgraph").warning)


def nearest(
    vectors: NDArray[np.int8], wanted: NDArray[np.float32], limit: int
) -> Iterable[tuple[int, float]]:
    """Rows and their cosines, nearest first. Exact, since 50,000 rows take some milliseconds."""
    starts = range(0, len(vectors), _SCANNED)
    cosines = np.concatenate([vectors[n : n + _SCANNED] @ wanted for n in starts]) / _SCALE
    best = np.argpartition(-cosines, min(limit, len(cosines) - 1))[:limit]
    return sorted(zip(best.tolist(), cosines[best].tolist(), strict=True), key=lambda x: -x[1])
