"""A `PassageSource` and a `NameSource` on OpenSearch, with the embedded stores' queries."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from kb.opensearch.connection import Connection, Json
from kb.opensearch.documents import payloads, term
from kb.opensearch.vectors import cosine_of, nearest_query
from kb.passage import Passage
from kb.passage_store import CAPTION_BOOST, FIRST_PASSAGE_BONUS, digest, passage_from_json
from kb.rdf.name_index import PARTIAL, WHOLE, named_from_json, partial_words, stem_key
from kb.rdf.names import Named
from kb.source import Hit, Matches, following_redirects, rarity
from kb.text.names import name_key
from kb.text.words import stems, terms
from kb.vectors import Embed, wanted_vector

_MOST_TERMS = 400  # a query may have 1,024 clauses
_NO_HITS = {"size": 0, "track_total_hits": False}


class RemotePassages:
    def __init__(self, connection: Connection, size: int, embed: Embed | None = None) -> None:
        """`embed` is given only where the index has vectors."""
        self._connection, self._size, self._embed = connection, size, embed

    def __len__(self) -> int:
        return self._size

    def search(self, text: str, limit: int) -> list[Hit]:
        body = {"query": _about(text), "size": limit, "track_total_hits": False}
        return self._connection.search_each([body], _hits, exact=True)[0]

    def similar(self, text: str, limit: int) -> list[Hit]:
        vector = wanted_vector(text, self._embed) if self._embed else None
        bodies = [] if vector is None else [nearest_query(vector.tolist(), limit)]
        found = chain(*self._connection.search_each(bodies, _hits))
        return [Hit(passage, cosine_of(score)) for passage, score in found]

    def first(self, limit: int) -> list[Passage]:
        return self._filtered({"terms": {"place": ["first", "later"]}}, limit)

    def known_names(self, keys: Iterable[str]) -> set[str]:
        return _present(self._connection, "name", keys)

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        opening = {
            "constant_score": {"filter": term("place", "first"), "boost": FIRST_PASSAGE_BONUS}
        }
        return following_redirects(
            lambda some: self._best(map(_called, some), [_about(about), opening], limit),
            names,
            limit,
        )

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        phrases = ({"match_phrase": {"text": " ".join(stems(name))}} for name in names)
        return self._best(phrases, [_about(about)], limit)

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        keys = [digest(passage.key_at(place)) for place in passage.positions_within(reach)]
        return sorted(self._filtered({"terms": {"key": keys}}, len(keys)), key=lambda p: p.position)

    def rarities(self, terms: Sequence[str]) -> list[float]:
        return [rarity(count, self._size) for count in _holders(self._connection, terms)]

    def _best(self, required: Iterable[Json], preferred: list[Json], limit: int) -> list[Matches]:
        queries = ({"bool": {"must": must, "should": preferred}} for must in required)
        return self._connection.search_each(
            [{"query": query, "size": limit} for query in queries],
            lambda reply: Matches(_passages(reply), reply["hits"]["total"]["value"]),
        )

    def _filtered(self, condition: Json, limit: int) -> list[Passage]:
        body = {"query": {"bool": {"filter": condition}}, "size": limit, "track_total_hits": False}
        return self._connection.search_each([body], _passages)[0]


class RemoteThings:
    """The labels that `add --endpoint` copied."""

    def __init__(self, connection: Connection, endpoint: str) -> None:
        self._connection, self._own = connection, term("source", digest(endpoint))

    def called(self, phrases: Sequence[str]) -> dict[str, list[Named]]:
        asked = [(phrase, [term("called", stem_key(phrase))], WHOLE) for phrase in phrases]
        parts = ((phrase, partial_words(phrase)) for phrase in phrases)
        asked += [(p, [term("word", w) for w in words], PARTIAL) for p, words in parts if words]
        bodies = [
            {
                "query": {"bool": {"filter": [self._own, *all_of]}},
                "size": n,
                "sort": {"fame": "desc"},
            }
            for _, all_of, n in asked
        ]
        replies = self._connection.search_each(
            bodies, lambda r: [*map(named_from_json, payloads(r))]
        )
        found: dict[str, list[Named]] = {}
        for (phrase, *_), things in zip(asked, replies, strict=True):
            found.setdefault(phrase, []).extend(things)
        return found

    def known(self, phrases: Iterable[str]) -> set[str]:
        keys = {phrase: stem_key(phrase) for phrase in phrases}
        present = _present(self._connection, "called", keys.values())
        return {phrase for phrase, key in keys.items() if key in present}


def _present(connection: Connection, field: str, values: Iterable[str]) -> set[str]:
    """Those of the values that some document has."""
    wanted = sorted(set(values))
    # With `map`, the cost follows the matches, and not the number of values in the index.
    each = {"field": field, "include": wanted, "size": len(wanted), "execution_hint": "map"}
    body = {"query": {"terms": {field: wanted}}, "aggs": {"each": {"terms": each}}, **_NO_HITS}
    replies = connection.search_each([body] if wanted else [], lambda r: _buckets(r, "key"))
    return set(chain(*replies))


def _holders(connection: Connection, words: Sequence[str]) -> list[int]:
    """How many passages have each word."""
    groups = [words[start : start + _MOST_TERMS] for start in range(0, len(words), _MOST_TERMS)]
    bodies = [
        {
            "query": {"terms": {"text": group}},  # or else the aggregation visits every document
            "aggs": {"each": {"filters": {"filters": [term("text", word) for word in group]}}},
            **_NO_HITS,
        }
        for group in groups
    ]
    return list(chain(*connection.search_each(bodies, lambda r: _buckets(r, "doc_count"))))


def _buckets(reply: Json, part: str) -> list[Any]:
    return [bucket[part] for bucket in reply["aggregations"]["each"]["buckets"]]


def _about(text: str) -> Json:
    wanted = " ".join((terms(text) or stems(text))[:_MOST_TERMS])
    in_caption = {"match": {"caption": {"query": wanted, "boost": CAPTION_BOOST}}}
    return {"bool": {"should": [{"match": {"text": wanted}}, in_caption]}}


def _called(name: str) -> Json:
    return {"bool": {"should": [term("name", name_key(name)), term("document", digest(name))]}}


def _passages(reply: Json) -> list[Passage]:
    return list(map(passage_from_json, payloads(reply)))


def _hits(reply: Json) -> list[Hit]:
    return list(map(Hit, _passages(reply), (hit["_score"] for hit in reply["hits"]["hits"])))
