"""One OpenSearch index: its address, its credentials, and errors that name it."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from opensearchpy import OpenSearch, exceptions, helpers

from kb.errors import InputError, ServiceError, StoreError
from kb.http import Busy, patiently
from kb.urls import checked_url

Json = dict[str, Any]
Result = TypeVar("Result")
_TIMEOUT = 20  # seconds
_SAME_COPIES = {"preference": "hopgraph"}  # of the shards, so that every server gets one answer
_WHOLE_INDEX = {"search_type": "dfs_query_then_fetch"}
_INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,200}")  # never a pattern or a list

logging.getLogger("opensearch").propagate = False  # its warnings would repeat our errors


class Connection:
    def __init__(self, url: str) -> None:
        self.url = checked_url(url).rstrip("/")
        server, _, self.name = self.url.rpartition("/")
        if server.endswith("/") or not _INDEX_NAME.fullmatch(self.name):
            raise InputError(f"{url} must end in an index's name, in lower case, as in /passages")
        user = os.environ.get("HOPGRAPH_OPENSEARCH_USER")
        self.client = OpenSearch(
            server,
            http_auth=(user, os.environ.get("HOPGRAPH_OPENSEARCH_PASSWORD", "")) if user else None,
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

    def every(self, query: Json, read: Callable[[Json], Result]) -> list[Result]:
        """Each matching document's stored fields, however many there are."""

        def found() -> Iterator[Json]:
            yield from helpers.scan(self.client, {"query": query}, index=self.name)

        return self.call(lambda: [read(hit["_source"]) for hit in found()])

    def refresh(self) -> None:
        """Makes all that has been written searchable."""
        self.call(lambda: self.client.indices.refresh(index=self.name))

    def _whole(self, reply: Json) -> Json:
        """A search that some shard did not answer would pass for one that found less."""
        if "error" in reply:
            raise exceptions.TransportError(reply["status"], reply["error"]["type"])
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
        if status in (429, 503):
            return Busy(f"HTTP {status}", None)
        if kind == "index_not_found_exception":
            return NoIndex(f"there is no index at {self.url}; `hopgraph add` makes one")
        advice = "check $HOPGRAPH_OPENSEARCH_USER and _PASSWORD" if status in (401, 403) else kind
        return ServiceError(f"{self.url} replied HTTP {status} {advice}".rstrip())


class NoIndex(StoreError):
    """The server is there, and the index is not."""
