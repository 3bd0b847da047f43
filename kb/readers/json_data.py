"""JSON and JSON Lines: documents, or any other data, whose objects are read as table rows."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, TypeGuard

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.blocks import Document, Row, Table
from kb.readers.data_rows import data_fields, data_rows
from kb.readers.decoding import read_text, require_unicode
from kb.readers.files import document_passages
from kb.readers.jsonl import json_fault, numbered_objects
from kb.readers.limits import parsing
from kb.readers.records import FIELDS, read_records


def read_json(path: Path) -> Document | Iterator[Passage]:
    data = parsed_json(path)
    items = data if isinstance(data, list) else [data]
    if all(_is_document(item) and item.keys() <= FIELDS for item in items):
        placed = ((f"{path}, item {n}", item) for n, item in enumerate(items, 1))
        return read_records(placed, str(path))
    return Document([Table([_checked(path, row) for row in data_rows(data)])])


def parsed_json(path: Path) -> object:
    try:
        # Numbers stay as they were typed.
        return json.loads(read_text(path), parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not valid JSON ({json_fault(error)})"
        ) from error


def read_json_lines(path: Path) -> Iterator[Passage]:
    """Lines with a text are documents. The others, if there are any, are the rows of one table."""
    has_rows = False

    def documents() -> Iterator[tuple[str, object]]:
        nonlocal has_rows
        for number, line in numbered_objects(path):
            if _is_document(line):
                yield f"{path}, line {number}", line
            else:
                has_rows = True

    with parsing(path, "JSON Lines"):
        yield from read_records(documents(), str(path), with_other_fields=True)
        if has_rows:
            yield from document_passages(path, Document(_line_tables(path)))


def _line_tables(path: Path) -> Iterator[Table]:
    lines = ((n, line) for n, line in numbered_objects(path) if not _is_document(line))
    rows = (_checked(path, Row(fields, n)) for n, line in lines for fields in data_fields(line))
    for place, (_, some) in enumerate(groupby(rows, key=lambda row: row.number // 1000)):
        yield Table(list(some), continues=place > 0)


def _is_document(item: object) -> TypeGuard[dict[str, Any]]:
    return isinstance(item, dict) and (
        isinstance(item.get("text"), str) or item.get("sentences") is not None
    )


def _checked(path: Path, row: Row) -> Row:
    require_unicode("".join(text for cell in row.cells for text in cell), f"{path}: its text")
    return row
