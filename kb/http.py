"""What every outside service gets: a name, patience with 429, and errors that say where."""

import os
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from importlib.metadata import version
from typing import TypeVar
from urllib.error import HTTPError

from kb.errors import InputError, ServiceError
from kb.urls import is_wikimedia

Reply = TypeVar("Reply")
TIMEOUT = 25  # seconds for one request
_PATIENCE, _TRIES = 20.0, 4  # seconds of waiting, over all tries


class Busy(Exception):
    """The server asks to be left alone for a while."""

    def __init__(self, reason: str, retry_after: str | None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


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


def _once(url: str, request: Callable[[], Reply]) -> Reply:
    try:
        return request()
    except HTTPError as error:
        if error.code in (429, 503):
            raise Busy(f"HTTP {error.code}", error.headers.get("Retry-After")) from error
        raise ServiceError(f"{url} replied HTTP {error.code} {error.reason}") from error
    except HTTPException as error:
        raise ServiceError(f"{url} broke off its reply ({type(error).__name__})") from error
    except OSError as error:
        raise ServiceError(f"cannot reach {url}: {getattr(error, 'reason', error)}") from error


def _seconds(retry_after: str | None, default: float) -> float:
    if retry_after and retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(parsedate_to_datetime(retry_after or "").timestamp() - time.time(), 0)
    except ValueError:
        return default
