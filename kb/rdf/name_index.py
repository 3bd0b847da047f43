"""A `NameSource` on tantivy, which forgives case, accents, plurals and missing words."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from pyoxigraph import Literal, NamedNode
from tantivy import Document, Index, Occur, Query, SchemaBuilder

from kb.rdf.names import Named
from kb.text.names import plain_title
from kb.text.words import STOP_STEMS, stems

SCHEMA_VERSION = 1
_WHOLE, _PARTIAL, _PARTIAL_WORDS = 8, 5, 4
_LONGEST_KEY = 300


def named_to_json(named: Named) -> bytes:
    term = named.term
    literal = (term.datatype.value, term.language) if isinstance(term, Literal) else None
    return json.dumps([term.value, literal, *named[1:]], ensure_ascii=False).encode()


def named_from_json(line: bytes) -> Named:
    value, literal, names, *counts = json.loads(line)
    if literal is None:
        return Named(NamedNode(value), tuple(names), *counts)
    datatype, language = literal
    term = (
        Literal(value, language=language)
        if language
        else Literal(value, datatype=NamedNode(datatype))
    )
    return Named(term, tuple(names), *counts)


def stem_key(name: str) -> str:
    """One spelling for `The Beatles`, `beatles` and `Beatle`."""
    return " ".join(stems(name)).removeprefix("the ")[:_LONGEST_KEY]


class NameIndex:
    def __init__(self, index: Index) -> None:
        index.config_reader(reload_policy="manual")
        self._schema, self._searcher = index.schema, index.searcher()

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(Index.open(str(folder)))

    @classmethod
    def build(cls, things: Iterable[Named], folder: Path | None = None) -> Self:
        builder = SchemaBuilder()
        builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
        builder.add_text_field("word", tokenizer_name="whitespace", index_option="basic")
        builder.add_unsigned_field("fame", fast=True)
        builder.add_bytes_field("named", stored=True)
        index = Index(builder.build(), str(folder) if folder else None)
        writer = index.writer(64_000_000, num_threads=1)
        for named in things:
            document = Document()
            for key in {stem_key(name) for name in (*named.names, plain_title(named.names[0]))}:
                document.add_text("key", key)
                document.add_text("word", key)
            document.add_unsigned("fame", named.incoming + named.outgoing + len(named.names))
            document.add_bytes("named", named_to_json(named))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        return cls(index)

    def called(self, phrases: Sequence[str]) -> dict[str, list[Named]]:
        found = {}
        for phrase in phrases:
            key = stem_key(phrase)
            words = key.split()
            found[phrase] = self._best(self._term("key", key), _WHOLE)
            if 0 < len(words) <= _PARTIAL_WORDS and not STOP_STEMS & {words[0], words[-1]}:
                every = [(Occur.Must, self._term("word", w)) for w in words if w not in STOP_STEMS]
                found[phrase] += self._best(Query.boolean_query(every), _PARTIAL)
        return found

    def _best(self, query: Query, limit: int) -> list[Named]:
        hits = self._searcher.search(query, limit, count=False, order_by_field="fame").hits
        return [named_from_json(self._searcher.doc(address)["named"][0]) for _, address in hits]

    def _term(self, field: str, value: str) -> Query:
        return Query.term_query(self._schema, field, value, index_option="basic")
