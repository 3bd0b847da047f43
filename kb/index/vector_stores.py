"""Builds and opens an index's vectors. Unlike the other stores, they may cover only some files."""

import json
import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kb.errors import ModelError
from kb.index.archive import read_passages
from kb.index.manifest import Manifest, Store
from kb.passage_store import digest, vector_rows
from kb.vector_store import ROW, VectorStore
from kb.vectors import (
    MOST_BY_DEFAULT,
    PROBE,
    Embed,
    Records,
    VectorLog,
    is_same_model,
    model_fingerprint,
    no_model,
    only_if_same,
)

SCHEMA_VERSION = 1  # raise it with any change to the shipped model or to the text that it is shown
UNFINISHED = "unfinished-vectors"  # what an `add` had made when it was cut short
_ROWS, _COVERED, _MODEL = "rows", "sources.json", "model"
_log = logging.getLogger("hopgraph")


class Plan(NamedTuple):
    embed: Embed
    model: str  # its fingerprint
    is_anew: bool  # the stored vectors are another model's


def open_vectors(root: Path, manifest: Manifest, embed: Embed | None) -> VectorStore | None:
    rows, _, model = _stored(root, manifest)
    return VectorStore(rows, only_if_same(embed, model)) if embed else None


def plan_vectors(
    embed: Embed | None, asked: bool | None, made_by: str, lacking: int, passages: int
) -> Plan | None:
    """None where none are to be made. The model is loaded only if some lack, or are asked for."""
    if not (embed and (lacking or asked) and _is_wanted(asked, lacking)):
        return None
    try:
        model = model_fingerprint(embed)
    except ModelError as error:
        _log.warning("Made no vectors, so new passages are searched by their words: %s", error)
        return None
    if is_same_model(made_by, model):
        return Plan(embed, made_by or model, is_anew=False)
    _log.warning("The index's vectors are another model's, so all must be made anew.")
    return Plan(embed, model, is_anew=True) if _is_wanted(asked, passages) else None


def build_vectors(
    root: Path, old: Manifest, new: Manifest, embed: Embed | None, asked: bool | None
) -> dict[str, Store]:
    """Keeps the vectors of unchanged files, and makes those that are lacking, if it may."""
    rows, covered, model = _stored(root, old)
    sources, total = new.holding("passages"), new.count("passages")
    kept = [name for name in covered if sources.get(name) == old.sources[name]]
    lacking = sorted(sources.keys() - kept)
    plan = plan_vectors(embed, asked, model, max(total - len(rows), 1) if lacking else 0, total)
    if plan and plan.is_anew:
        rows, kept, lacking = rows[:0], [], sorted(sources)
    if not plan:  # with no new text, as when a record is removed, no model is needed
        lacking = sorted(set(lacking).intersection(covered))
    made: list[Records] = []
    if lacking:
        passages = (p for name in lacking for p in read_passages(root, sources[name]))
        try:
            made = list(vector_rows(passages, _log_for(root / UNFINISHED, plan, rows)))
        except ModelError:
            lacking = []
    if not (kept or lacking):
        return {}
    if kept == covered and not lacking:
        return {"vectors": old.stores["vectors"]}
    unchanged = [digest(name).encode() for name in kept]
    parts, folder = [rows[np.isin(rows["source"], unchanged)], *made], new.folder_for("vectors")
    (root / folder).mkdir(parents=True)
    with (root / folder / _ROWS).open("wb") as file:
        file.writelines(part.tobytes() for part in parts)
    (root / folder / _COVERED).write_text(json.dumps(kept + lacking))
    (root / folder / _MODEL).write_text(plan.model if plan else model)
    return {"vectors": Store(folder, SCHEMA_VERSION, size=sum(map(len, parts)))}


def _is_wanted(asked: bool | None, lacking: int) -> bool:
    if asked is None and lacking > MOST_BY_DEFAULT:
        _log.warning(
            f"{lacking:,} passages are too many to get vectors unasked, so they are searched by "
            "their words alone. `add --vectors` makes them."
        )
        return False
    return asked is not False


def _log_for(path: Path, plan: Plan | None, known: Records) -> VectorLog:
    """A log opens with the probe's vector, so that another model's is not taken up."""
    if not plan:
        return VectorLog(None, no_model, [known])
    log = VectorLog(path, plan.embed, [known])
    if is_same_model(log([PROBE])["vector"].tobytes().hex(), plan.model):
        return log
    path.unlink()
    return _log_for(path, plan, known)


def _stored(root: Path, manifest: Manifest) -> tuple[Records, list[str], str]:
    """The rows, the sources that they cover, and the fingerprint of their model."""
    store = manifest.usable(root, "vectors", SCHEMA_VERSION)
    if not store:
        return np.zeros(0, ROW), [], ""
    folder = root / store.folder
    rows = np.memmap(folder / _ROWS, ROW, "r") if store.size else np.zeros(0, ROW)
    model = (folder / _MODEL).read_text() if (folder / _MODEL).exists() else ""
    return rows, json.loads((folder / _COVERED).read_bytes()), model
