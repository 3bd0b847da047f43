"""Keeps a store of passages as small segments, of which a change rewrites only those it touches.

tantivy leaves a deleted passage in its files and its word counts until it next merges them, and
cannot be told when to merge. So nothing is ever deleted: new segments are written in a scratch
index, and listed beside those that stay.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kb.passage import Passage
from kb.passage_store import PassageStore
from kb.tantivy_folders import META

Segment = dict[str, Any]  # as tantivy lists it
_LARGEST = 31_900  # passages: eight commits, which tantivy merges into one segment
_SIZE_CLASSES, _MOST_OF_A_CLASS = (3_000, 16_000), 8  # more small segments would slow searches


def write_segments(
    folder: Path,
    fresh: Iterable[Passage],
    previous: Path | None = None,
    stale: Collection[Passage] = (),
) -> None:
    """A new store, with the `previous` one's passages but the `stale` ones, and the `fresh`."""
    folder.mkdir(parents=True)
    segments: list[Segment] = []
    if previous:
        old, listed = PassageStore.open(previous), _meta(previous)["segments"]
        touched = _touched(old, listed, stale)
        segments += (
            _adopted(s, previous, folder) for n, s in enumerate(listed) if n not in touched
        )
        held = (p for n in sorted(touched) for p in old.in_segment(n, listed[n]["max_doc"]))
        fresh = chain((passage for passage in held if passage not in stale), fresh)
    left = iter(fresh)
    while (meta := _write(islice(left, _LARGEST), folder))["segments"]:
        segments += meta["segments"]
    (folder / META).write_text(json.dumps(meta | {"segments": segments}))
    PassageStore.open(folder)  # nothing is published that does not open


def _touched(store: PassageStore, listed: list[Segment], stale: Collection[Passage]) -> set[int]:
    touched: set[int] = set()
    for document in {passage.document for passage in stale}:
        if len(touched) < len(listed):
            touched |= store.segments_with(document)
    for size in _SIZE_CLASSES:
        small = {number for number, segment in enumerate(listed) if segment["max_doc"] < size}
        if len(small) >= _MOST_OF_A_CLASS:
            return touched | small
    return touched


def _write(passages: Iterable[Passage], folder: Path) -> dict[str, Any]:
    (scratch := folder / "scratch").mkdir()
    PassageStore.create(scratch).add(passages)
    meta = _meta(scratch)
    for segment in meta["segments"]:
        _adopted(segment, scratch, folder)
    shutil.rmtree(scratch, ignore_errors=True)
    return meta


def _adopted(segment: Segment, origin: Path, folder: Path) -> Segment:
    """tantivy never changes a file in place, so two generations can share one."""
    for file in origin.glob(f"{segment['segment_id'].replace('-', '')}.*"):
        try:
            os.link(file, folder / file.name)
        except OSError:  # FAT and many network drives have no hard links
            shutil.copy(file, folder)
    return segment


def _meta(folder: Path) -> dict[str, Any]:
    return json.loads((folder / META).read_bytes())  # type: ignore[no-any-return]
