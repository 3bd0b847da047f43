"""YAML files, read as the same data in JSON would be. Values stay as they were typed."""

from pathlib import Path

import yaml

from kb.errors import InputError
from kb.readers.blocks import Document, Table
from kb.readers.data_rows import data_rows
from kb.readers.decoding import read_text
from kb.readers.limits import MAX_NESTING

_MOST_REPEATED = 1_000_000  # values that aliases may add


def read_yaml(path: Path) -> Document:
    text = read_text(path)
    room = len(text) + _MOST_REPEATED

    def plain(node: yaml.Node, depth: int) -> object:
        nonlocal room
        if (room := room - 1) < 0:
            raise InputError(f"{path}: its aliases repeat more than {_MOST_REPEATED:,} values")
        if depth > MAX_NESTING:
            raise RecursionError
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return _merged([(plain(k, depth + 1), plain(v, depth + 1)) for k, v in node.value])
        return None if node.tag.endswith(":null") else node.value

    try:
        documents = [plain(node, 0) for node in yaml.compose_all(text, yaml.SafeLoader)]
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML ({error.problem})") from error
    return Document([Table(data_rows(documents))])


def _merged(pairs: list[tuple[object, object]]) -> dict[str, object]:
    """A mapping's own keys win over those that `<<` brings in."""
    merged = {str(key): value for key, value in pairs if key != "<<"}
    for value in (value for key, value in pairs if key == "<<"):
        for base in value if isinstance(value, list) else [value]:
            merged |= (
                {k: v for k, v in base.items() if k not in merged} if isinstance(base, dict) else {}
            )
    return merged
