"""JSON files: a list of documents, or any other data, whose objects are read as table rows."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.decoding import read_text, require_unicode
from kb.readers.limits import check_nesting, parsing
from kb.readers.outline import Block, file_passages, tidy
from kb.readers.records import read_records
from kb.readers.tables import TableRow, row_block

_DOCUMENT_FIELDS = {"id", "title", "text", "sentences", "links"}

Field = tuple[str, str]


def read_json(path: Path) -> Iterator[Passage]:
    with parsing(path, "JSON"):
        try:
            # Numbers stay as they were typed.
            data = json.loads(read_text(path), parse_int=str, parse_float=str, parse_constant=str)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {error.lineno}: not valid JSON ({error.msg})"
            ) from error
    items = data if isinstance(data, list) else [data]
    if all(map(_is_document, items)):
        return read_records(
            ((f"{path}, item {n}", item) for n, item in enumerate(items, 1)), str(path)
        )
    return file_passages(path, _blocks(data, path))


def _is_document(item: object) -> bool:
    """An object with further fields is data, so that none of them is lost."""
    return (
        isinstance(item, dict)
        and item.keys() <= _DOCUMENT_FIELDS
        and bool(item.keys() & {"text", "sentences"})
    )


def _blocks(data: object, path: Path) -> Iterator[Block]:
    for number, fields in zip(count(1), filter(None, _rows(data, [], "", path, 0))):
        cells = [(tidy(name.replace("_", " ")), tidy(value)) for name, value in fields]
        require_unicode("".join(text for cell in cells for text in cell), f"{path}: its text")
        if any(value for _, value in cells):
            yield row_block(cells, TableRow((), number))


def _rows(
    data: object, owner: list[Field], name: str, path: Path, depth: int
) -> Iterator[list[Field]]:
    """One row for each object. It ends with the first field of the object that it is inside."""
    check_nesting(path, depth)
    if (text := _flat(data)) is not None:
        yield [(name, text), *owner]
    elif isinstance(data, list):
        for item in data:
            yield from _rows(item, owner, name, path, depth + 1)
    elif isinstance(data, dict):
        flat = {key: text for key, value in data.items() if (text := _flat(value)) is not None}
        own = list(flat.items())
        yield [*own, *[("in", name)] * bool(name), *owner] if own else []
        above = [(f"{name} {key}", text) for key, text in own[:1]] or [("in", name)] * bool(name)
        for key in (key for key in data if key not in flat):
            yield from _rows(data[key], above or owner, key, path, depth + 1)


def _flat(value: object) -> str | None:
    """A value that fits into one cell."""
    if isinstance(value, list):
        is_nested = any(isinstance(item, list | dict) for item in value)
        return None if is_nested else ", ".join(_flat(item) or "" for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return None if isinstance(value, dict) else str(value or "")
