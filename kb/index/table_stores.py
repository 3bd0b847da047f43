"""Builds and opens an index's store of tables: their triples, and the catalogue of them."""

import logging
import shutil
from contextlib import closing
from pathlib import Path

import pyoxigraph

from kb.index.archive import read_rows
from kb.index.manifest import Manifest, Store
from kb.index.triple_files import opened_store, purge
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import Facts
from kb.rdf.vocabulary import PlainRdf
from kb.tables.catalogue import CATALOGUE, CATALOGUE_SCHEMA, Catalogue
from kb.tables.keys import find_keys
from kb.tables.source import PassagesAt, Tables, add_tables, drop_tables

_TRIPLES = "triples"
_MOST_DOUBTS = 3  # of one file
_log = logging.getLogger("hopgraph")


def open_tables(root: Path, manifest: Manifest, passages_at: PassagesAt) -> Tables | None:
    """An index of format 1 has none until it is next written to."""
    if not manifest.summary()["tables"]:
        return None
    if store := manifest.usable(root, "tables", CATALOGUE_SCHEMA):
        facts = Facts(OxigraphBackend.open(root / store.folder / _TRIPLES), PlainRdf())
        return Tables(Catalogue.open(root / store.folder / CATALOGUE), facts, passages_at)
    sources = manifest.holding("passages").values()
    return Tables.of_sources((read_rows(root, source) for source in sources), passages_at)


def build_tables(root: Path, old: Manifest, new: Manifest) -> dict[str, Store]:
    """Only the sources that have changed are typed and loaded again. Keys are found anew."""
    previous = old.usable(root, "tables", CATALOGUE_SCHEMA)
    outdated, fresh = new.changes_since(old if previous else Manifest(), "passages")
    outdated = [name for name in outdated if next(read_rows(root, old.sources[name]), None)]
    fresh = [name for name in fresh if next(read_rows(root, new.sources[name]), None)]
    if previous and not outdated and not fresh:
        return {"tables": previous}
    folder = root / new.folder_for("tables")
    folder.mkdir(parents=True)
    if previous and previous.size:
        shutil.copy(root / previous.folder / CATALOGUE, folder)
        opened_store(root / previous.folder / _TRIPLES).backup(folder / _TRIPLES)
    size = _change(root, new, folder, outdated, fresh) if outdated or fresh else 0
    if outdated:
        purge(folder / _TRIPLES)
    return {"tables": Store(new.folder_for("tables"), CATALOGUE_SCHEMA, size=size)}


def _change(root: Path, new: Manifest, folder: Path, outdated: list[str], fresh: list[str]) -> int:
    """Returns how many tables there now are."""
    store = pyoxigraph.Store(folder / _TRIPLES)
    with closing(Catalogue.create(folder / CATALOGUE)) as catalogue:
        for name in outdated:
            drop_tables(name, catalogue, store)
        for name in fresh:
            doubts = list(
                dict.fromkeys(add_tables(read_rows(root, new.sources[name]), catalogue, store))
            )
            for doubt in doubts[:_MOST_DOUBTS]:
                _log.warning("%s: %s", name, doubt)
            if len(doubts) > _MOST_DOUBTS:
                _log.warning("%s: and %d more such columns", name, len(doubts) - _MOST_DOUBTS)
        catalogue.set_keys(find_keys(catalogue))
        store.flush()
        return len(catalogue.columns)
