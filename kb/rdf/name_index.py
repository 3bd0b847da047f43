"""A `NameSource` on tantivy, which forgives case, accents, plurals and missing words."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Self

from pyoxigraph import Literal, NamedNode
from tantivy import DocAddress, Document, Index, Occur, Query, SchemaBuilder

from kb.rdf.names import Named
from kb.tantivy_folders import Searcher
from kb.text.names import plain_title
from kb.text.words import STOP_STEMS, stems

SCHEMA_VERSION = 1
WHOLE, PARTIAL = 8, 5  # how many things a phrase finds by a whole name, and by a part of one
_PARTIAL_WORDS, _LONGEST_KEY = 4, 300
_WRITER_BYTES = 64_000_000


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


def thing_keys(named: Named) -> list[str]:
    return sorted({stem_key(name) for name in (*named.names, plain_title(named.names[0]))})


def fame(named: Named) -> int:
    return named.incoming + named.outgoing + len(named.names)


def partial_words(phrase: str) -> list[str]:
    """What a longer name must hold for the phrase to be a part of it; none, if it cannot be."""
    words = stem_key(phrase).split()
    usable = 0 < len(words) <= _PARTIAL_WORDS and not STOP_STEMS & {words[0], words[-1]}
    return [word for word in words if usable and word not in STOP_STEMS]


class NameIndex:
    def __init__(self, searcher: Searcher) -> None:
        self._schema, self._searcher = searcher.schema, searcher

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(Searcher.open(folder))

    @classmethod
    def build(cls, things: Iterable[Named], folder: Path | None = None) -> Self:
        builder = SchemaBuilder()
        builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
        builder.add_text_field("word", tokenizer_name="whitespace", index_option="basic")
        builder.add_unsigned_field("fame", fast=True)
        builder.add_bytes_field("named", stored=True)
        searcher = Searcher(Index(builder.build(), str(folder) if folder else None), folder)
        with searcher.writing(_WRITER_BYTES) as writer:
            for named in things:
                writer.add_document(_document(named))
            writer.commit()
        return cls(searcher)

    def things(self) -> Iterator[Named]:
        return map(self._load, self._searcher.every(Query.all_query()))

    def called(self, phrases: Sequence[str]) -> dict[str, list[Named]]:
        found = {}
        for phrase in phrases:
            found[phrase] = self._best(self._term("key", stem_key(phrase)), WHOLE)
            if every := [(Occur.Must, self._term("word", word)) for word in partial_words(phrase)]:
                found[phrase] += self._best(Query.boolean_query(every), PARTIAL)
        return found

    def known(self, phrases: Iterable[str]) -> set[str]:
        asked = list(phrases)
        return set(compress(asked, self._searcher.doc_freqs("key", map(stem_key, asked))))

    def close(self) -> None:
        self._searcher.close()

    def _best(self, query: Query, limit: int) -> list[Named]:
        hits = self._searcher.search(query, limit, count=False, order_by_field="fame").hits
        return [self._load(address) for _, address in hits]

    def _load(self, address: DocAddress) -> Named:
        return named_from_json(self._searcher.stored(address, "named"))

    def _term(self, field: str, value: str) -> Query:
        return Query.term_query(self._schema, field, value, index_option="basic")


def _document(named: Named) -> Document:
    document = Document()
    for key in thing_keys(named):
        document.add_text("key", key)
        document.add_text("word", key)
    document.add_unsigned("fame", fame(named))
    document.add_bytes("named", named_to_json(named))
    return document
