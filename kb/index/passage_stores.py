"""Builds and opens an index's store of passages."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kb.index.archive import passages_only_in, read_passages
from kb.index.manifest import Manifest, Store
from kb.index.segments import write_segments
from kb.passage import Passage
from kb.passage_store import SCHEMA_VERSION, PassageStore
from kb.vector_store import VectorStore

_MOST_STALE = 50_000  # passages; more would touch most segments anyway, and fill the memory


def open_passages(
    root: Path, manifest: Manifest, vectors: VectorStore | None = None
) -> PassageStore:
    if store := manifest.usable(root, "passages", SCHEMA_VERSION):
        return PassageStore.open(root / store.folder, vectors)
    # Only a writer may change the folder, and the next one will rebuild the store there.
    return PassageStore.in_memory(_every(root, manifest), vectors)


def build_passages(root: Path, old: Manifest, new: Manifest) -> dict[str, Store]:
    previous = old.usable(root, "passages", SCHEMA_VERSION)
    outdated, fresh = new.changes_since(old, "passages")
    if previous and not outdated and not fresh:
        return {"passages": previous}
    folder = new.folder_for("passages")
    stale = set(islice(_only_in(root, old, new, outdated), _MOST_STALE if previous else 0))
    if previous and len(stale) < _MOST_STALE:
        arriving = _only_in(root, new, old, fresh)
        write_segments(root / folder, arriving, root / previous.folder, stale)
    else:
        write_segments(root / folder, _every(root, new))
    return {"passages": Store(folder, SCHEMA_VERSION)}


def _every(root: Path, manifest: Manifest) -> Iterator[Passage]:
    return (p for source in manifest.sources.values() for p in read_passages(root, source))


def _only_in(root: Path, one: Manifest, other: Manifest, names: list[str]) -> Iterator[Passage]:
    for name in names:
        yield from passages_only_in(root, one.sources[name], other.sources.get(name))
