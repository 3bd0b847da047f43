"""An index in a folder, as the rest of hopgraph uses it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kb.errors import StoreError
from kb.index import sync
from kb.index.fact_stores import open_endpoint_names, open_facts
from kb.index.generation import writing
from kb.index.manifest import FORMAT, MANIFEST, Manifest
from kb.index.passage_stores import open_passages
from kb.passage_store import PassageStore
from kb.rdf.knowledge_base import KnowledgeBase
from kb.rdf.name_index import NameIndex

if TYPE_CHECKING:
    import rdflib


@dataclass
class Generation:
    """The stores that one manifest names."""

    passages: PassageStore
    facts: KnowledgeBase | None
    endpoint_names: dict[str, NameIndex | None]  # by URL


class LocalIndex:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self._opened: tuple[tuple[int, int] | None, Generation] | None = None

    def add(
        self,
        paths: Sequence[Path] = (),
        records: Sequence[object] = (),
        graphs: Iterable["rdflib.Graph"] = (),
        endpoint: str | None = None,
        encoding: str | None = None,
    ) -> sync.Changes:
        changes = sync.Changes()
        with writing(self.root) as draft:
            sync.add_paths(draft, paths, encoding, changes)
            if records:
                sync.add_records(draft, records, changes)
            for graph in graphs:
                sync.add_graph(draft, graph, changes)
            if endpoint:
                sync.add_endpoint(draft, endpoint, changes)
        return changes

    def remove(self, targets: Iterable[str]) -> sync.Changes:
        Manifest.read(self.root)  # unlike `add`, this never creates an index
        with writing(self.root) as draft:
            passages = open_passages(self.root, Manifest.read(self.root))
            return sync.remove(draft, targets, passages.sources_of)

    def info(self) -> dict[str, int]:
        manifest = Manifest.read(self.root)
        triples = manifest.stores.get("triples")
        return {
            "documents": manifest.count("documents"),
            "passages": manifest.count("passages"),
            "triples": triples.size if triples else 0,
            "endpoint_names": manifest.count("names"),
            "files": sum(Path(name).is_absolute() for name in manifest.sources),
            "format": FORMAT,
            "generation": manifest.generation,
        }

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
        names = {u: open_endpoint_names(self.root, manifest, u) for u in manifest.holding("names")}
        return Generation(
            open_passages(self.root, manifest), open_facts(self.root, manifest), names
        )

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.root / MANIFEST)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
