"""Builds and opens an index's vectors. Unlike the other stores, they may cover only some files."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import numpy as np

from kb.errors import ModelError
from kb.index.archive import read_passages
from kb.index.manifest import Manifest, Store
from kb.passage_store import digest, vector_rows
from kb.vector_store import ROW, VectorStore
from kb.vectors import MOST_BY_DEFAULT, Embed, Records, VectorLog

SCHEMA_VERSION = 1  # raise it with any change to the model or to the text that it is shown
UNFINISHED = "unfinished-vectors"  # what an `add` had made when it was cut short
_ROWS, _COVERED = "rows", "sources.json"
_log = logging.getLogger("hopgraph")


def open_vectors(root: Path, manifest: Manifest, embed: Embed | None) -> VectorStore | None:
    return VectorStore(_stored(root, manifest)[0], embed) if embed else None


def wants_vectors(asked: bool | None, lacking: int) -> bool:
    if asked is None and lacking > MOST_BY_DEFAULT:
        _log.warning(
            f"{lacking:,} passages are too many to get vectors unasked, so they are searched by "
            "their words alone. `add --vectors` makes them."
        )
        return False
    return asked is not False


def warn_of_no_model(error: ModelError) -> None:
    _log.warning("Made no vectors, so the new passages are searched by their words: %s", error)


def build_vectors(
    root: Path, old: Manifest, new: Manifest, embed: Embed | None, asked: bool | None
) -> dict[str, Store]:
    """Keeps the vectors of unchanged files, and makes those that are lacking, if it may."""
    rows, covered = _stored(root, old)
    sources = new.holding("passages")
    kept = [name for name in covered if sources.get(name) == old.sources[name]]
    lacking = sorted(sources.keys() - kept)
    made: list[Records] = []
    if not (embed and lacking and wants_vectors(asked, new.count("passages") - len(rows))):
        # With no new text, as when a record is removed, no model is needed.
        lacking, embed = [name for name in lacking if name in covered], _no_model
    if lacking:
        passages = (p for name in lacking for p in read_passages(root, sources[name]))
        try:
            made = list(vector_rows(passages, VectorLog(root / UNFINISHED, embed, [rows])))
            kept += lacking
        except ModelError as error:
            if embed is not _no_model:
                warn_of_no_model(error)
    if not kept:
        return {}
    if kept == covered and not made:
        return {"vectors": old.stores["vectors"]}
    unchanged = [digest(name).encode() for name in kept if not (made and name in lacking)]
    parts, folder = [rows[np.isin(rows["source"], unchanged)], *made], new.folder_for("vectors")
    (root / folder).mkdir(parents=True)
    with (root / folder / _ROWS).open("wb") as file:
        file.writelines(part.tobytes() for part in parts)
    (root / folder / _COVERED).write_text(json.dumps(kept))
    return {"vectors": Store(folder, SCHEMA_VERSION, size=sum(map(len, parts)))}


def _no_model(_texts: Sequence[str]) -> NoReturn:
    raise ModelError("no vectors are to be made")


def _stored(root: Path, manifest: Manifest) -> tuple[Records, list[str]]:
    """The rows, and the sources that they cover."""
    store = manifest.usable(root, "vectors", SCHEMA_VERSION)
    if not store:
        return np.zeros(0, ROW), []
    folder = root / store.folder
    rows = np.memmap(folder / _ROWS, ROW, "r") if store.size else np.zeros(0, ROW)
    return rows, json.loads((folder / _COVERED).read_bytes())
