"""What every outside service gets: a name, a pace, patience with 429, and errors that say where."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from http.client import HTTPException, HTTPResponse
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, OpenerDirector, Request, build_opener

from kb.errors import InputError, Refusal, ServiceError
from kb.text.printable import printable
from kb.urls import is_wikimedia

Reply = TypeVar("Reply")
TIMEOUT = 25  # seconds for one request
_PATIENCE, _TRIES = 20.0, 4  # seconds of waiting, over all tries
_WIKIMEDIA_PAUSE = 0.3  # seconds between requests, for its limit of 200 a minute


class Busy(Exception):
    """The server asks to be left alone for a while."""

    def __init__(self, reason: str, retry_after: str | None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class _Pace:
    """One for the process, since Wikimedia counts a caller's requests to all its sites together."""

    def __init__(self) -> None:
        self._turn, self._last = threading.Lock(), -_WIKIMEDIA_PAUSE

    def wait(self) -> None:
        with self._turn:
            time.sleep(max(self._last + _WIKIMEDIA_PAUSE - time.monotonic(), 0))
            self._last = time.monotonic()


class _Redirects(HTTPRedirectHandler):
    """urllib's own would drop the body of a POST, or not follow it at all."""

    def redirect_request(self, req: Request, *reply: Any) -> Request | None:
        _, status, _, _, url = reply
        if urlsplit(url).scheme not in (req.type, "https"):
            raise ServiceError(f"{req.full_url} redirects to {url}, which is less safe")
        return _announced(url, dict(req.headers), None if status == 303 else req.data)


_wikimedia = _Pace()


def opened_url(
    url: str, headers: dict[str, str], form: bytes | None = None, timeout: int = TIMEOUT
) -> HTTPResponse:
    """A GET, or with a `form` a POST."""
    return _opener().open(_announced(url, headers, form), timeout=timeout)  # type: ignore[no-any-return]


def user_agent(url: str) -> str:
    """Wikimedia wants the operator's contact, not the library's."""
    contact = " ".join(os.environ.get("HOPGRAPH_CONTACT", "").split())
    if not contact and is_wikimedia(url):
        raise InputError(f"{url} asks who is calling: set $HOPGRAPH_CONTACT to your e-mail address")
    name = f"hopgraph/{version('hopgraph')}"
    return f"{name} ({contact.encode('ascii', 'replace').decode()})" if contact else name


def patiently(url: str, request: Callable[[], Reply]) -> Reply:
    """Retries only when asked to, and never sooner than asked."""
    waited = 0.0
    for attempt in range(1, _TRIES + 1):
        try:
            return _once(url, request)
        except Busy as busy:
            pause = _seconds(busy.retry_after, default=2.0 ** (attempt - 1))
            if attempt == _TRIES or waited + pause > _PATIENCE:
                raise ServiceError(f"{url} is busy ({busy}); try again in {pause:.0f} s") from busy
        time.sleep(pause)
        waited += pause
    raise AssertionError("the last try returns or raises")


@cache
def _opener() -> OpenerDirector:
    return build_opener(_Redirects)


def _announced(url: str, headers: dict[str, str], form: Any) -> Request:
    """Returns when it may be sent."""
    request = Request(url, form, headers | {"User-agent": user_agent(url)})
    if is_wikimedia(url):
        _wikimedia.wait()
    return request


def _once(url: str, request: Callable[[], Reply]) -> Reply:
    try:
        return request()
    except HTTPError as error:
        if error.code in (429, 503):
            raise Busy(f"HTTP {error.code}", error.headers.get("Retry-After")) from error
        status = " ".join(f"HTTP {error.code} {error.reason}".split())
        kind = Refusal if error.code in (400, 500) else ServiceError
        raise kind(f"{url} replied {status}{_explanation(error)}") from error
    except HTTPException as error:
        raise ServiceError(f"{url} broke off its reply ({type(error).__name__})") from error
    except OSError as error:
        raise ServiceError(f"cannot reach {url}: {getattr(error, 'reason', error)}") from error


def _explanation(error: HTTPError) -> str:
    """The server's own first words, unless they are a web page."""
    with suppress(OSError, HTTPException), error:
        said = " ".join(error.read(2000).decode(errors="replace").split())
        if said and not said.startswith("<"):
            return f": {printable(said[:300])}"
    return ""


def _seconds(retry_after: str | None, default: float) -> float:
    if retry_after and retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after or "").timestamp() - time.time(), 0)
    except ValueError:
        return default
