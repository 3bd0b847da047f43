"""JSON Lines files, plain or compressed: documents, batches of questions and training data."""

import codecs
import json
import re
import zlib
from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.readers.compression import opened
from kb.readers.decoding import decode
from kb.readers.limits import MAX_LINE_BYTES, megabytes

# What stands before and after the place of an error, with \0 between.
_HABITS = {
    "\0```": "it is inside a Markdown code fence",
    "\0(//|/\\*|#)": "JSON has no comments",
    ",\0[]}]|\0,\\s*([]}]|$)": "a comma follows the last item",
    "^\\[\0$": "a line opens an array; if the file is one array, name it .json",
    "^\0$": "it is empty",
}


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
        raise InputError(f"not valid JSON ({json_fault(error)})") from error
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


def json_fault(error: Exception) -> str:
    """The parser's message, or the habit that probably led to it."""
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    near = f"{error.doc[: error.pos].rstrip()[-1:]}\0{error.doc[error.pos : error.pos + 9].strip()}"
    return next((said for sign, said in _HABITS.items() if re.search(sign, near)), error.msg)


def _lines(file: BufferedReader) -> Iterator[bytes]:
    """Whichever way they end. Latin-1 only carries the bytes, for `decode` to read."""
    is_wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = TextIOWrapper(file, "utf-16" if is_wide else "latin-1")
    form = "utf-8" if is_wide else "latin-1"
    return iter(lambda: text.readline(MAX_LINE_BYTES + 1).encode(form), b"")
