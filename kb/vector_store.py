"""A matrix of vectors, each with the place of its passage, in memory or mapped from disk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kb.passage import Passage
from kb.vectors import VECTOR, Embed, Records, nearest, wanted_vector

ROW = np.dtype([*VECTOR.descr, ("source", "S16"), ("document", "S16"), ("position", np.uint32)])


class Place(NamedTuple):
    """As the store of passages indexes it: the first two are digests."""

    source: str
    document: str
    position: int


class VectorStore:
    def __init__(self, rows: Records, embed: Embed) -> None:
        self._rows, self._embed = rows, embed

    def nearest(self, text: str, limit: int) -> list[tuple[Place, float]]:
        wanted = wanted_vector(text, self._embed) if len(self._rows) else None
        found = () if wanted is None else nearest(self._rows["vector"], wanted, limit)
        rows = ((self._rows[number], cosine) for number, cosine in found)
        return [
            (Place(row["source"].decode(), row["document"].decode(), int(row["position"])), cosine)
            for row, cosine in rows
        ]


def placed(vectors: Records, places: Sequence[Place]) -> Records:
    rows = np.zeros(len(places), ROW)
    rows["text"], rows["vector"] = vectors["text"], vectors["vector"]
    for field, column in zip(Place._fields, zip(*places, strict=True), strict=False):
        rows[field] = column
    return rows


def has_meaning(passage: Passage) -> bool:
    return bool(passage.text) and not passage.redirect
