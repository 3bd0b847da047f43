"""CSV and TSV files, whichever separator they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.decoding import read_text
from kb.readers.limits import MAX_LINE_BYTES
from kb.readers.outline import file_passages
from kb.readers.tables import TableRow, table_blocks

_SEPARATORS = "\t;,|"  # where two fit equally, the one that is rarer in text comes first
_STATED = re.compile(r"\Asep=(.)\n")  # Excel's way to say which it is


def read_delimited(path: Path) -> Iterator[Passage]:
    return file_passages(path, table_blocks(_rows(path, read_text(path))))


def _rows(path: Path, text: str) -> Iterator[TableRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    stated = _STATED.match(text)
    separator = (
        stated[1] if stated else max(_SEPARATORS, key=lambda s: _evenness(text[:100_000], s))
    )
    reader = csv.reader(StringIO(_STATED.sub("", text)), delimiter=separator, strict=True)
    done = 0
    try:
        for number, cells in enumerate(reader, 1):
            done = reader.line_num
            yield TableRow(cells, number)
    except csv.Error as error:
        cause = "a quotation mark is not closed" if "expected" in str(error) else error
        raise InputError(f"{path}, line {done + 1}: {cause}") from error


def _evenness(sample: str, separator: str) -> int:
    """How many rows the separator cuts into the same number of cells."""
    rows = islice(csv.reader(StringIO(sample), delimiter=separator), 200)
    return max(
        Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=separator == ","
    )
