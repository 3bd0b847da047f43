"""Decides who may call the server."""

import ipaddress
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from hmac import compare_digest

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_BODY_BYTES = 1_000_000
_OPEN = ("/page/", "/viewer/")  # the page must load before it can ask for the token
_SAFETY = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, reason: str) -> JSONResponse:
    extra = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}
    return JSONResponse({"error": reason}, status, extra.get(status))


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Guard:
    """With a token, every caller shows it. Without one, only this machine's own names are served.

    The Host check keeps a web page elsewhere from reaching the server by DNS rebinding.
    """

    token: str | None

    async def __call__(
        self, request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = self._stranger(request) or _too_large(request) or await proceed(request)
        for name, value in _SAFETY.items():
            response.headers.setdefault(name, value)
        return response

    def _stranger(self, request: Request) -> Response | None:
        path, host = request.scope["path"], request.headers.get("host", "")
        if not self.token:
            name, _, port = host.rpartition(":")
            is_local = is_loopback(name if port.isdecimal() else host)
            return None if is_local else refusal(400, "the Host header must name this machine")
        shown = request.headers.get("authorization", "").encode("latin-1")
        is_open = path in ("/", "/health") or path.startswith(_OPEN)
        if is_open or compare_digest(shown, f"Bearer {self.token}".encode()):
            return None
        return refusal(
            401, "that access token is wrong" if shown else "this server needs its access token"
        )


def _too_large(request: Request) -> Response | None:
    """A body that does not state its length is counted by Starlette as it arrives."""
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > MAX_BODY_BYTES:
        return refusal(413, f"the body is larger than {MAX_BODY_BYTES:,} bytes")
    return None
