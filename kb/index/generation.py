"""Builds the next generation beside the published one, then swaps the manifest."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from filelock import FileLock, Timeout

from kb.errors import StoreError
from kb.index.archive import ARCHIVES, read_passages
from kb.index.fact_stores import build_endpoint_names, build_facts
from kb.index.manifest import MANIFEST, STORES, Manifest, Source
from kb.index.passage_stores import build_passages
from kb.index.table_stores import build_tables
from kb.index.vector_stores import UNFINISHED, build_vectors
from kb.passage import Passage
from kb.vectors import Embed

LOCK = "hopgraph.lock"


class Draft:
    """The next generation. Readers see none of it until `writing` ends without an error."""

    def __init__(self, root: Path, published: Manifest) -> None:
        self.root, self._published = root, published
        self.sources: dict[str, Source] = deepcopy(published.sources)
        self._embed: Embed | None = None
        self._vectors_asked: bool | None = None

    def allow_vectors(self, embed: Embed | None, asked: bool | None) -> None:
        """Unless they are `asked` for, they are made only for so many passages."""
        self._embed, self._vectors_asked = embed, asked

    def admit_triples(self, name: str) -> None:
        """Raises, in an index that cannot hold any."""

    def passages(self, source: str) -> Iterator[Passage]:
        known = self.sources.get(source)
        return read_passages(self.root, known) if known else iter(())

    def publish(self) -> None:
        old = self._published
        new = Manifest(old.generation + 1, {}, self.sources)
        for build in (build_passages, build_facts, build_endpoint_names, build_tables):
            new.stores |= build(self.root, old, new)
        new.stores |= build_vectors(self.root, old, new, self._embed, self._vectors_asked)
        if (new.stores, new.sources) != (old.stores, old.sources):
            new.publish(self.root)
        if new.stores.get("vectors") != old.stores.get("vectors"):
            (self.root / UNFINISHED).unlink(missing_ok=True)


@contextmanager
def writing(root: Path) -> Iterator[Draft]:
    """Holds the writer's lock, creating the index if need be."""
    _refuse_foreign(root)
    existed = root.exists()
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / LOCK, timeout=0):
            try:
                draft = Draft(root, _sweep(root))
                yield draft
                draft.publish()
            finally:
                _sweep(root)
    except Timeout as error:
        raise StoreError(f"another writer holds the index at {root}; try again later") from error
    except (
        OSError,
        EOFError,
        zlib.error,
        sqlite3.Error,
        ValueError,
    ) as error:  # the last is tantivy's
        raise StoreError(f"cannot write the index at {root}: {error}") from error
    finally:
        if not existed:
            _remove_if_unused(root)


def _refuse_foreign(root: Path) -> None:
    """A folder with our lock but no manifest is a first `add` that was cut short."""
    if root.exists() and not (root.is_dir() and ((root / LOCK).exists() or not os.listdir(root))):
        Manifest.read(root)


def _remove_if_unused(root: Path) -> None:
    with suppress(OSError), FileLock(root / LOCK, timeout=0):
        if not (root / MANIFEST).exists() and not (root / UNFINISHED).exists():
            shutil.rmtree(root)


def _sweep(root: Path) -> Manifest:
    """Deletes whatever the published manifest does not name, and returns that manifest."""
    manifest = Manifest.read(root) if (root / MANIFEST).exists() else Manifest()
    kept = {root / store.folder for store in manifest.stores.values()}
    kept |= {root / source.archive for source in manifest.sources.values()}
    for archive in set(root.glob(f"{ARCHIVES}/*")) - kept:
        archive.unlink()
    for folder in set(root.glob(f"{STORES}/*")) - kept:
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps files that a reader has open
    return manifest
