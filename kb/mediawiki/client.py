"""Fetches pages by title or by search: one request at a time, and none twice."""

import gzip
import json
import zlib
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from kb.errors import ServiceError
from kb.http import opened_url, patiently, user_agent
from kb.mediawiki.cache import ReplyCache
from kb.mediawiki.replies import Pages, checked
from kb.text.words import words
from kb.urls import checked_url

WIKIPEDIA_API = "https://en.wikipedia.org/w/api.php"
MOST_TITLES = 50  # the API's limit for one request
_MOST_PARTS, _LONGEST_SEARCH = 10, 250
_PAGE_CONTENT = {
    "action": "query",
    "format": "json",
    "prop": "revisions|info",
    "rvprop": "content|ids",
    "rvslots": "main",
    "inprop": "url",
    "redirects": "1",
}


class Wiki:
    def __init__(self, api: str = WIKIPEDIA_API) -> None:
        self._api, self._cache = checked_url(api), ReplyCache()
        user_agent(api)  # a contact that is wanted and missing is told of at once

    def titled(self, titles: Sequence[str]) -> Pages:
        usable = [t for t in titles if t.isprintable() and "|" not in t and 0 < len(t) < 256]
        return self._query(titles="|".join(usable[:MOST_TITLES])) if usable else Pages()

    def search(self, text: str, limit: int) -> Pages:
        """In lower case and without marks, nothing is search syntax."""
        if not (plain := " ".join(words(text))[:_LONGEST_SEARCH]):
            return Pages()
        return self._query(generator="search", gsrsearch=plain, gsrwhat="text", gsrlimit=str(limit))

    def _query(self, **asked: str) -> Pages:
        pages, further = Pages(), dict[str, str]()
        try:
            for _ in range(_MOST_PARTS):
                reply = self._reply(f"{self._api}?{urlencode(_PAGE_CONTENT | asked | further)}")
                pages.absorb(reply)
                # After "batchcomplete", continuing would only bring further search results.
                if "batchcomplete" in reply or not (further := reply.get("continue", {})):
                    break
        except (ValueError, KeyError, TypeError, AttributeError, EOFError, zlib.error) as error:
            raise ServiceError(f"{self._api} did not reply as a MediaWiki API does") from error
        return pages

    def _reply(self, url: str) -> Any:
        return json.loads(self._cache.get(url) or patiently(self._api, lambda: self._fetch(url)))

    def _fetch(self, url: str) -> bytes:
        with opened_url(url, {"Accept-Encoding": "gzip"}) as response:
            body = response.read()
        if response.headers.get("Content-Encoding") == "gzip":
            body = gzip.decompress(body)
        Pages().absorb(checked(self._api, json.loads(body), response.headers.get("Retry-After")))
        self._cache.put(url, body)  # only now, so that nonsense is never kept
        return body
