"""A `PassageSource` on tantivy: BM25, names and phrases, on disk or in memory."""

from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from hashlib import blake2b
from itertools import chain, compress, cycle, islice, starmap
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
from tantivy import DocAddress, Document, Index, Occur, Query, SchemaBuilder

from kb.passage import Part, Passage, in_order
from kb.progress import counted
from kb.source import Hit, Matches, following_redirects, rarity
from kb.tantivy_folders import Searcher
from kb.text.names import name_key
from kb.text.words import STEMMER, composed, stems, terms
from kb.vector_store import ROW, Place, VectorStore, has_meaning, placed
from kb.vectors import Records, VectorLog, embedded_text

SCHEMA_VERSION = 1  # raise it with any change to the fields: stores then rebuild

_WRITER_BYTES = 24_000_000
# Small commits keep tantivy's queue and merges small. It puts segments of one size in random
# order, and equal scores with them, so the sizes differ.
_COMMIT_SIZES = range(4_000, 3_900, -1)
_EMBEDDED_AT_ONCE = 256
CAPTION_BOOST = 0.5
FIRST_PASSAGE_BONUS = 2.0
LONGEST_NAME = 300
_HASHED = ("source", "document")
_DEFAULTS = {field.name: field.default for field in fields(Passage)}
_SEQUENCES: dict[str, Callable[[Any], tuple[Any, ...]]] = {
    "sentences": tuple,
    "links": tuple,
    "headings": tuple,
    "parts": lambda parts: tuple(starmap(Part, parts)),
    "cells": lambda cells: tuple(map(tuple, cells)),
}


def passage_to_json(passage: Passage) -> bytes:
    values = vars(passage)
    stated = {name: values[name] for name, default in _DEFAULTS.items() if values[name] != default}
    return orjson.dumps(stated, default=list)


def passage_from_json(line: bytes) -> Passage:
    stated = orjson.loads(line)
    if heading := stated.pop("heading", None):  # format 1 kept only the nearest
        stated["headings"] = [heading]
    for name in stated.keys() & _SEQUENCES:
        stated[name] = _SEQUENCES[name](stated[name])
    return Passage(**stated)


_remembered = lru_cache(maxsize=512)(passage_from_json)  # with the stems that it has worked out


class PassageStore:
    def __init__(self, searcher: Searcher, vectors: VectorStore | None = None) -> None:
        self._searcher, self._schema, self._vectors = searcher, searcher.schema, vectors

    @classmethod
    def create(cls, folder: Path | None = None, vectors: VectorStore | None = None) -> Self:
        builder = SchemaBuilder()
        builder.add_text_field("caption", tokenizer_name="stems", index_option="freq")
        builder.add_text_field("text", tokenizer_name="stems")
        for exact in ("name", "source", "document", "position", "place"):
            builder.add_text_field(exact, tokenizer_name="raw", index_option="basic")
        builder.add_bytes_field("passage", stored=True)
        index = Index(builder.build(), str(folder) if folder else None)
        index.register_tokenizer("stems", STEMMER)
        return cls(Searcher(index, folder), vectors)

    @classmethod
    def open(cls, folder: Path, vectors: VectorStore | None = None) -> Self:
        """To be read only."""
        return cls(Searcher.open(folder), vectors)

    @classmethod
    def in_memory(cls, passages: Iterable[Passage], vectors: VectorStore | None = None) -> Self:
        store = cls.create(None, vectors)
        store.add(passages)
        return store

    def add(self, passages: Iterable[Passage]) -> None:
        left, sizes = iter(passages), cycle(_COMMIT_SIZES)
        with self._searcher.writing(_WRITER_BYTES) as writer:
            for first in left:
                for passage in chain([first], islice(left, next(sizes) - 1)):
                    writer.add_document(_document(passage))
                writer.commit()

    def __len__(self) -> int:
        return len(self._searcher)

    def search(self, text: str, limit: int) -> list[Hit]:
        hits = self._searcher.search(self._about(text), limit, count=False).hits
        return [Hit(self._load(address), score) for score, address in hits]

    def similar(self, text: str, limit: int) -> list[Hit]:
        places = self._vectors.nearest(text, limit) if self._vectors else []
        return [Hit(p, cosine) for at, cosine in places for p in self._at(at, [at.position])]

    def first(self, limit: int) -> list[Passage]:
        either = _any_of(*(self._term("place", place) for place in ("first", "later")))
        hits = self._searcher.search(Query.const_score_query(either, 1), limit, count=False).hits
        return [self._load(address) for _, address in hits]

    def known_names(self, keys: Iterable[str]) -> set[str]:
        # Document frequency is the cheap test, but it still counts removed passages.
        asked = list(keys)
        seen = compress(asked, self._searcher.doc_freqs("name", asked))
        return {key for key in seen if self._searcher.search(self._term("name", key), 1).hits}

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        opening = Query.const_score_query(self._term("place", "first"), FIRST_PASSAGE_BONUS)
        preferred = _any_of(self._about(about), opening)
        return following_redirects(
            lambda some: [self._best(self._called(name), preferred, limit) for name in some],
            names,
            limit,
        )

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        preferred = self._about(about)
        return [self._best(self._phrase(stems(name)), preferred, limit) for name in names]

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        return self.at(passage, passage.positions_within(reach))

    def at(self, passage: Passage, positions: Sequence[int]) -> list[Passage]:
        """Those at these positions of the passage's document, in order."""
        return self._at(place_of(passage), positions) if positions else []

    def rarities(self, terms: Sequence[str]) -> list[float]:
        return [rarity(count, len(self)) for count in self._searcher.doc_freqs("text", terms)]

    def sources_of(self, document: str) -> set[str]:
        """The sources that have a document with this id."""
        return {self._load(address).source for address in self._every("document", document)}

    def of_source(self, source: str) -> list[Passage]:
        return in_order(map(self._load, self._every("source", source)))

    def segments_with(self, document: str) -> set[int]:
        return {address.segment_ord for address in self._every("document", document)}

    def in_segment(self, number: int, size: int) -> Iterator[Passage]:
        return (self._load(DocAddress(number, place)) for place in range(size))

    def close(self) -> None:
        self._searcher.close()

    def _every(self, field: str, identifier: str) -> list[DocAddress]:
        return self._searcher.every(self._term(field, digest(identifier)))

    def _at(self, place: Place, positions: Sequence[int]) -> list[Passage]:
        own = [self._term(field, getattr(place, field)) for field in _HASHED]
        among = _any_of(*(self._term("position", str(position)) for position in positions))
        hits = self._searcher.search(_all_of(*own, among), len(positions), count=False).hits
        return sorted((self._load(address) for _, address in hits), key=lambda p: p.position)

    def _called(self, name: str) -> Query:
        return _any_of(self._term("name", name_key(name)), self._term("document", digest(name)))

    def _phrase(self, phrase: list[str]) -> Query:
        if len(phrase) > 1:
            return Query.phrase_query(self._schema, "text", list(phrase))
        return _any_of(*(self._term("text", stem) for stem in phrase))

    def _about(self, text: str) -> Query:
        wanted = terms(text) or stems(text)
        in_caption = _any_of(*(self._term("caption", term) for term in wanted))
        in_text = _any_of(*(self._term("text", term) for term in wanted))
        return _any_of(in_text, Query.boost_query(in_caption, CAPTION_BOOST))

    def _best(self, required: Query, preferred: Query, limit: int) -> Matches:
        query = Query.boolean_query([(Occur.Must, required), (Occur.Should, preferred)])
        result = self._searcher.search(query, limit)
        passages = [self._load(address) for _, address in result.hits]
        return Matches(passages, result.count)

    def _term(self, field: str, value: str) -> Query:
        return Query.term_query(self._schema, field, value, index_option="freq")

    def _load(self, address: DocAddress) -> Passage:
        return _remembered(self._searcher.stored(address, "passage"))


def place_of(passage: Passage) -> Place:
    return Place(digest(passage.source), digest(passage.document), passage.position)


def vector_rows(passages: Iterable[Passage], log: VectorLog) -> Iterator[Records]:
    """Some at a time, since making them is slow."""
    left = iter(counted(filter(has_meaning, passages), "Making vectors", "passages"))
    while batch := list(islice(left, _EMBEDDED_AT_ONCE)):
        yield placed(log(list(map(embedded_text, batch))), list(map(place_of, batch)))


def vectors_of(passages: Iterable[Passage], log: VectorLog) -> VectorStore:
    """In memory."""
    return VectorStore(np.concatenate([np.zeros(0, ROW), *vector_rows(passages, log)]), log.embed)


def _document(passage: Passage) -> Document:
    document = Document()
    if not passage.redirect:
        caption = composed(passage.caption)
        document.add_text("caption", caption)
        document.add_text("text", caption)
        document.add_text("text", composed(passage.text))
        document.add_text("place", "later" if passage.position else "first")
    for name in passage.names:
        document.add_text("name", name[:LONGEST_NAME])
    for field in _HASHED:
        document.add_text(field, digest(getattr(passage, field)))
    document.add_text("position", str(passage.position))
    document.add_bytes("passage", passage_to_json(passage))
    return document


def _any_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _all_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


@lru_cache(maxsize=8)  # a file's passages all have its path
def digest(identifier: str) -> str:
    """Ids and paths can be of any length. tantivy's terms cannot, and short ones index faster."""
    hashed = blake2b(identifier.encode(errors="replace"), digest_size=12)
    return urlsafe_b64encode(hashed.digest()).decode()
