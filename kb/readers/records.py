"""Documents given as `{"id"?, "title"?, "text" | "sentences", "links"?}`."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from hashlib import sha256
from typing import Any

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.data_rows import data_fields
from kb.readers.decoding import require_unicode
from kb.text.sentences import pack, split_sentences

FIELDS = {"id", "title", "text", "sentences", "links"}
_SHORTEST_VECTOR = 32


def read_records(
    records: Iterable[tuple[str, object]], source: str = "", *, with_other_fields: bool = False
) -> Iterator[Passage]:
    """Takes (place, record) pairs. A repeated record is read once; a reused id is an error."""
    with closing(sqlite3.connect(":memory:")) as seen:  # a fifth of the size of a dict
        seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, content INTEGER) WITHOUT ROWID")
        for place, record in records:
            try:
                passages = record_passages(record, source, with_other_fields=with_other_fields)
                is_new = _note(seen, passages[0].document, hash(tuple(passages)))
            except InputError as error:
                raise InputError(f"{place}: {error}") from error
            if is_new:
                yield from passages


def record_passages(
    record: object, source: str = "", *, with_other_fields: bool = False
) -> list[Passage]:
    """One passage for `sentences`, and as many as `text` needs."""
    if not isinstance(record, Mapping):
        raise InputError(f"a document must be an object, not {type(record).__name__}")
    title, links = _name(record, "title"), _strings(record, "links")
    others = _other_fields(record) if with_other_fields and record.keys() - FIELDS else []
    if record.get("sentences") is not None:
        parts = [(*_strings(record, "sentences"), *others)]
    elif isinstance(record.get("text"), str):
        parts = list(pack(split_sentences(require_unicode(record["text"], '"text"')) + others))
    else:
        raise InputError('a document needs "text" (a string) or "sentences" (a list of strings)')
    document = _name(record, "id") or _content_id(title, parts)
    passages, first_sentence = [], 0
    for position, sentences in enumerate(parts or [()]):
        passages.append(
            Passage(document, document, sentences, title, source, position, first_sentence, links)
        )
        first_sentence += len(sentences)
    return passages


def _other_fields(record: Mapping[str, Any]) -> list[str]:
    """As sentences that read like a table's row. An embedding says nothing, and is left out."""
    others = {k: v for k, v in record.items() if k not in FIELDS and not _is_vector(v)}
    rows = ("; ".join(map(": ".join, fields)) for fields in data_fields(others))
    return split_sentences(require_unicode("\n\n".join(rows), "a field"))


def _is_vector(value: object) -> bool:
    is_long = isinstance(value, list) and len(value) >= _SHORTEST_VECTOR
    return is_long and all(isinstance(number, int | float) for number in value)  # type: ignore[attr-defined]


def _note(seen: sqlite3.Connection, document: str, content: int) -> bool:
    """Whether the id is new."""
    if seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (document, content)).rowcount:
        return True
    if seen.execute("SELECT content FROM seen WHERE id = ?", (document,)).fetchone() != (content,):
        raise InputError(f"another document already has the id {document!r}")
    return False


def _content_id(title: str, parts: list[tuple[str, ...]]) -> str:
    """The same document gets the same id wherever it stands, and titles may repeat."""
    content = "\n".join(sentence for part in parts for sentence in part)
    return f"{title}#{sha256(content.encode()).hexdigest()[:10]}"


def _name(record: Mapping[str, Any], field: str) -> str:
    value = record.get(field)
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise InputError(f'"{field}" must be a string or a whole number')
    return "" if value is None else require_unicode(str(value), f'"{field}"')


def _strings(record: Mapping[str, Any], field: str) -> tuple[str, ...]:
    values = record.get(field) or ()
    allowed = (str, int) if field == "links" else (str,)
    if not isinstance(values, list | tuple) or not all(isinstance(v, allowed) for v in values):
        raise InputError(f'"{field}" must be a list of strings')
    return tuple(require_unicode(str(value), f'"{field}"') for value in values)
