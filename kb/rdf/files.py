"""RDF files, plain or compressed. Reading one never reaches the network."""

import bz2
import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

from pyoxigraph import RdfFormat

from kb.errors import InputError

FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


def rdf_format(path: Path) -> RdfFormat | None:
    packed = path.suffix.lower() in _UNPACKERS
    return FORMATS.get((path.with_suffix("") if packed else path).suffix.lower())


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The unpacked bytes, without a byte-order mark."""
    with _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as file:
        buffered = BufferedReader(file, 1 << 20)
        if buffered.peek(3).startswith(codecs.BOM_UTF8):
            buffered.read(3)
        yield buffered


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
