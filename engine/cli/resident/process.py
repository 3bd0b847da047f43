"""The resident process. Its argument is the number of the socket that it listens on."""

import gc
import json
import logging
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.cli.resident.address import installation, locked
from engine.cli.resident.client import result_of
from kb.errors import HopgraphError

_PATIENCE = 10  # seconds for a command to connect, to speak or to listen
_PATHS = ("context", "weights")
_adopted = list(os.environ)


class _Caller(logging.Handler):
    """The command at the other end, which prints the notices as its own."""

    def __init__(self, line: socket.socket) -> None:
        super().__init__()
        self._line = line
        line.settimeout(_PATIENCE)

    def request(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError), self._line.makefile("rb") as lines:
            return dict(json.loads(lines.readline()))
        return None

    def tell(self, **reply: object) -> None:
        with suppress(OSError):  # it was interrupted
            self._line.sendall(f"{json.dumps(reply)}\n".encode())

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(notice=record.getMessage())


def serve(listener: socket.socket) -> None:
    """Until it is idle or stale. An unexpected error ends it too, and the command meets it anew."""
    own, idle = installation(), _PATIENCE
    with _listening(listener) as leave:
        while idle and (line := _next_caller(listener, idle)):
            with line:
                if request := (caller := _Caller(line)).request():
                    if request["installation"] != own:
                        leave()  # before the command hears of it, and starts another
                        return
                    idle = request["idle"]
                    _answer(caller, request)
            gc.collect()  # now, while nobody waits
            gc.freeze()  # what is left is the libraries', and the next collection need not walk it


@contextmanager
def _listening(listener: socket.socket) -> Iterator[Callable[[], None]]:
    path = Path(listener.getsockname())
    made = path.stat()

    def leave() -> None:
        with suppress(OSError), locked(path), listener:
            if listener.fileno() >= 0 and os.path.samestat(path.stat(), made):
                path.unlink()

    try:
        yield leave
    finally:
        leave()


def _next_caller(listener: socket.socket, seconds: int) -> socket.socket | None:
    os.chdir("/")  # so that the last caller's disk can be unmounted
    listener.settimeout(seconds)
    with suppress(TimeoutError):
        return listener.accept()[0]
    return None


def _answer(caller: _Caller, request: dict[str, Any]) -> None:
    log = logging.getLogger("hopgraph")
    log.handlers, log.propagate = [caller], False
    log.setLevel(logging.INFO)
    _adopt(request["environment"])
    options = {k: Path(v) if v and k in _PATHS else v for k, v in request["options"].items()}
    try:
        os.chdir(request["folder"])
        caller.tell(result=result_of(options, request["method"], *request["arguments"]))
    except (HopgraphError, OSError) as error:
        caller.tell(error=str(error))


def _adopt(environment: dict[str, str]) -> None:
    """In place of the last caller's. What hopgraph has set for itself stays."""
    for name in _adopted:
        os.environ.pop(name, None)
    os.environ.update(environment)
    _adopted[:] = environment


if __name__ == "__main__":
    gc.disable()
    serve(socket.socket(fileno=int(sys.argv[1])))
