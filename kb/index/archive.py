"""Each source's passages as gzipped JSON Lines: the copy that outlives any store's library."""

import gzip
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from uuid import uuid4

from kb.index.manifest import Source
from kb.passage import Passage
from kb.passage_store import passage_from_json, passage_to_json

ARCHIVES = "archives"


def write_archive(root: Path, passages: Iterable[Passage], fingerprint: str = "") -> Source:
    name = f"{ARCHIVES}/{uuid4().hex}.jsonl.gz"
    counts = {"documents": 0, "passages": 0}
    (root / ARCHIVES).mkdir(exist_ok=True)
    with (root / name).open("wb") as file:
        with gzip.open(file, "wb", compresslevel=3) as lines:
            for passage in passages:
                lines.write(passage_to_json(passage) + b"\n")
                counts["documents"] += passage.position == 0
                counts["passages"] += 1
        file.flush()
        os.fsync(file.fileno())
    return Source(name, counts, fingerprint)


def read_archive(root: Path, source: Source) -> Iterator[Passage]:
    with gzip.open(root / source.archive, "rb") as lines:
        yield from map(passage_from_json, lines)
