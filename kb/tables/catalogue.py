"""Finds tables, columns and cells by their words. It is one SQLite file, or else in memory."""

import json
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pyoxigraph import Literal, NamedNode

from kb.errors import StoreError
from kb.rdf.terms import XSD, Sort, sort_of
from kb.tables.schema import Cell, Column, Described, Key, Table, Value
from kb.text.words import stems

CATALOGUE = "catalogue.sqlite"
CATALOGUE_SCHEMA = 1  # raise it when tables would be typed or joined differently, too
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS tables (id INTEGER PRIMARY KEY, source, stated);
    CREATE TABLE IF NOT EXISTS columns (id INTEGER PRIMARY KEY, owner, stated);
    CREATE TABLE IF NOT EXISTS keys (child, parent, link);
    CREATE TABLE IF NOT EXISTS cells (id INTEGER PRIMARY KEY, owner, value, type, text, name, rows);
    CREATE INDEX IF NOT EXISTS by_name ON cells (name);
    CREATE INDEX IF NOT EXISTS by_owner ON cells (owner, rows DESC);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (name, content=cells, content_rowid=id);
"""
_CELL = "SELECT owner, value, type, text, rows FROM cells"
_LISTED = "(SELECT value FROM json_each(?))"
_LONGEST = 400  # characters of a cell that can be searched
_INTEGER = NamedNode(XSD + "integer")


class Catalogue:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        weakref.finalize(self, database.close)  # by itself it would wait for the collector

    @classmethod
    def create(cls, path: Path | None = None) -> Self:
        """To be written to. A file that is there already keeps its tables."""
        database = sqlite3.connect(path or ":memory:", check_same_thread=False)
        database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; {_SCHEMA}")
        return cls(database)

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            return cls(
                sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
            )
        except sqlite3.Error as error:
            raise StoreError(f"cannot open {path}: {error}") from error

    @cached_property
    def columns(self) -> dict[Table, list[Column]]:
        """For each table, its rows and then its columns. The order is not that of adding."""
        found: dict[Table, list[Column]] = {}
        for column in self._by_id.values():
            found.setdefault(column.table, []).append(column)
        return dict(sorted(found.items(), key=lambda item: item[0].iri.value))

    @cached_property
    def keys(self) -> list[Key]:
        return [
            Key(self._by_id[child], self._by_id[parent], link and NamedNode(link))
            for child, parent, link in self._rows("SELECT * FROM keys")
        ]

    def called(self, names: Iterable[str], limit: int) -> list[Cell]:
        """The cells whose `cell_name` is one of these, the longest names first."""
        query = f"{_CELL} WHERE name IN {_LISTED} ORDER BY length(name) DESC, name LIMIT ?"
        return self._cells(query, json.dumps(list(names)), limit)

    def holding(self, terms: Sequence[str], limit: int) -> list[Cell]:
        """The cells that have the most, and the rarest, of these stems."""
        either = " OR ".join('"{}"'.format(term.replace('"', '""')) for term in terms)
        best = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?"
        return self._cells(f"{_CELL} WHERE id IN ({best})", either, limit) if terms else []

    def commonest(self, column: Column, limit: int) -> list[Cell]:
        query = f"{_CELL} WHERE owner = ? ORDER BY rows DESC, id LIMIT ?"
        return self._cells(query, self._ids[column], limit)

    def sharing(self, column: Column, sample: int) -> tuple[int, dict[Column, int]]:
        """How many of the column's values were tried, and how many of those each other has."""
        some = (
            "SELECT name, value FROM cells WHERE owner = ?1 ORDER BY id * 7919 % 1009, id LIMIT ?2"
        )
        query = (
            f"SELECT owner, count(*) FROM ({some}) AS own CROSS JOIN cells "
            "ON cells.name = own.name AND cells.value = own.value GROUP BY owner"
        )
        found = {self._by_id[id]: n for id, n in self._rows(query, self._ids[column], sample)}
        return found.pop(column, 0), found

    def add(self, described: Described) -> None:
        run, table = self._database.execute, described.table
        owner = run(
            "INSERT INTO tables VALUES (NULL, ?, ?)", (table.source, _json(table))
        ).lastrowid
        for column, cells in described.cells.items():
            id = run("INSERT INTO columns VALUES (NULL, ?, ?)", (owner, _json(column))).lastrowid
            self._database.executemany(
                "INSERT INTO cells VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                ((id, *_stored(cell)) for cell in cells if _can_be_named(cell.value)),
            )
            if column.sort != Sort.NUMBER:
                run(
                    "INSERT INTO words (rowid, name) SELECT id, name FROM cells WHERE owner = ?",
                    (id,),
                )
        self._forget()

    def drop(self, source: str) -> list[Column]:
        run, gone = self._database.execute, [c for c in self._ids if c.table.source == source]
        for column in gone:
            id = (self._ids[column],)
            if column.sort != Sort.NUMBER:
                listed = "SELECT 'delete', id, name FROM cells WHERE owner = ?"
                run(f"INSERT INTO words (words, rowid, name) {listed}", id)
            run("DELETE FROM cells WHERE owner = ?", id)
            run("DELETE FROM columns WHERE id = ?", id)
        if gone:
            run("DELETE FROM tables WHERE source = ?", (source,))
            run("INSERT INTO words (words) VALUES ('optimize')")  # or their words would linger
            self._forget()
        return gone

    def set_keys(self, keys: Iterable[Key]) -> None:
        """The last step of writing. Columns are told by their table and their property."""
        ids = {(c.table.iri, c.property): id for id, c in self._by_id.items()}
        stated = [
            (*(ids[c.table.iri, c.property] for c in key[:2]), key.link and key.link.value)
            for key in keys
        ]
        with self._database:
            self._database.execute("DELETE FROM keys")
            self._database.executemany("INSERT INTO keys VALUES (?, ?, ?)", stated)
        vars(self).pop("keys", None)

    def close(self) -> None:
        self._database.close()

    @cached_property
    def _by_id(self) -> dict[int, Column]:
        tables = {}
        for id, stated in self._rows("SELECT id, stated FROM tables"):
            own = json.loads(stated)
            tables[id] = Table(**own | {"iri": NamedNode(own["iri"])})
        columns = {}
        for id, owner, stated in self._rows("SELECT * FROM columns ORDER BY id"):
            own = json.loads(stated)
            property = own["property"] and NamedNode(own["property"])
            typed = {"table": tables[owner], "property": property, "sort": Sort(own["sort"])}
            columns[id] = Column(**own | typed)
        return columns

    @cached_property
    def _ids(self) -> dict[Column, int]:
        return {column: id for id, column in self._by_id.items()}

    def _forget(self) -> None:
        for name in ("columns", "keys", "_by_id", "_ids"):
            vars(self).pop(name, None)

    def _cells(self, query: str, *parameters: object) -> list[Cell]:
        return [
            Cell(self._by_id[owner], _term(value, type), text, rows)
            for owner, value, type, text, rows in self._rows(query, *parameters)
        ]

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        try:
            return iter(self._database.execute(query, parameters).fetchall())
        except sqlite3.Error as error:
            raise StoreError(f"cannot read the index's tables: {error}") from error


def cell_name(text: str) -> str:
    """One spelling for a cell, whatever its case, accents, punctuation and endings."""
    return " ".join(stems(text[:_LONGEST]))


def _can_be_named(value: Value) -> bool:
    """A date or a fraction is parsed from a question, and is no key."""
    is_whole = isinstance(value, Literal) and value.value.lstrip("-").isdigit()
    return is_whole or sort_of(value) in (Sort.TEXT, Sort.THING)


def _stored(cell: Cell) -> tuple[str, str | None, str, str, int]:
    value = cell.value
    if isinstance(value, NamedNode):
        return value.value, None, cell.text, cell_name(cell.text), cell.rows
    type = f"@{value.language}" if value.language else value.datatype.value.removeprefix(XSD)
    name = value.value if value.datatype == _INTEGER else cell_name(cell.text)
    return value.value, type, cell.text[:_LONGEST], name, cell.rows


def _term(value: str, type: str | None) -> Value:
    if type is None:
        return NamedNode(value)
    if type.startswith("@"):
        return Literal(value, language=type[1:])
    return Literal(value, datatype=NamedNode(type if ":" in type else XSD + type))


def _json(record: Table | Column) -> str:
    stated = {own.name: getattr(record, own.name) for own in fields(record) if own.name != "table"}
    return json.dumps(stated, default=lambda node: node.value)
