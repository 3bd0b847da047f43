"""Builds and opens an index's stores of triples, and of their names and classes."""

from collections.abc import Iterable
from pathlib import Path

from kb.index.archive import read_names
from kb.index.manifest import Manifest, Store
from kb.index.triple_files import (
    changed_store,
    count_triples,
    opened_store,
    source_finder,
    store_in_memory,
)
from kb.progress import counted
from kb.rdf import name_index
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import Facts, KnowledgeBase
from kb.rdf.name_index import NameIndex
from kb.rdf.names import Named, NameSource, gather_names
from kb.rdf.wikibase import detect_vocabulary
from kb.tables.catalogue import CATALOGUE, CATALOGUE_SCHEMA, Catalogue
from kb.tables.source import Tables

_TRIPLES_SCHEMA = 1


def open_facts(root: Path, manifest: Manifest) -> KnowledgeBase | None:
    """A store that is missing or outdated is rebuilt in memory, from the archives."""
    if not manifest.count("triples"):
        return None
    triples, names = _usable(root, manifest)
    store = opened_store(root / triples.folder) if triples else store_in_memory(root, manifest)
    backend = OxigraphBackend(store, source_finder(store, manifest))
    if not names:
        return KnowledgeBase.indexing(backend)
    return KnowledgeBase(backend, detect_vocabulary(backend), NameIndex.open(root / names.folder))


def open_classes(root: Path, manifest: Manifest, facts: KnowledgeBase) -> Tables:
    if store := manifest.usable(root, "classes", CATALOGUE_SCHEMA):
        return Tables(Catalogue.open(root / store.folder / CATALOGUE), facts)
    return Tables.of_graph(facts)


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
        classes = old.usable(root, "classes", CATALOGUE_SCHEMA)
        classes = classes or _build_classes(root, new, OxigraphBackend.open(root / triples.folder))
        return {"triples": triples, "names": names, "classes": classes}
    folder = new.folder_for("triples")
    (root / folder).parent.mkdir(exist_ok=True)
    kept = root / triples.folder if triples else None
    store = changed_store(root, kept, root / folder, old, new)
    backend = OxigraphBackend(store)
    things = gather_names(backend, detect_vocabulary(backend))
    return {
        "triples": Store(folder, _TRIPLES_SCHEMA, size=count_triples(store)),
        "names": _build_names(root, new.folder_for("names"), things),
        "classes": _build_classes(root, new, backend),
    }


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


def _build_classes(root: Path, manifest: Manifest, backend: OxigraphBackend) -> Store:
    (root / (folder := manifest.folder_for("classes"))).mkdir(parents=True)
    facts = Facts(backend, detect_vocabulary(backend))
    Tables.of_graph(facts, root / folder / CATALOGUE).catalogue.close()
    return Store(folder, CATALOGUE_SCHEMA)
