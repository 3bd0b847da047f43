"""Tables as a question meets them: their catalogue, their triples, and the text of their rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, RdfFormat, Store

from kb.passage import Passage
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import Facts
from kb.rdf.vocabulary import PlainRdf
from kb.tables.catalogue import Catalogue
from kb.tables.classes import classes_of
from kb.tables.grids import grids_of
from kb.tables.keys import find_keys
from kb.tables.schema import Table
from kb.tables.triples import FileTable, position_of

PassagesAt = Callable[[Passage, Sequence[int]], list[Passage]]  # a document's, by position
_LINES_AT_ONCE = 100_000
_MOST_TABLES = 1000  # of one source
# Triples. A graph is held in memory while it is described, and a first question waits for that.
_MOST_STORED, _MOST_UNSTORED = 1_000_000, 200_000


class Tables(NamedTuple):
    catalogue: Catalogue
    facts: Facts
    passages_at: PassagesAt | None = None  # a graph's things have no text

    @classmethod
    def of_graph(cls, facts: Facts, path: Path | None = None) -> "Tables":
        """The catalogue of its classes is written to `path`, or else kept in memory."""
        catalogue = Catalogue.create(path)
        described, stated = classes_of(facts, _MOST_STORED if path else _MOST_UNSTORED)
        for table in described:
            catalogue.add(table)
        catalogue.set_keys(stated)
        catalogue.set_keys(find_keys(catalogue, catalogue.keys))
        return cls(catalogue, facts)

    @classmethod
    def of_sources(
        cls, sources: Iterable[Iterable[Passage]], passages_at: PassagesAt | None = None
    ) -> "Tables":
        """In memory, from each source's passages."""
        catalogue, store = Catalogue.create(), Store()
        for passages in sources:
            add_tables(passages, catalogue, store)
        catalogue.set_keys(find_keys(catalogue))
        return cls(catalogue, Facts(OxigraphBackend(store), PlainRdf()), passages_at)

    def lines(self) -> Iterator[str]:
        """Its triples, in N-Triples."""
        rows = self.facts.backend.scan("SELECT * WHERE { ?s ?p ?o }")
        return (f"{row['s']} {row['p']} {row['o']} ." for row in rows)

    def passages(self, table: Table, rows: Iterable[NamedNode]) -> list[Passage]:
        if self.passages_at is None:
            return []
        document = Passage("", table.document, (), source=table.source)
        return self.passages_at(document, [position_of(row) for row in rows])


def add_tables(passages: Iterable[Passage], catalogue: Catalogue, store: Store) -> list[str]:
    """Those of one source. Returns what the user should know of how they were typed."""
    doubts: list[str] = []
    for number, grid in enumerate(grids_of(passages), 1):
        if number > _MOST_TABLES:
            return [f"only its first {_MOST_TABLES:,} tables can be computed over", *doubts]
        if grid.is_too_large:
            doubts.append("a table is too large to compute over, and is read only as text")
            continue
        table = FileTable(grid, number)
        catalogue.add(table.described)
        doubts += table.doubts
        lines = table.lines()
        while text := "".join(islice(lines, _LINES_AT_ONCE)):
            # The bulk loader writes files of its own, which pays only for many triples.
            load = store.bulk_load if len(grid.positions) > 1000 else store.load
            load(BytesIO(text.encode()), RdfFormat.N_TRIPLES)
    return doubts


def drop_tables(source: str, catalogue: Catalogue, store: Store) -> None:
    for column in catalogue.drop(source):
        rows = f"DELETE {{ ?s ?p ?o }} WHERE {{ ?s a {column.table.iri} ; ?p ?o }}; "
        label = f"DELETE WHERE {{ {column.property or column.table.iri} ?p ?o }}"
        store.update(label if column.property else rows + label)
