"""Builds the next generation beside the published one, then swaps the manifest."""

import logging
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from kb.errors import StoreError
from kb.index import health, recovery
from kb.index.checksums import seal, share
from kb.index.draft import Draft
from kb.index.fact_stores import build_endpoint_names, build_facts
from kb.index.manifest import ARCHIVES, MANIFEST, STORES, Manifest
from kb.index.mending import described, mend
from kb.index.passage_stores import build_passages, open_passages
from kb.index.table_stores import build_tables
from kb.index.vector_stores import UNFINISHED, build_vectors
from kb.passage_store import PassageStore
from kb.text.words import analyser_fingerprint

LOCK = "hopgraph.lock"
_log = logging.getLogger("hopgraph")


class LocalDraft(Draft):
    """It begins by mending what is damaged. Readers see none of it until it is published."""

    def __init__(self, root: Path, published: Manifest) -> None:
        super().__init__(root, published, str(root))
        broken = health.damaged_stores(root, published)
        self._sound = published.without_stores(broken)
        damaged = health.damaged_archives(root, published)
        self._lost = [name for name in damaged if not mend(self, self._sound, name)]
        mended = (published.sources[name] for name in damaged if name not in self._lost)
        self.repaired = [*broken.values(), *(str(root / source.archive) for source in mended)]
        # To update a store takes the old archives.
        rebuilt = published.stores.keys() - {"vectors"} if damaged else set()
        self._kept = self._sound.without_stores(rebuilt | health.outdated_stores(published))

    def give_up_lost(self) -> list[str]:
        """Drops the sources whose only copy is damaged, and returns them."""
        for name in self._lost:
            if (archive := self.root / self.sources.pop(name).archive).is_file():
                kept = recovery.set_aside(self.root, archive)
                _log.warning("What is left of %s is in %s.", described(name), kept)
        return list(map(described, self._lost))

    def spelled(self, path: str) -> str:
        """From the index's folder, so that it stays the same when the two are moved together."""
        try:
            return os.path.relpath(path, self.root)
        except ValueError:  # on another of Windows's drives
            return path

    def admit_triples(self, name: str) -> None:
        pass

    def sources_of(self, document: str) -> set[str]:
        return self._passage_store.sources_of(document) & self.sources.keys()

    def publish(self) -> None:
        self._refuse_loss()
        old = self._kept
        new = Manifest(old.generation + 1, {}, self.sources, analyser=analyser_fingerprint())
        for build in (build_passages, build_facts, build_endpoint_names, build_tables):
            new.stores |= build(self.root, old, new)
        new.stores |= build_vectors(self.root, old, new, self._embed, self._vectors_asked)
        for store in new.stores.values():
            share(self.root / store.folder)
        seal(self.root, new, known=old)
        if replace(new, generation=old.generation).encoded() != self._published.encoded():
            new.publish(self.root)
        if new.stores.get("vectors") != old.stores.get("vectors"):
            (self.root / UNFINISHED).unlink(missing_ok=True)

    @cached_property
    def _passage_store(self) -> PassageStore:
        readable = {name: own for name, own in self.sources.items() if name not in self._lost}
        return open_passages(self.root, replace(self._sound, sources=readable))

    def _refuse_loss(self) -> None:
        for name in self._lost:
            if (source := self._published.sources[name]) == self.sources.get(name):
                raise StoreError(
                    f"{self.root / source.archive} is damaged or missing, and was the only copy of "
                    f"{described(name)}; restore it from a backup, or give it up with "
                    "`hopgraph add --repair`"
                )


@contextmanager
def writing(root: Path) -> Iterator[LocalDraft]:
    """Holds the writer's lock, creating the index if need be."""
    existed = root.exists()
    try:
        _refuse_foreign(root)
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / LOCK, timeout=0):
            manifest, restored = _sweep(root)
            try:
                draft = LocalDraft(root, manifest)
                draft.repaired += restored
                yield draft
                draft.publish()
            finally:
                _sweep(root)
    except Timeout as error:
        raise StoreError(f"another writer holds the index at {root}; try again later") from error
    except (OSError, EOFError, zlib.error, sqlite3.Error, ValueError) as error:  # and tantivy's
        raise StoreError(f"cannot write the index at {root}: {error}") from error
    finally:
        if not existed:
            _remove_if_unused(root)


def _refuse_foreign(root: Path) -> None:
    """A folder with only our lock is a first `add` that was cut short."""
    is_new = not root.exists() or (root.is_dir() and not os.listdir(root))
    if not (is_new or (root / LOCK).exists() or recovery.has_remains(root)):
        recovery.published(root)


def _remove_if_unused(root: Path) -> None:
    with suppress(OSError), FileLock(root / LOCK, timeout=0):
        if not (root / MANIFEST).exists() and not (root / UNFINISHED).exists():
            shutil.rmtree(root)


def _sweep(root: Path) -> tuple[Manifest, list[str]]:
    """Deletes whatever the manifest does not name. Returns what `recovery.restored` does."""
    manifest, restored = recovery.restored(root)
    kept = set(manifest.named())
    for archive in recovery.archives_in(root):
        if f"{ARCHIVES}/{archive.name}" not in kept:
            archive.unlink()
    for folder in root.glob(f"{STORES}/*"):
        if f"{STORES}/{folder.name}" not in kept:
            shutil.rmtree(folder, ignore_errors=True)  # Windows keeps what a reader has open
    return manifest, restored
