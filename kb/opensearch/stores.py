"""A `PassageSource` and a `NameSource` on OpenSearch, with the embedded stores' queries."""

from collections.abc import Iterable, Sequence

from kb.opensearch.connection import Connection, Json
from kb.opensearch.documents import payloads, term
from kb.passage import Passage
from kb.passage_store import CAPTION_BOOST, FIRST_PASSAGE_BONUS, digest, passage_from_json
from kb.rdf.name_index import PARTIAL, WHOLE, named_from_json, partial_words, stem_key
from kb.rdf.names import Named
from kb.source import Hit, Matches, following_redirects, rarity
from kb.text.names import name_key
from kb.text.words import stems, terms

_MOST_TERMS = 400  # a query may have 1,024 clauses


class RemotePassages:
    def __init__(self, connection: Connection, size: int) -> None:
        self._connection, self._size = connection, size

    def __len__(self) -> int:
        return self._size

    def search(self, text: str, limit: int) -> list[Hit]:
        def hits(reply: Json) -> list[Hit]:
            scores = (hit["_score"] for hit in reply["hits"]["hits"])
            return list(map(Hit, _passages(reply), scores))

        body = {"query": _about(text), "size": limit, "track_total_hits": False}
        return self._connection.search_each([body], hits)[0]

    def first(self, limit: int) -> list[Passage]:
        return self._filtered({"terms": {"place": ["first", "later"]}}, limit)

    def known_names(self, keys: Iterable[str]) -> set[str]:
        return {
            key for key, count in _counts(self._connection, "name", sorted(keys)).items() if count
        }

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

    def neighbours(self, passage: Passage) -> list[Passage]:
        keys = [digest(passage.key_at(passage.position + step)) for step in (-1, 1)]
        return sorted(self._filtered({"terms": {"key": keys}}, 2), key=lambda p: p.position)

    def rarities(self, terms: Sequence[str]) -> list[float]:
        counts = _counts(self._connection, "text", terms)
        return [rarity(counts[word], self._size) for word in terms]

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
        counts = _counts(self._connection, "called", sorted(set(keys.values())))
        return {phrase for phrase, key in keys.items() if counts[key]}


def _counts(connection: Connection, field: str, values: Sequence[str]) -> dict[str, int]:
    """How many documents have each value."""
    groups = [values[start : start + _MOST_TERMS] for start in range(0, len(values), _MOST_TERMS)]
    bodies = [
        {
            "query": {"terms": {field: group}},  # or else the aggregation visits every document
            "aggs": {"each": {"filters": {"filters": [term(field, value) for value in group]}}},
            "size": 0,
            "track_total_hits": False,
        }
        for group in groups
    ]
    replies = connection.search_each(
        bodies, lambda reply: [b["doc_count"] for b in reply["aggregations"]["each"]["buckets"]]
    )
    return dict(zip(values, (count for counts in replies for count in counts), strict=True))


def _about(text: str) -> Json:
    wanted = " ".join((terms(text) or stems(text))[:_MOST_TERMS])
    in_caption = {"match": {"caption": {"query": wanted, "boost": CAPTION_BOOST}}}
    return {"bool": {"should": [{"match": {"text": wanted}}, in_caption]}}


def _called(name: str) -> Json:
    return {"bool": {"should": [term("name", name_key(name)), term("document", digest(name))]}}


def _passages(reply: Json) -> list[Passage]:
    return list(map(passage_from_json, payloads(reply)))
