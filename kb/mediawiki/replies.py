"""Reads the Action API's replies."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kb.errors import ServiceError
from kb.http import Busy

_TRY_LATER = ("maxlag", "ratelimited", "readonly", "cirrussearch-too-busy-error")


class Page(NamedTuple):
    title: str
    wikitext: str
    url: str
    revision: int | None


@dataclass
class Pages:
    """What one query found. A long result arrives in parts, each with some of a page's fields."""

    redirects: dict[str, str] = field(default_factory=dict)
    _fields: dict[str, dict[str, Any]] = field(default_factory=dict)

    def absorb(self, reply: dict[str, Any]) -> None:
        query = reply.get("query", {})
        self.redirects |= {step["from"]: step["to"] for step in query.get("redirects", ())}
        for page in query.get("pages", {}).values():
            self._fields.setdefault(page["title"], {}).update(page)

    def articles(self) -> list[Page]:
        """Those that exist, in the order of the search that found them."""
        found = [p for p in self._fields.values() if p.get("revisions") and p.get("ns") == 0]
        return [_page(fields) for fields in sorted(found, key=lambda p: p.get("index", 0))]


def checked(api: str, reply: dict[str, Any], retry_after: str | None) -> dict[str, Any]:
    """Errors come with HTTP 200."""
    if error := reply.get("error"):
        if error["code"] in _TRY_LATER:
            raise Busy(error["code"], retry_after)
        raise ServiceError(f"{api} refused the request: {error.get('info', error['code'])}")
    if not reply.keys() & {"query", "batchcomplete", "parse", "search"}:
        raise ValueError("no result")
    return reply


def _page(fields: dict[str, Any]) -> Page:
    revision = fields["revisions"][0]
    text = revision.get("slots", {}).get("main", revision).get("*", "")
    number = revision.get("revid", fields.get("lastrevid"))
    return Page(fields["title"], text, fields.get("fullurl", fields["title"]), number)
