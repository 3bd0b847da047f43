"""Files that may be gzipped or bzipped."""

import bz2
import codecs
import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any

_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in _UNPACKERS


def inner_suffix(path: Path) -> str:
    """`.ttl` for both `a.TTL` and `a.ttl.gz`."""
    return (path.with_suffix("") if is_packed(path) else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    """The unpacked bytes, without UTF-8's byte-order mark."""
    unpack = _UNPACKERS.get(path.suffix.lower())
    with BufferedReader(unpack(path), 1 << 18) if unpack else path.open("rb") as file:
        if file.peek(3).startswith(codecs.BOM_UTF8):
            file.read(3)
        yield file
