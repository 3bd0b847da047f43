"""Builds and opens an index's stores of triples and of names."""

import logging
from collections.abc import Iterable
from pathlib import Path

import pyoxigraph

from kb.index.archive import read_names
from kb.index.manifest import Manifest, Store
from kb.progress import counted
from kb.rdf import name_index
from kb.rdf.backend import OxigraphBackend
from kb.rdf.files import rdf_format
from kb.rdf.knowledge_base import KnowledgeBase
from kb.rdf.name_index import NameIndex
from kb.rdf.names import Named, NameSource, gather_names
from kb.rdf.wikibase import detect_vocabulary
from kb.readers.compression import opened

_TRIPLES_SCHEMA = 1
_SLOW_LOAD = 500_000  # triples
_log = logging.getLogger("hopgraph")


def open_facts(root: Path, manifest: Manifest) -> KnowledgeBase | None:
    """A store that is missing or outdated is rebuilt in memory, from the archives."""
    if not manifest.count("triples"):
        return None
    triples, names = _usable(root, manifest)
    if triples:
        backend = OxigraphBackend.open(root / triples.folder)
    else:
        backend = OxigraphBackend(
            _load(pyoxigraph.Store(), root, manifest, manifest.holding("triples"))
        )
    if not names:
        return KnowledgeBase.indexing(backend)
    return KnowledgeBase(backend, detect_vocabulary(backend), NameIndex.open(root / names.folder))


def open_endpoint_names(root: Path, manifest: Manifest, url: str) -> NameSource:
    if store := manifest.usable(root, url, name_index.SCHEMA_VERSION):
        return NameIndex.open(root / store.folder)
    return NameIndex.build(read_names(root, manifest.sources[url]))


def build_facts(root: Path, old: Manifest, new: Manifest) -> dict[str, Store]:
    triples, names = _usable(root, old)
    outdated, fresh = new.changes_since(old, "triples")
    if not new.count("triples"):
        return {}
    if triples and names and not outdated and not fresh:
        return {"triples": triples, "names": names}
    folder = new.folder_for("triples")
    (root / folder).parent.mkdir(exist_ok=True)
    # Two files may state one triple, so taking a file's triples out means loading the rest anew.
    if triples and not outdated:
        pyoxigraph.Store.read_only(str(root / triples.folder)).backup(root / folder)
    else:
        fresh = list(new.holding("triples"))
    store = _load(pyoxigraph.Store(root / folder), root, new, fresh)
    store.flush()
    backend = OxigraphBackend(store)
    things = gather_names(backend, detect_vocabulary(backend))
    names = _build_names(root, new.folder_for("names"), things)
    return {"triples": Store(folder, _TRIPLES_SCHEMA, size=len(store)), "names": names}


def build_endpoint_names(root: Path, old: Manifest, new: Manifest) -> dict[str, Store]:
    _, fresh = new.changes_since(old, "names")
    stores = {}
    for number, (url, source) in enumerate(new.holding("names").items()):
        kept = None if url in fresh else old.usable(root, url, name_index.SCHEMA_VERSION)
        folder = new.folder_for(f"endpoint{number}")
        stores[url] = kept or _build_names(root, folder, read_names(root, source))
    return stores


def _usable(root: Path, manifest: Manifest) -> tuple[Store | None, Store | None]:
    triples = manifest.usable(root, "triples", _TRIPLES_SCHEMA)
    return triples, manifest.usable(root, "names", name_index.SCHEMA_VERSION)


def _build_names(root: Path, folder: str, things: Iterable[Named]) -> Store:
    (root / folder).mkdir(parents=True)
    NameIndex.build(counted(things, "Indexing", "names"), root / folder)
    return Store(folder, name_index.SCHEMA_VERSION)


def _load(
    store: pyoxigraph.Store, root: Path, manifest: Manifest, names: Iterable[str]
) -> pyoxigraph.Store:
    for name in names:
        source = manifest.sources[name]
        if source.counts["triples"] > _SLOW_LOAD:
            _log.warning("Loading %s triples, then their names.", f"{source.counts['triples']:,}")
        base = Path(name).as_uri() if Path(name).is_absolute() else None
        with opened(root / source.archive) as file:
            store.bulk_load(file, rdf_format(Path(source.archive)), base_iri=base)
    return store
