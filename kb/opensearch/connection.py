"""One OpenSearch index: its address, its credentials, and errors that name it."""

import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from opensearchpy import OpenSearch, exceptions

from kb.errors import InputError, ServiceError, StoreError
from kb.http import Busy, patiently
from kb.urls import checked_url

Json = dict[str, Any]
Result = TypeVar("Result")
_TIMEOUT = 20  # seconds
_PAGE, _SCROLL_LIFE = 1000, "2m"
_SAME_COPIES = {"preference": "hopgraph"}  # of the shards, so that every server gets one answer
_WHOLE_INDEX = {"search_type": "dfs_query_then_fetch"}
_INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,200}")  # never a pattern or a list

_PERMISSION = re.compile(r"no permissions for \[([\w:/*.\[\], -]*?)\] and ")
_BLOCK = "cluster_block_exception"


class Connection:
    def __init__(self, url: str) -> None:
        self.url = checked_url(url).rstrip("/")
        server, _, self.name = self.url.rpartition("/")
        if server.endswith("/") or not _INDEX_NAME.fullmatch(self.name):
            raise InputError(f"{url} must end in an index's name, in lower case, as in /passages")
        self.client = OpenSearch(
            server,
            headers=_credentials(),
            ca_certs=os.environ.get("HOPGRAPH_OPENSEARCH_CA"),
            verify_certs=True,
            timeout=_TIMEOUT,
            max_retries=0,
        )

    def call(self, request: Callable[[], Result]) -> Result:
        """`request` also reads the reply, so that a reply of the wrong shape is caught here."""
        return patiently(self.url, lambda: self._once(request))

    def search_each(
        self, bodies: Sequence[Json], read: Callable[[Json], Result], *, exact: bool = False
    ) -> list[Result]:
        """One request for them all. `exact` scores by the index's word counts, not each shard's."""
        header = _SAME_COPIES | (_WHOLE_INDEX if exact else {})
        lines = [line for body in bodies for line in (header, body)]

        def request() -> list[Result]:
            replies = self.client.msearch(body=lines, index=self.name)["responses"]
            return [read(self._whole(reply)) for reply, _ in zip(replies, bodies, strict=True)]

        return self.call(request) if bodies else []

    def every(self, query: Json, read: Callable[[Json], Result]) -> Iterator[Result]:
        """Each matching document's stored fields. Scrolls are spared, since few are allowed."""
        body = {"query": query, "sort": "_doc", "size": _PAGE}

        def read_page(reply: Json) -> list[Result]:
            return [read(hit["_source"]) for hit in reply["hits"]["hits"]]

        [first] = self.search_each([body], read_page)
        return iter(first) if len(first) < _PAGE else self._scrolled(body, read_page)

    def refresh(self) -> None:
        """Makes all that has been written searchable."""
        self.call(lambda: self.client.indices.refresh(index=self.name))

    def refuse_if_blocked(self, error: Json) -> None:
        """A full disk is a 429, as overload is, but waiting does not help."""
        if error.get("type") == _BLOCK and "SERVICE_UNAVAILABLE" not in error.get("reason", ""):
            is_full = "disk usage" in error.get("reason", "")
            cause = "its disk is full; free some space" if is_full else "it is set to refuse that"
            raise ServiceError(f"{self.url} cannot be {'written' if is_full else 'used'}: {cause}")

    def _scrolled(self, body: Json, read: Callable[[Json], list[Result]]) -> Iterator[Result]:
        """A page is never asked for twice, since the scroll may have moved on."""

        def page(reply: Json) -> tuple[list[Result], Json]:
            return read(self._whole(reply)), {"scroll_id": reply["_scroll_id"]}

        def further() -> tuple[list[Result], Json]:
            return page(self.client.scroll(body=scroll | {"scroll": _SCROLL_LIFE}))

        found, scroll = self.call(
            lambda: page(self.client.search(index=self.name, body=body, scroll=_SCROLL_LIFE))
        )
        while found:
            yield from found
            try:
                found, scroll = self._once(further)
            except Busy as busy:
                raise ServiceError(f"{self.url} is busy ({busy}); try again") from busy
        with suppress(exceptions.TransportError):  # a reader may not, and it expires anyway
            self.client.clear_scroll(body=scroll)

    def _whole(self, reply: Json) -> Json:
        """A search that some shard did not answer would pass for one that found less."""
        if "error" in reply:
            raise exceptions.TransportError(reply["status"], reply["error"]["type"], reply)
        if reply["timed_out"] or reply["_shards"]["successful"] < reply["_shards"]["total"]:
            raise Busy("some shards did not answer", None)
        return reply

    def _once(self, request: Callable[[], Result]) -> Result:
        try:
            return request()
        except exceptions.ConnectionError as error:
            cause = (
                "its certificate is not trusted" if isinstance(error, exceptions.SSLError) else ""
            )
            cause = "it timed out" if isinstance(error, exceptions.ConnectionTimeout) else cause
            raise ServiceError(f"cannot reach {self.url}: {cause or 'no connection'}") from None
        except exceptions.TransportError as error:
            raise self._explained(error) from None
        except (exceptions.OpenSearchException, LookupError, TypeError, ValueError, AttributeError):
            raise ServiceError(f"{self.url} did not reply as OpenSearch does") from None

    def _explained(self, error: exceptions.TransportError) -> Exception:
        """Without the server's own words, which may quote the user's name."""
        status, kind = error.status_code, error.error if re.fullmatch(r"\w+", error.error) else ""
        stated = error.info.get("error") if isinstance(error.info, dict) else None
        stated = stated if isinstance(stated, dict) else {}
        self.refuse_if_blocked(stated)
        if status in (429, 503):
            return Busy(f"HTTP {status}", None)
        if kind == "index_not_found_exception":
            return NoIndex(f"there is no index at {self.url}; `hopgraph add` makes one")
        if status == 403:
            lacking = _PERMISSION.search(str(stated.get("reason")))
            cause = f"the permission {lacking[1]}" if lacking else "a permission"
            return Forbidden(
                f"{self.url} replied HTTP 403: $HOPGRAPH_OPENSEARCH_USER lacks {cause}"
            )
        advice = "check $HOPGRAPH_OPENSEARCH_USER and _PASSWORD" if status == 401 else kind
        return ServiceError(f"{self.url} replied HTTP {status} {advice}".rstrip())


class NoIndex(StoreError):
    """The server is there, and the index is not."""


class Forbidden(ServiceError):
    """The user's role does not allow the request."""


def _credentials() -> dict[str, str]:
    """In UTF-8, as the server reads them. The client's own way is Latin-1."""
    user = os.environ.get("HOPGRAPH_OPENSEARCH_USER")
    both = f"{user}:{os.environ.get('HOPGRAPH_OPENSEARCH_PASSWORD', '')}"
    encoded = b64encode(both.encode(errors="surrogateescape")).decode()
    return {"authorization": f"Basic {encoded}"} if user else {}
