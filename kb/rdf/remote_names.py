"""`NameSource`s for an endpoint whose labels have not been indexed."""

import json
from collections.abc import Iterable, Sequence
from string import capwords
from typing import Any
from urllib.parse import urlencode

from pyoxigraph import Literal, NamedNode

from kb.errors import ServiceError
from kb.http import opened_url, patiently
from kb.mediawiki.replies import checked
from kb.rdf.backend import Row
from kb.rdf.knowledge_base import Facts
from kb.rdf.names import Named
from kb.rdf.vocabulary import Role
from kb.text.words import STOP_WORDS, words

WIKIDATA_ENDPOINT = "https://query.wikidata.org/sparql"
WIKIDATA_API = "https://www.wikidata.org/w/api.php"
_SEARCHES, _PER_PHRASE, _COUNTED = 12, 5, 500


class RemoteNames:
    def known(self, phrases: Iterable[str]) -> set[str]:
        return set()


class ExactLabels(RemoteNames):
    """Finds a name as typed, or in lower or title case. A partial name needs a `NameIndex`."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def called(self, phrases: Sequence[str]) -> dict[str, list[Named]]:
        vocabulary = self._facts.vocabulary
        spellings = {phrase: _spellings(phrase) for phrase in phrases}
        texts = sorted({text for texts in spellings.values() for text in texts})
        tagged = (Literal(text, language=tag) for text in texts for tag in (None, "en", "mul"))
        values = " ".join(map(vocabulary.write, tagged))
        queries = [
            f"SELECT ?node ?name WHERE {{ VALUES ?name {{ {values} }} ?node {p} ?name }} LIMIT 150"
            for p in (*vocabulary.names, *vocabulary.aliases)
        ]
        rows = [row for rows in self._facts.select_each(queries if texts else []) for row in rows]
        hits = [(r["name"].value, n) for r in rows if isinstance(n := r.get("node"), NamedNode)]
        found = {
            p: [node for name, node in hits if name in texts] for p, texts in spellings.items()
        }
        return _described(self._facts, found)


class WikibaseSearch(RemoteNames):
    """`wbsearchentities` takes one mention at a time, so only the likeliest phrases are sent."""

    def __init__(self, facts: Facts, api: str) -> None:
        self._facts, self._api = facts, api

    def called(self, phrases: Sequence[str]) -> dict[str, list[Named]]:
        def promise(phrase: str) -> tuple[bool, int, int]:
            content = sum(word not in STOP_WORDS for word in words(phrase))
            is_name = phrase[0].isupper() and not phrase.split()[-1].islower()
            return (
                is_name,
                -max(len(words(phrase)) - 3, 0) - (len(words(phrase)) - content),
                content,
            )

        whole = [p for p in phrases if words(p) and not STOP_WORDS & {words(p)[0], words(p)[-1]}]
        chosen = sorted(whole, key=promise, reverse=True)[:_SEARCHES]
        return _described(self._facts, {phrase: self._search(phrase) for phrase in chosen})

    def _search(self, phrase: str) -> list[NamedNode]:
        asked = {"action": "wbsearchentities", "search": phrase, "language": "en", "format": "json"}

        def request() -> Any:
            with opened_url(f"{self._api}?{urlencode(asked)}", {}) as response:
                return checked(self._api, json.load(response), response.headers.get("Retry-After"))

        try:
            hits = patiently(self._api, request)["search"][:_PER_PHRASE]
            return [NamedNode(hit["concepturi"]) for hit in hits]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ServiceError(f"{self._api} did not reply as a Wikibase's search does") from error


def _spellings(phrase: str) -> set[str]:
    title = " ".join(w if w in STOP_WORDS else capwords(w) for w in phrase.lower().split())
    forms = {
        phrase,
        phrase.lower(),
        phrase.upper(),
        capwords(phrase),
        title[:1].upper() + title[1:],
    }
    return forms | {form.removesuffix("s") for form in forms}


def _described(facts: Facts, found: dict[str, list[NamedNode]]) -> dict[str, list[Named]]:
    """Adds each node's names, and how much the graph says about it."""
    nodes = list(dict.fromkeys(node for nodes in found.values() for node in nodes))
    vocabulary, names = facts.vocabulary, facts.names(nodes)
    queries = [
        f"SELECT ?p (COUNT(*) AS ?n) "
        f"WHERE {{ {{ SELECT ?p WHERE {{ {pattern} }} LIMIT {_COUNTED} }} }} GROUP BY ?p"
        for node in nodes
        for pattern in (f"?other ?p {node}", f"{node} ?p ?other")
    ]
    results, things = iter(facts.select_each(queries)), {}
    for node in nodes:
        incoming, outgoing = (_direct_counts(facts, next(results)) for _ in range(2))
        members = sum(n for property, n in incoming.items() if property in vocabulary.memberships)
        things[node] = Named(
            node, names[node], sum(incoming.values()), sum(outgoing.values()), members
        )
    return {phrase: [things[node] for node in nodes] for phrase, nodes in found.items()}


def _direct_counts(facts: Facts, rows: list[Row]) -> dict[NamedNode, int]:
    parsed = (
        (facts.vocabulary.parse(p), row) for row in rows if isinstance(p := row.get("p"), NamedNode)
    )
    return {
        found[0]: int(row["n"].value) for found, row in parsed if found and found[1] == Role.DIRECT
    }
