"""Builds the next generation beside the published one, then swaps the manifest."""

import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from filelock import FileLock, Timeout

from kb.errors import StoreError
from kb.index.archive import ARCHIVES, read_archive, write_archive
from kb.index.manifest import MANIFEST, Manifest, Store
from kb.passage import Passage
from kb.passage_store import SCHEMA_VERSION, PassageStore

LOCK = "hopgraph.lock"
STORES = "stores"
_REBUILD_SHARE = 0.2  # of dropped passages, past which word statistics have drifted too far


class Draft:
    """The next generation. Readers see none of it until `writing` ends without an error."""

    def __init__(self, root: Path, published: Manifest) -> None:
        self.root, self._published = root, published
        self.sources = deepcopy(published.sources)

    def passages(self, source: str) -> Iterator[Passage]:
        return read_archive(self.root, self.sources[source]) if source in self.sources else iter(())

    def put(self, source: str, passages: Iterable[Passage], fingerprint: str = "") -> None:
        """Replaces a source; if `passages` fails part-way, the source stays as it was."""
        self.sources[source] = write_archive(self.root, passages, fingerprint)

    def drop(self, source: str) -> None:
        del self.sources[source]

    def publish(self) -> None:
        old = self._published
        if self.sources == old.sources and is_current(self.root, old):
            return
        new = Manifest(old.generation + 1, dict(old.stores), self.sources)
        new.stores["passages"] = self._build_passages(f"{STORES}/passages-{new.generation}")
        new.publish(self.root)

    def _build_passages(self, folder: str) -> Store:
        old = self._published
        outdated = [name for name in old.sources if old.sources[name] != self.sources.get(name)]
        dropped = sum(old.sources[name].counts.get("passages", 0) for name in outdated)
        if is_current(self.root, old):
            dropped += old.stores["passages"].dropped
        if is_current(self.root, old) and dropped <= _REBUILD_SHARE * old.count("passages"):
            _clone(self.root / old.stores["passages"].folder, self.root / folder)
            store = PassageStore.open(self.root / folder)
            fresh = [name for name in self.sources if self.sources[name] != old.sources.get(name)]
        else:
            (self.root / folder).mkdir(parents=True)
            store = PassageStore.create(self.root / folder)
            outdated, fresh, dropped = [], list(self.sources), 0
        with store.writing() as writer:
            for name in outdated:
                writer.drop_source(name)
            for name in fresh:
                writer.add(self.passages(name))
        return Store(folder, SCHEMA_VERSION, dropped)


def is_current(root: Path, manifest: Manifest) -> bool:
    """Whether the passage store is there, and has the schema that this release searches."""
    store = manifest.stores.get("passages")
    return store is not None and store.schema == SCHEMA_VERSION and (root / store.folder).is_dir()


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
    except (OSError, EOFError, zlib.error, ValueError) as error:  # tantivy raises ValueError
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
        if not (root / MANIFEST).exists():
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


def _clone(folder: Path, copy: Path) -> None:
    """tantivy never changes a file in place, so two generations can share one."""
    copy.mkdir()
    for file in folder.iterdir():
        if file.suffix != ".lock":
            try:
                os.link(file, copy / file.name)
            except OSError:  # FAT and many network drives have no hard links
                shutil.copy(file, copy)
