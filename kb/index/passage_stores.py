"""Builds and opens an index's store of passages."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from kb.index.archive import read_passages
from kb.index.manifest import Manifest, Store
from kb.passage import Passage
from kb.passage_store import SCHEMA_VERSION, PassageStore
from kb.vector_store import VectorStore

_REBUILD_SHARE = 0.2  # of dropped passages, past which word statistics have drifted too far


def open_passages(
    root: Path, manifest: Manifest, vectors: VectorStore | None = None
) -> PassageStore:
    if store := manifest.usable(root, "passages", SCHEMA_VERSION):
        return PassageStore.open(root / store.folder, vectors)
    # Only a writer may change the folder, and the next one will rebuild the store there.
    every = _passages(root, manifest, list(manifest.holding("passages")))
    return PassageStore.in_memory(every, vectors)


def build_passages(root: Path, old: Manifest, new: Manifest) -> dict[str, Store]:
    previous = old.usable(root, "passages", SCHEMA_VERSION)
    outdated, fresh = new.changes_since(old, "passages")
    if previous and not outdated and not fresh:
        return {"passages": previous}
    folder = new.folder_for("passages")
    dropped = sum(old.sources[name].counts["passages"] for name in outdated)
    dropped += previous.dropped if previous else 0
    # A deleted passage lingers in tantivy's files, so a document that is gone needs a rebuild.
    only_edits = _documents(root, old, outdated) <= _documents(root, new, fresh if outdated else [])
    if previous and only_edits and dropped <= _REBUILD_SHARE * old.count("passages"):
        _clone(root / previous.folder, root / folder)
        store = PassageStore.open(root / folder)
        store.drop(outdated)
    else:
        (root / folder).mkdir(parents=True)
        store = PassageStore.create(root / folder)
        fresh, dropped = list(new.holding("passages")), 0
    store.add(_passages(root, new, fresh))
    return {"passages": Store(folder, SCHEMA_VERSION, dropped)}


def _passages(root: Path, manifest: Manifest, sources: list[str]) -> Iterator[Passage]:
    return (passage for name in sources for passage in read_passages(root, manifest.sources[name]))


def _documents(root: Path, manifest: Manifest, sources: list[str]) -> set[tuple[str, str]]:
    return {(passage.source, passage.document) for passage in _passages(root, manifest, sources)}


def _clone(folder: Path, copy: Path) -> None:
    """tantivy never changes a file in place, so two generations can share one."""
    copy.mkdir()
    for file in folder.iterdir():
        if file.suffix != ".lock":
            try:
                os.link(file, copy / file.name)
            except OSError:  # FAT and many network drives have no hard links
                shutil.copy(file, copy)
