"""RDF files, plain or compressed. Reading one never reaches the network."""

import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

from pyoxigraph import RdfFormat, Store

from kb.errors import InputError
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import KnowledgeBase
from kb.readers.compression import inner_suffix, opened
from kb.readers.decoding import decode

FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_EITHER = (".rdf", ".owl")  # names that are given to any syntax
_XML = re.compile(rb"\s*<(\?xml|!|[\w.-]+(:[\w.-]+)?\s)|\xff\xfe|\xfe\xff")
_DECLARATION = re.compile(r"""\A\s*<\?xml[^>]*?encoding=["']([\w.:-]+)["'][^>]*>""")
_OTHER_OWL = re.compile(
    rb"<(owl:)?Ontology\s[^>]*ontologyIRI|<Prefix\s|^\s*(Prefix|Ontology)[(:]", re.M
)


def is_rdf(path: Path) -> bool:
    return inner_suffix(path) in FORMATS


def rdf_format(path: Path) -> RdfFormat:
    if inner_suffix(path) not in _EITHER:
        return FORMATS[inner_suffix(path)]
    with blaming(path), opened(path) as file:
        opening = file.read(4096)
    if _OTHER_OWL.search(opening):
        raise InputError(f"{path}: in one of OWL's own syntaxes; save it as Turtle or RDF/XML")
    if _XML.match(opening):
        return RdfFormat.RDF_XML
    return RdfFormat.JSON_LD if re.match(rb"[\s\[]*\{", opening) else RdfFormat.TURTLE


@contextmanager
def opened_rdf(path: Path) -> Iterator[IO[bytes]]:
    """In UTF-8, which is all that the parser takes. XML may declare another encoding."""
    with opened(path) as file:
        opening = file.peek(200)[:200]
        declared = _DECLARATION.match(opening.decode("latin-1"))
        if opening[:2] in (BOM_UTF16_LE, BOM_UTF16_BE) or (
            declared and declared[1].lower() != "utf-8"
        ):
            yield BytesIO(
                _DECLARATION.sub("", decode(file.read(), declared and declared[1])).encode()
            )
        else:
            yield file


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
    with blaming(path), opened_rdf(path) as file:
        store.load(file, rdf_format(path), base_iri=path.resolve().as_uri())
    return KnowledgeBase.indexing(OxigraphBackend(store))
