"""An index in a folder, as the rest of hopgraph uses it.

The stores' libraries are imported late, so that `info` is quick.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import StoreError
from kb.index.changes import Additions, Changes
from kb.index.correction_file import CorrectionFile
from kb.index.index import Generation
from kb.index.manifest import MANIFEST, Manifest

if TYPE_CHECKING:
    from kb.passage import Passage
    from kb.vectors import Embed


class LocalIndex:
    def __init__(self, root: Path, embed: Embed | None = None) -> None:
        self.root, self._embed = root.expanduser().resolve(), embed
        self.corrections = CorrectionFile(self.root)
        self._opened: tuple[tuple[int, int] | None, Generation] | None = None

    def add(self, additions: Additions) -> Changes:
        from kb.index import generation, sync

        with generation.writing(self.root) as draft:
            draft.allow_vectors(self._embed, additions.vectors)
            return sync.add(draft, additions)

    def remove(self, targets: list[str]) -> Changes:
        from kb.index import generation, passage_stores, sync

        Manifest.read(self.root)  # unlike `add`, this never creates an index
        with generation.writing(self.root) as draft:
            passages = passage_stores.open_passages(self.root, Manifest.read(self.root))
            return sync.remove(draft, targets, passages.sources_of)

    def info(self) -> dict[str, int]:
        manifest = Manifest.read(self.root)
        return manifest.summary() | {"format": manifest.format, "generation": manifest.generation}

    def fingerprints(self) -> dict[str, str]:
        return Manifest.read(self.root).fingerprints()

    def passages(self, targets: list[str], *, resolve: bool = True) -> Iterator[Passage]:
        from kb.index.archive import read_passages
        from kb.index.passage_stores import open_passages
        from kb.index.targets import chosen_passages

        manifest = Manifest.read(self.root)
        try:
            yield from chosen_passages(
                manifest.sources,
                targets,
                lambda name: read_passages(self.root, manifest.sources[name]),
                lambda document: open_passages(self.root, manifest).sources_of(document),
                resolve,
            )
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise StoreError(f"cannot read the index at {self.root}: {error}") from error

    def triples(self) -> Iterator[str]:
        tables = self.current().tables
        return tables.lines() if tables else iter(())

    def current(self) -> Generation:
        """The generation that is published now."""
        while True:
            stamp = self._stamp()
            if self._opened and self._opened[0] == stamp:
                return self._opened[1]
            try:
                self._opened = stamp, self._open(Manifest.read(self.root))
            except (OSError, EOFError, ValueError, RuntimeError, StoreError) as error:
                if self._stamp() != stamp:
                    continue  # a writer swept it away as we opened it
                if isinstance(error, StoreError):
                    raise
                raise StoreError(f"cannot open the index at {self.root}: {error}") from error

    def close(self) -> None:
        self._opened = None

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
        return Generation(passages, len(passages), facts, names, tables, classes)

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.root / MANIFEST)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
