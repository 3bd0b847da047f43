"""Passages' vectors, for search by meaning. Whoever has the model hands in a function."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from kb.errors import ModelError
from kb.passage import Passage

DIM = 384
MOST_BY_DEFAULT = 50_000  # passages; that many take one core about four minutes
VECTOR = np.dtype([("text", np.uint64), ("vector", np.int8, DIM)])  # `text` is a digest

Embed = Callable[[Sequence[str]], NDArray[np.float32]]  # [texts, DIM] of length 1, or a ModelError
Records = NDArray[np.void]

_SCALE = 400  # no number of a unit vector this long is much above 0.3
PROBE = "The harbour office renews 240 mooring permits each March."  # its vector tells the model
_SAME_MODEL = 0.97  # a cosine; the model's precisions agree to 0.999, and its kin to under 0.8


def embedded_text(passage: Passage) -> str:
    return f"{passage.caption}: {passage.text}" if passage.caption else passage.text


def text_digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


class VectorLog:
    """Embeds a text only once, and keeps its vector in a file, so that a stopped job can go on."""

    def __init__(self, path: Path | None, embed: Embed, known: Iterable[Records] = ()) -> None:
        self.embed, self._path = embed, path
        self._vectors: dict[int, NDArray[np.int8]] = {}
        for records in known:
            self._remember(records)
        if path and path.exists():
            os.truncate(path, path.stat().st_size // VECTOR.itemsize * VECTOR.itemsize)
            self._remember(np.fromfile(path, VECTOR))

    def __call__(self, texts: Sequence[str]) -> Records:
        digests = list(map(text_digest, texts))
        new = {d: text for d, text in zip(digests, texts, strict=True) if d not in self._vectors}
        if new:
            made = zip(new, rounded(self.embed(list(new.values()))), strict=True)
            self._remember(records := np.array(list(made), VECTOR))
            if self._path:
                with self._path.open("ab") as file:
                    file.write(records.tobytes())
        return np.array([(digest, self._vectors[digest]) for digest in digests], VECTOR)

    def _remember(self, records: Records) -> None:
        self._vectors.update(zip(records["text"].tolist(), records["vector"], strict=True))


def no_model(_texts: Sequence[str]) -> NoReturn:
    """For a log that is only to give the vectors that it knows."""
    raise ModelError("a passage has no vector, and none are to be made")


def model_fingerprint(embed: Embed) -> str:
    return rounded(embed([PROBE])).tobytes().hex()


def is_same_model(one: str, other: str) -> bool:
    """Vectors that were stored without a fingerprint are trusted."""
    if not (one and other):
        return True
    a, b = (np.frombuffer(bytes.fromhex(own), np.int8).astype(float) for own in (one, other))
    return bool(a @ b >= _SAME_MODEL * np.linalg.norm(a) * np.linalg.norm(b))


def only_if_same(embed: Embed, fingerprint: str) -> Embed:
    """For a search: another model's vectors would find passages at random."""
    is_same = cache(lambda: is_same_model(fingerprint, model_fingerprint(embed)))

    def checked(texts: Sequence[str]) -> NDArray[np.float32]:
        if not is_same():
            raise ModelError(
                "the index's vectors are another model's; `hopgraph add --repair --vectors` "
                "makes them anew"
            )
        return embed(texts)

    return checked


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
    # Not `@`, whose threads go on spinning, and halve the speed of the model that runs next.
    cosines = np.einsum("rd,d->r", vectors, wanted) / _SCALE
    best = np.argpartition(-cosines, min(limit, len(cosines) - 1))[:limit]
    return sorted(zip(best.tolist(), cosines[best].tolist(), strict=True), key=lambda x: -x[1])
