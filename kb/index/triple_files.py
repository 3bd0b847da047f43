"""Loads an index's RDF sources into one store, so that each small one can be taken out again.

Two files may state one triple. So a small source is also kept as a named graph, which no query
sees, and one more named graph has what the small ones share with the large.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import NamedNode, QuerySolutions, Store

from kb.index.archive import reading
from kb.index.manifest import Manifest
from kb.rdf.files import rdf_format
from kb.rdf.terms import Triple
from kb.readers.compression import opened
from kb.tables.schema import NAMESPACE

_LARGE = 100_000  # triples; a second copy of more would cost more than it spares
_SLOW_LOAD = 500_000
_OF_LARGE = NamedNode(NAMESPACE + "also-in-a-large-source")
_log = logging.getLogger("hopgraph")


def opened_store(folder: Path) -> Store:
    return Store.read_only(str(folder))


def source_finder(store: Store, manifest: Manifest) -> Callable[[Triple], str | None]:
    """Sources that have no named graph cannot be told apart, so only a lone one is named."""
    by_graph = {_graph(name): name for name in manifest.holding("triples")}
    uncopied = [name for graph, name in by_graph.items() if not store.contains_named_graph(graph)]

    def source_of(triple: Triple) -> str | None:
        quads = store.quads_for_pattern(*triple)  # type: ignore[arg-type]
        graphs = (quad.graph_name for quad in quads)
        names = (by_graph[g] for g in graphs if isinstance(g, NamedNode) and g in by_graph)
        return min(names, default=uncopied[0] if len(uncopied) == 1 else None)

    return source_of


def triples_from(store: Store, name: str) -> Iterator[pyoxigraph.Triple] | None:
    """None for a source that has no named graph."""
    if not store.contains_named_graph(_graph(name)):
        return None
    return (quad.triple for quad in store.quads_for_pattern(None, None, None, _graph(name)))


def store_in_memory(root: Path, manifest: Manifest) -> Store:
    store = Store()
    for name, source in manifest.holding("triples").items():
        with reading(root / source.archive):  # so that any damage is blamed on it
            _load(store, root, manifest, name)
    return store


def changed_store(
    root: Path, kept: Path | None, folder: Path, old: Manifest, new: Manifest
) -> Store:
    """A copy of the `kept` store with the changes made, or else a new store."""
    outdated, fresh = new.changes_since(old, "triples")
    before = opened_store(kept) if kept else None
    has_copies = before is not None and all(
        before.contains_named_graph(_graph(n)) for n in outdated
    )
    if before is not None and has_copies and not _large(new, fresh):
        before.backup(folder)
    else:
        outdated, fresh = [], list(new.holding("triples"))
    _change(Store(folder), root, new, outdated, fresh)
    if outdated:
        purge(folder)
    return Store(folder)


def purge(folder: Path) -> None:
    """What was taken out lingers in a store's log until it is opened again, and then compacted."""
    Store(folder).optimize()


def count_triples(store: Store) -> int:
    solutions = store.query("SELECT (COUNT(*) AS ?count) WHERE { ?s ?p ?o }")
    assert isinstance(solutions, QuerySolutions)
    return int(next(solutions)[0].value)


def _change(store: Store, root: Path, new: Manifest, outdated: list[str], fresh: list[str]) -> None:
    for name in outdated:
        store.update(
            f"DELETE {{ ?s ?p ?o }} WHERE {{ {_only_in(name)} }}; DROP GRAPH {_graph(name)}"
        )
    for name in (large := _large(new, fresh)):
        _load(store, root, new, name)
    for name in (name for name in fresh if name not in large):
        store.add_graph(_graph(name))
        _load(store, root, new, name, _graph(name))
        store.update(
            f"INSERT {{ GRAPH {_OF_LARGE} {{ ?s ?p ?o }} }} WHERE {{ {_only_in(name)} "
            f"FILTER EXISTS {{ ?s ?p ?o }} }}; ADD {_graph(name)} TO DEFAULT"
        )
    store.flush()


def _graph(name: str) -> NamedNode:
    return NamedNode(f"{NAMESPACE}source:{quote(name)}")


def _only_in(name: str) -> str:
    elsewhere = f"GRAPH ?other {{ ?s ?p ?o }} FILTER(?other != {_graph(name)})"
    return f"GRAPH {_graph(name)} {{ ?s ?p ?o }} FILTER NOT EXISTS {{ {elsewhere} }}"


def _large(manifest: Manifest, names: Iterable[str]) -> list[str]:
    return [name for name in names if manifest.sources[name].counts["triples"] > _LARGE]


def _load(
    store: Store, root: Path, manifest: Manifest, name: str, graph: NamedNode | None = None
) -> None:
    source = manifest.sources[name]
    if source.counts["triples"] > _SLOW_LOAD:
        _log.warning("Loading %s triples, then their names.", f"{source.counts['triples']:,}")
    base = Path(name).as_uri() if Path(name).is_absolute() else None
    with opened(root / source.archive) as file:
        store.bulk_load(file, rdf_format(Path(source.archive)), base_iri=base, to_graph=graph)
