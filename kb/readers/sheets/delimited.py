"""CSV and TSV files, whichever separator they were saved with."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec, module_from_spec
from io import StringIO
from itertools import count, islice
from pathlib import Path
from typing import Any

from kb.errors import InputError
from kb.readers.blocks import Document
from kb.readers.decoding import read_text
from kb.readers.limits import MAX_LINE_BYTES
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, GridRow

_SEPARATORS = "\t;,|"  # where two fit equally, the one that is rarer in text comes first
_STATED = re.compile(r"\Asep=(.)\n")  # Excel's way to say which it is
_FENCED = re.compile(r"\A```\w*(\n.*\n)```\s*\Z", re.DOTALL)  # copied from a chat


def _own_csv() -> Any:
    """A second instance of the standard parser, whose limit on a field is otherwise global."""
    spec = find_spec("_csv")
    assert spec
    assert spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(MAX_LINE_BYTES)
    return module


csv = _own_csv()


def read_delimited(path: Path) -> Document:
    return Document(table_blocks(_rows(path, _FENCED.sub(r"\1", read_text(path)))))


def _rows(path: Path, text: str) -> Iterator[GridRow]:
    stated = _STATED.match(text)
    separator = (
        stated[1] if stated else max(_SEPARATORS, key=lambda s: _evenness(text[:100_000], s))
    )
    lines = StringIO(_STATED.sub("", text))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    for number in count(1):
        done, start = reader.line_num, lines.tell()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if "expected after" not in str(error) or reader.line_num > done + 1:
                cause = "a quotation mark is not closed" if "expected" in str(error) else error
                raise InputError(f"{path}, line {done + 1}: {cause}") from error
            lines.seek(start)
            cells = _loosely(lines.readline(), separator)
        if cells is None:
            return
        yield GridRow([Cell(cell.replace("\n", " ")) for cell in cells], number)


def _loosely(line: str, separator: str) -> list[str]:
    """A field that only starts with a quoted word keeps its quotation marks."""
    edge = re.escape(separator)
    field = rf'(?:^|{edge}) *(?:"((?:[^"]|"")*)" *(?={edge}|$)|((?:"[^"]*")?[^{edge}]*))'
    return [
        quoted.replace('""', '"') or bare for quoted, bare in re.findall(field, line.rstrip("\n"))
    ]


def _evenness(sample: str, separator: str) -> int:
    """How many rows the separator cuts into the same number of cells."""
    rows = islice(csv.reader(StringIO(sample), delimiter=separator, skipinitialspace=True), 200)
    return max(
        Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=separator == ","
    )
