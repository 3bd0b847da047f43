"""An index in a folder, as the rest of hopgraph uses it.

The stores' libraries are imported late, so that `info` is quick.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from kb.errors import StoreError
from kb.index.changes import Additions, Changes
from kb.index.correction_file import CorrectionFile
from kb.index.index import Generation
from kb.index.manifest import MANIFEST, Manifest
from kb.index.recovery import archives_in, published

if TYPE_CHECKING:
    from kb.passage import Passage
    from kb.passage_store import PassageStore
    from kb.vectors import Embed


class LocalIndex:
    def __init__(self, root: Path, embed: Embed | None = None) -> None:
        self.root, self._embed = root.expanduser().resolve(), embed
        self.corrections = CorrectionFile(self.root)
        self._opened: tuple[tuple[int, int] | None, Generation] | None = None
        self._parts: WeakSet[Any] = WeakSet()  # of every generation that is still referred to

    def add(self, additions: Additions) -> Changes:
        from kb.index import generation, sync

        if additions.repair and not self.root.exists():
            published(self.root)  # raises, since there is nothing to repair
        with generation.writing(self.root) as draft:
            given_up = draft.give_up_lost() if additions.repair else []
            draft.allow_vectors(self._embed, additions.vectors)
            changes = sync.add(draft, additions)
        changes.removed += given_up
        changes.repaired += draft.repaired
        return changes

    def remove(self, targets: list[str]) -> Changes:
        from kb.index import generation, removal

        if not archives_in(self.root):
            published(self.root)  # unlike `add`, this never creates an index
        with generation.writing(self.root) as draft:
            changes = removal.remove(draft, targets)
        changes.repaired += draft.repaired
        return changes

    def info(self) -> dict[str, int]:
        manifest = published(self.root)
        return manifest.summary() | {"format": manifest.format, "generation": manifest.generation}

    def fingerprints(self) -> dict[str, str]:
        return published(self.root).fingerprints()

    def passages(self, targets: list[str], *, resolve: bool = True) -> Iterator[Passage]:
        from kb.index.archive import read_passages
        from kb.index.targets import chosen_passages

        stamp, manifest = self._stamp(), published(self.root)
        store = cache(lambda: self._passage_store(manifest))
        try:
            yield from chosen_passages(
                manifest.sources,
                targets,
                lambda name: read_passages(self.root, manifest.sources[name]),
                lambda document: store().sources_of(document),
                resolve,
            )
        except StoreError as error:
            if self._stamp() == stamp:
                raise
            raise StoreError(
                f"the index at {self.root} changed as it was read; try again"
            ) from error

    def triples(self) -> Iterator[str]:
        tables = self.current().tables
        return tables.lines() if tables else iter(())

    def current(self) -> Generation:
        """The generation that is published now."""
        return self._current(thorough=False)

    def check(self) -> None:
        self.close()
        self._current(thorough=True)

    def close(self) -> None:
        """A question's objects refer to the stores until they are collected, which may be late."""
        self._opened = None
        while self._parts:
            self._parts.pop().close()

    def _current(self, *, thorough: bool) -> Generation:
        from kb.index import health

        while True:
            stamp = self._stamp()
            if self._opened and self._opened[0] == stamp:
                return self._opened[1]
            try:
                manifest = health.for_reading(self.root, published(self.root), thorough=thorough)
                self._opened = stamp, self._open(manifest)
            except (OSError, EOFError, ValueError, RuntimeError, StoreError) as error:
                if self._stamp() != stamp:
                    continue  # a writer swept it away as we opened it
                if isinstance(error, StoreError):
                    raise
                raise health.unopenable(self.root, error) from error

    def _open(self, manifest: Manifest) -> Generation:
        from kb.index.fact_stores import open_classes, open_endpoint_names, open_facts
        from kb.index.passage_stores import open_passages
        from kb.index.table_stores import open_tables
        from kb.index.vector_stores import open_vectors

        vectors = open_vectors(self.root, manifest, self._embed)
        passages = open_passages(self.root, manifest, vectors)
        facts = open_facts(self.root, manifest)
        names = {u: open_endpoint_names(self.root, manifest, u) for u in manifest.holding("names")}
        tables = open_tables(self.root, manifest, passages.at)
        classes = open_classes(self.root, manifest, facts) if facts else None
        generation = Generation(passages, len(passages), facts, names, tables, classes)
        self._parts.update(generation.parts())
        return generation

    def _passage_store(self, manifest: Manifest) -> PassageStore:
        from kb.index import health
        from kb.index.passage_stores import open_passages

        alone = manifest.without_stores(manifest.stores.keys() - {"passages"})
        try:
            return open_passages(self.root, health.for_reading(self.root, alone))
        except OSError as error:
            raise health.unopenable(self.root, error) from error

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.root / MANIFEST)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
