"""Any SPARQL 1.1 server, as a backend."""

import json
import re
import time
from collections.abc import Iterator
from email.message import Message
from typing import Any, NamedTuple
from urllib.parse import urlencode

from pyoxigraph import BlankNode, Literal, NamedNode

from kb.errors import Refusal, ServiceError
from kb.http import TIMEOUT, opened_url, patiently, user_agent
from kb.rdf.backend import Row, TooManyRows
from kb.rdf.terms import Term, Triple
from kb.urls import checked_url

_PAGE = 100_000  # a server may allow fewer; paging goes by what it really returns
_SORTS_TOO_MANY = "SR353"  # Virtuoso's, for a sorted LIMIT and OFFSET that pass 10,000
_ACCEPT = {"Accept": "application/sparql-results+json, application/json;q=0.9"}


class _Reply(NamedTuple):
    stated: Any
    headers: Message


class Endpoint:
    batch = 64

    def __init__(self, url: str, timeout: int = TIMEOUT) -> None:
        self.url, self._timeout = checked_url(url), timeout
        self._sorts_apart = False
        user_agent(url)  # a contact that is wanted and missing is told of at once

    def select(self, query: str) -> list[Row]:
        rows, is_capped = self._rows(query)
        if is_capped:
            raise TooManyRows(
                f"{self.url} cut a result off at {len(rows):,} rows; "
                "Virtuoso's ResultSetMaxRows allows more"
            )
        return rows

    def ask(self, query: str) -> bool:
        reply = self._request(query).stated
        if not isinstance(reply, dict) or not isinstance(reply.get("boolean"), bool):
            raise ServiceError(f"{self.url} replied with JSON that is no SPARQL result")
        return bool(reply["boolean"])

    def scan(self, query: str) -> Iterator[Row]:
        columns = re.findall(r"\?\w+", query.partition("WHERE")[0]) or re.findall(r"\?\w+", query)
        ordered = f"{query} ORDER BY {' '.join(dict.fromkeys(columns))}"
        done, fullest, previous = 0, 0, None
        while rows := self._page(ordered, done):
            if rows == previous:
                raise ServiceError(f"{self.url} ignores OFFSET, so it cannot be read to its end")
            yield from rows
            if len(rows) < fullest:
                return
            done, fullest, previous = done + len(rows), len(rows), rows

    def source_of(self, triple: Triple) -> str:
        return self.url

    def _page(self, ordered: str, offset: int) -> list[Row]:
        """Virtuoso keeps a sub-query's order, though the standard does not promise that."""
        query = f"SELECT * WHERE {{ {{ {ordered} }} }}" if self._sorts_apart else ordered
        try:
            return self._rows(f"{query} LIMIT {_PAGE} OFFSET {offset}")[0]
        except Refusal as error:
            if self._sorts_apart or _SORTS_TOO_MANY not in str(error):
                raise
        self._sorts_apart = True
        return self._page(ordered, offset)

    def _rows(self, query: str) -> tuple[list[Row], bool]:
        """Also whether the server says that there may be more."""
        stated, headers = self._request(query)
        try:
            rows = [_row(row) for row in stated["results"]["bindings"]]
        except (KeyError, TypeError, AttributeError) as error:
            raise ServiceError(f"{self.url} replied with JSON that is no SPARQL result") from error
        most = headers.get("X-SPARQL-MaxRows", "").strip()
        return rows, most.isdecimal() and len(rows) >= int(most) > 0

    def _request(self, query: str) -> _Reply:
        body, headers = patiently(self.url, lambda: self._post(query))
        try:
            return _Reply(json.loads(body), headers)
        except ValueError as error:
            problem = "HTML or XML" if body.lstrip()[:1] == b"<" else "cut-off or malformed JSON"
            raise ServiceError(f"{self.url} replied with {problem}, not SPARQL results") from error

    def _post(self, query: str) -> tuple[bytes, Message]:
        deadline, parts = time.monotonic() + self._timeout, []
        form = urlencode({"query": query}).encode()
        with opened_url(self.url, _ACCEPT, form, self._timeout) as response:
            if response.status == 206 or "X-SQL-State" in response.headers:
                cause = response.headers.get("X-SQL-Message", "it ran out of time")
                raise Refusal(f"{self.url} gave only part of a result: {cause[:200]}")
            while part := response.read1(1 << 20):
                parts.append(part)
                if time.monotonic() > deadline:  # the socket's own limit is for each read
                    raise TimeoutError("timed out")
        return b"".join(parts), response.headers


def _row(stated: dict[str, dict[str, str]]) -> Row:
    return {name: term for name, value in stated.items() if (term := _term(value)) is not None}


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
