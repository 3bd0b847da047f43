"""JSON Lines files, plain or gzipped: documents, batches of questions and training data."""

import codecs
import json
import zlib
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.readers.compression import opened
from kb.readers.decoding import decode
from kb.readers.limits import MAX_LINE_BYTES, megabytes


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, numbered from 1."""
    try:
        with opened(path) as file:
            for number, line in enumerate(_lines(file), 1):
                if len(line) > MAX_LINE_BYTES:
                    raise InputError(
                        f"{path}, line {number}: longer than {megabytes(MAX_LINE_BYTES)}"
                    )
                if line.strip():
                    yield number, line
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def parse_object(line: bytes) -> dict[str, Any]:
    if b"\0" in line:
        raise InputError("not text (it holds NUL bytes)")
    try:
        value = json.loads(decode(line))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({getattr(error, 'msg', error)})") from error
    if not isinstance(value, dict):
        raise InputError("expected one JSON object on each line")
    return value


def numbered_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in numbered_lines(path):
        try:
            value = parse_object(line)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        yield number, value


def read_objects(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's object, after its place in the file for use in error messages."""
    return ((f"{path}, line {number}", value) for number, value in numbered_objects(path))


def _lines(file: BufferedReader) -> Iterator[bytes]:
    if file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = TextIOWrapper(file, "utf-16")
        return iter(lambda: text.readline(MAX_LINE_BYTES + 1).encode(), b"")
    return iter(lambda: file.readline(MAX_LINE_BYTES + 1), b"")
