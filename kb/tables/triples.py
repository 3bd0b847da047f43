"""A file's table as triples: a class, a thing for each record, and a property for each column."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from kb.rdf.terms import RDFS, Sort, sort_of
from kb.rdf.vocabulary import TYPE
from kb.tables.grids import Grid
from kb.tables.schema import NAMESPACE, PLACE, Cell, Column, Described, Table, as_written
from kb.tables.sorts import Typed, typed_columns
from kb.tables.totals import summaries
from kb.text.words import words

_LABEL = NamedNode(RDFS + "label")
_DEFAULT_NAME = re.compile(r"(sheet|table|tabelle|feuil|hoja)\s?\d*", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[2-5]\d{4}(\.\d+)?")  # as a spreadsheet counts days


class FileTable:
    """`number` counts the tables of its source."""

    def __init__(self, grid: Grid, number: int) -> None:
        left_out = summaries(grid.columns)
        kept = [row for row in range(len(grid.positions)) if row not in left_out]
        self._positions = [grid.positions[row] for row in kept]
        named = [name for name in grid.headings[-1:] if not _DEFAULT_NAME.fullmatch(name)]
        iri = NamedNode(f"{_address(grid.source)}#table{number}")
        table = Table(iri, (named or [grid.title])[0], len(kept), grid.source, grid.document)
        texts = {name: [own[row] for row in kept] for name, own in grid.columns.items()}
        counts = {name: Counter(filter(None, own)) for name, own in texts.items() if any(own)}
        typed = dict(zip(counts, typed_columns([*counts.values()]), strict=True))
        self.doubts = [f'column "{name}" {own.doubt}' for name, own in typed.items() if own.doubt]
        self.doubts += [
            f'column "{name}" has numbers such as {next(iter(own))}; format them as dates'
            for name, own in counts.items()
            if "date" in words(name) and all(map(_DAY_NUMBER.fullmatch, own))
        ]
        cells: dict[Column, list[Cell]] = {Column.of_rows(table): []}
        self._columns: list[tuple[NamedNode, list[str], dict[str, Literal]]] = []
        for name, local in zip(counts, _local_names([*counts]), strict=True):
            values, property = _values(counts[name], typed[name]), NamedNode(f"{iri.value}/{local}")
            cells |= _described(table, property, name, typed[name], counts[name], values)
            self._columns.append((property, texts[name], values))
        self.described = Described(table, cells)

    def lines(self) -> Iterator[str]:
        """In N-Triples."""
        table = self.described.table
        yield f"{table.iri} {_LABEL} {Literal(table.label)} .\n"
        for column in (column for column in self.described.cells if column.property):
            yield f"{column.property} {_LABEL} {Literal(column.label)} .\n"
        rows = [f"<{table.iri.value}/{position}>" for position in self._positions]
        member, placed = f"{TYPE} {table.iri}", str(PLACE)
        for place, row in enumerate(rows, 1):
            yield f"{row} {member} .\n{row} {placed} {Literal(place)} .\n"
        for property, texts, values in self._columns:
            predicate, written = str(property), str(as_written(property))
            for row, text in zip(rows, texts, strict=True):
                if value := values.get(text):
                    yield f"{row} {predicate} {value} .\n"
                    if value.value != text:
                        yield f"{row} {written} {Literal(text)} .\n"


def position_of(row: NamedNode) -> int:
    """Where the row's passage is in its document."""
    return int(row.value.rpartition("/")[2])


def _address(source: str) -> str:
    return Path(source).as_uri() if Path(source).is_absolute() else NAMESPACE + quote(source)


def _local_names(labels: list[str]) -> list[str]:
    """Plain letters, so that a query can write each after a prefix."""
    names: list[str] = []
    for number, label in enumerate(labels, 1):
        name = re.sub(r"[^A-Za-z0-9]", "", "".join(map(str.capitalize, words(label))))[:40]
        names.append(name if name[:1].isalpha() and name not in names else f"column{number}")
    return names


def _values(counts: Counter[str], typed: Typed) -> dict[str, Literal]:
    found = (
        (text, typed.values[text] if text in typed.values else Literal(text)) for text in counts
    )
    return {text: value for text, value in found if value is not None}


def _described(
    table: Table,
    property: NamedNode,
    label: str,
    typed: Typed,
    counts: Counter[str],
    values: dict[str, Literal],
) -> dict[Column, list[Cell]]:
    rows, spelled = Counter[Literal](), dict[Literal, str]()
    for text, value in values.items():
        rows[value] += counts[text]
        spelled.setdefault(value, value.value if typed.sort == Sort.TEXT else text)
    column = Column(
        table,
        property,
        label,
        typed.sort,
        filled=rows.total(),
        distinct=len(rows),
        is_unique=len(rows) == rows.total(),
        is_mixed=typed.sort != Sort.TEXT and any(sort_of(value) == Sort.TEXT for value in rows),
        unit=typed.unit,
    )
    return {column: [Cell(column, value, spelled[value], n) for value, n in rows.items()]}
