"""An index in a folder, as the rest of hopgraph uses it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from kb.errors import StoreError
from kb.index import sync
from kb.index.archive import read_archive
from kb.index.generation import is_current, writing
from kb.index.manifest import FORMAT, MANIFEST, Manifest
from kb.passage_store import PassageStore


class LocalIndex:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self._opened: tuple[tuple[int, int] | None, PassageStore] | None = None

    def add(self, paths: Iterable[Path] = (), records: Sequence[object] = ()) -> sync.Changes:
        changes = sync.Changes()
        with writing(self.root) as draft:
            sync.add_paths(draft, paths, changes)
            if records:
                sync.add_records(draft, records, changes)
        return changes

    def remove(self, targets: Iterable[str]) -> sync.Changes:
        Manifest.read(self.root)  # unlike `add`, this never creates an index
        with writing(self.root) as draft:
            return sync.remove(draft, targets, self.passages().sources_of)

    def info(self) -> dict[str, int]:
        manifest = Manifest.read(self.root)
        counts = {what: manifest.count(what) for what in ("documents", "passages", "triples")}
        files = sum(map(bool, manifest.sources))
        return counts | {"files": files, "format": FORMAT, "generation": manifest.generation}

    def passages(self) -> PassageStore:
        """The generation published now. It stays readable after a writer has replaced it."""
        while True:
            stamp = self._stamp()
            if self._opened and self._opened[0] == stamp:
                return self._opened[1]
            try:
                self._opened = stamp, self._open(Manifest.read(self.root))
            except (OSError, EOFError, ValueError) as error:
                if self._stamp() == stamp:  # otherwise a writer swept it away as we opened it
                    raise StoreError(f"cannot open the index at {self.root}: {error}") from error

    def close(self) -> None:
        self._opened = None

    def _open(self, manifest: Manifest) -> PassageStore:
        if is_current(self.root, manifest):
            return PassageStore.open(self.root / manifest.stores["passages"].folder)
        # Only a writer may change the folder, and the next one will rebuild the store there.
        archives = (read_archive(self.root, source) for source in manifest.sources.values())
        return PassageStore.in_memory(passage for archive in archives for passage in archive)

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.root / MANIFEST)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
