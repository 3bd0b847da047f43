"""Nested data, from JSON or YAML, as table rows: one for each object."""

from collections.abc import Iterator

from kb.readers.blocks import Row
from kb.readers.characters import tidy
from kb.readers.limits import MAX_NESTING

Field = tuple[str, str]


def data_fields(data: object) -> Iterator[list[Field]]:
    for fields in _objects(data, [], "", 0):
        cells = [(tidy(name.replace("_", " ")), tidy(value)) for name, value in fields]
        if filled := [cell for cell in cells if cell[1]]:
            yield filled


def data_rows(data: object) -> list[Row]:
    return [Row(fields, number) for number, fields in enumerate(data_fields(data), 1)]


def _objects(data: object, owner: list[Field], name: str, depth: int) -> Iterator[list[Field]]:
    """Each ends with what tells the objects that it is inside from their like."""
    if depth > MAX_NESTING:
        raise RecursionError
    if (text := _flat(data)) is not None:
        yield [(name, text), *owner] if text else []
    elif isinstance(data, list):
        for item in data:
            yield from _objects(item, owner, name, depth + 1)
    elif isinstance(data, dict):
        flat = {str(k): text for k, value in data.items() if (text := _flat(value)) is not None}
        own, place = list(flat.items()), [("in", name)] * bool(name)
        yield [*own, *place, *owner] if own else []
        called = sorted(own, key=lambda field: field[0].lower() not in ("name", "title", "id"))
        is_named = bool(called) and called[0][0].lower() in ("name", "title", "id")
        above = [(f"{name} {key}", text) for key, text in called[:1]]
        above = (above if is_named or not name else place + above) + owner
        for key in (key for key in data if str(key) not in flat):
            yield from _objects(data[key], above, str(key), depth + 1)


def _flat(value: object) -> str | None:
    """A value that fits into one cell."""
    if isinstance(value, list):
        is_nested = any(isinstance(item, list | dict) for item in value)
        return None if is_nested else ", ".join(_flat(item) or "" for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return None if isinstance(value, dict) else "" if value is None else str(value)
