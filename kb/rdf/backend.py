"""What a search may ask of any SPARQL engine, and the two engines that run in this process."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pyoxigraph import BlankNode, Literal, NamedNode, QuerySolutions, Store

from kb.errors import Refusal, StoreError
from kb.rdf.terms import Term, Triple

if TYPE_CHECKING:
    import rdflib

Row = dict[str, Term]  # an unbound variable is absent


class TooManyRows(Refusal):
    """The server sent only the first rows of a result."""


class SparqlBackend(Protocol):
    batch: int  # how many sub-queries one request may hold

    def select(self, query: str) -> list[Row]: ...

    def ask(self, query: str) -> bool: ...

    def scan(self, query: str) -> Iterator[Row]:
        """Every row of a SELECT that has no ORDER BY or LIMIT, however many there are."""

    def source_of(self, triple: Triple) -> str | None:
        """The file or the address that states it, if that is known."""


class OxigraphBackend:
    batch = 64

    def __init__(
        self, store: Store, source_of: Callable[[Triple], str | None] = lambda _: None
    ) -> None:
        self._opened: Store | None = store
        self._source_of = source_of

    @classmethod
    def open(cls, folder: Path) -> "OxigraphBackend":
        return cls(Store.read_only(str(folder)))

    def select(self, query: str) -> list[Row]:
        return list(self.scan(query))

    def ask(self, query: str) -> bool:
        try:
            return bool(self._store.query(query))
        except (OSError, RuntimeError) as error:
            raise StoreError(f"cannot read the index's triples: {error}") from error

    def scan(self, query: str) -> Iterator[Row]:
        try:
            solutions = self._store.query(query)
            assert isinstance(solutions, QuerySolutions)
            names = [variable.value for variable in solutions.variables]
            for solution in solutions:
                yield {n: t for n, t in zip(names, solution, strict=True) if isinstance(t, Term)}
        except (OSError, RuntimeError) as error:
            raise StoreError(f"cannot read the index's triples: {error}") from error

    def source_of(self, triple: Triple) -> str | None:
        return self._source_of(triple)

    def close(self) -> None:
        """Oxigraph closes a store's files only when nothing refers to it."""
        self._opened, self._source_of = None, lambda _: None

    @property
    def _store(self) -> Store:
        if self._opened is None:
            raise StoreError("the index was closed while it was being read")
        return self._opened


class RdflibBackend:
    """Queries a user's graph where it is, so that later changes to its facts are seen."""

    batch = 8  # its parser recurses once for each sub-query
    _parsing = threading.Lock()  # that parser is not thread-safe

    def __init__(self, graph: "rdflib.Graph") -> None:
        self._graph = graph

    def select(self, query: str) -> list[Row]:
        rows = self._run(query).bindings
        return [{str(k): from_rdflib(v) for k, v in row.items() if v is not None} for row in rows]

    def ask(self, query: str) -> bool:
        return bool(self._run(query).askAnswer)

    def scan(self, query: str) -> Iterator[Row]:
        return iter(self.select(query))

    def source_of(self, triple: Triple) -> None:
        return None

    def _run(self, query: str) -> Any:
        with self._parsing:
            return self._graph.query(query)


def from_rdflib(term: Any) -> Term:
    import rdflib

    if isinstance(term, rdflib.Literal):
        datatype = NamedNode(term.datatype) if term.datatype and not term.language else None
        return Literal(str(term), datatype=datatype, language=term.language)
    return NamedNode(term) if isinstance(term, rdflib.URIRef) else BlankNode(term.encode().hex())
