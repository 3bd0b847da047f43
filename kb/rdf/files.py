"""RDF files, plain or compressed. Reading one never reaches the network."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from kb.errors import InputError
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import KnowledgeBase
from kb.readers.compression import inner_suffix, opened

FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}


def rdf_format(path: Path) -> RdfFormat | None:
    return FORMATS.get(inner_suffix(path))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns a failure to read or parse into an error that names the file, and the line if known."""
    try:
        yield
    except SyntaxError as error:
        place = f"{path}, line {error.lineno}" if error.lineno else path
        if "LoadDocumentCallback" in str(error.msg):
            raise InputError(f"{place}: a remote @context is never fetched; embed it") from error
        raise InputError(f"{place}: {error.msg}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def knowledge_base_of(path: Path) -> KnowledgeBase:
    """In memory, for a small graph."""
    store = Store()
    with blaming(path), opened(path) as file:
        store.load(file, rdf_format(path), base_iri=path.resolve().as_uri())
    return KnowledgeBase.indexing(OxigraphBackend(store))
