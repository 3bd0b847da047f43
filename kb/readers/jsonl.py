"""JSON Lines files, plain or gzipped: documents, batches of questions and training data."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.readers.decoding import decode


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, numbered from 1."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as lines:
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def parse_object(line: bytes) -> dict[str, Any]:
    if b"\0" in line:
        raise InputError("holds NUL bytes; JSON Lines must be saved as UTF-8, not UTF-16")
    try:
        value = json.loads(decode(line))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({getattr(error, 'msg', error)})") from error
    if not isinstance(value, dict):
        raise InputError("expected one JSON object on each line")
    return value


def read_objects(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's object, after its place in the file for use in error messages."""
    for number, line in numbered_lines(path):
        place = f"{path}, line {number}"
        try:
            value = parse_object(line)
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
        yield place, value
