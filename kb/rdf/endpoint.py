"""Any SPARQL 1.1 server, as a backend."""

import json
import re
import time
from collections.abc import Iterator
from itertools import count
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kb.errors import ServiceError
from kb.http import TIMEOUT, patiently, user_agent
from kb.rdf.backend import Row
from kb.rdf.terms import Term, Triple
from kb.urls import checked_url

_PAGE = 100_000  # a server may allow fewer; paging goes by what it really returns


class Endpoint:
    batch = 64

    def __init__(self, url: str, timeout: int = TIMEOUT) -> None:
        self.url, self._timeout = checked_url(url), timeout
        self._agent = user_agent(url)

    def select(self, query: str) -> list[Row]:
        reply = self._request(query)
        try:
            rows = reply["results"]["bindings"]
            return [{k: t for k, v in row.items() if (t := _term(v)) is not None} for row in rows]
        except (KeyError, TypeError, AttributeError) as error:
            raise ServiceError(f"{self.url} replied with JSON that is no SPARQL result") from error

    def ask(self, query: str) -> bool:
        reply = self._request(query)
        if not isinstance(reply, dict) or not isinstance(reply.get("boolean"), bool):
            raise ServiceError(f"{self.url} replied with JSON that is no SPARQL result")
        return bool(reply["boolean"])

    def scan(self, query: str) -> Iterator[Row]:
        columns = " ".join(re.findall(r"\?\w+", query.partition("WHERE")[0]))
        done, fullest, previous = 0, 0, None
        for _ in count():
            rows = self.select(f"{query} ORDER BY {columns} LIMIT {_PAGE} OFFSET {done}")
            if rows and rows == previous:
                raise ServiceError(f"{self.url} ignores OFFSET, so it cannot be read to its end")
            yield from rows
            if not rows or len(rows) < fullest:
                return
            done, fullest, previous = done + len(rows), len(rows), rows

    def source_of(self, triple: Triple) -> str:
        return self.url

    def _request(self, query: str) -> Any:
        body = patiently(self.url, lambda: self._post(query))
        try:
            return json.loads(body)
        except ValueError as error:
            problem = "HTML or XML" if body.lstrip()[:1] == b"<" else "cut-off or malformed JSON"
            raise ServiceError(f"{self.url} replied with {problem}, not SPARQL results") from error

    def _post(self, query: str) -> bytes:
        client = SPARQLWrapper(self.url, returnFormat=JSON, agent=self._agent)  # it holds state
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setTimeout(self._timeout)
        client.setQuery(query)
        deadline, parts = time.monotonic() + self._timeout, []
        try:
            with client.query().response as response:
                while part := response.read1(1 << 20):
                    parts.append(part)
                    if time.monotonic() > deadline:  # the socket's own limit is for each read
                        raise TimeoutError("timed out")
        except SPARQLWrapperException as error:
            raise ServiceError(f"{self.url} refused a query: {type(error).__name__}") from error
        return b"".join(parts)


def _term(stated: dict[str, str]) -> Term | None:
    """None for a malformed IRI or language tag, which real graphs have."""
    try:
        if stated["type"] == "uri":
            return NamedNode(stated["value"])
        if stated["type"] == "bnode":
            return BlankNode(stated["value"].encode().hex())
        if language := stated.get("xml:lang"):
            return Literal(stated["value"], language=language)
        datatype = stated.get("datatype")
        return Literal(stated["value"], datatype=NamedNode(datatype) if datatype else None)
    except ValueError:
        return None
