"""Asks the resident process, and starts it if need be. Where that fails, it asks an `Engine`."""

import json
import logging
import os
import socket
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.answers import Alternative, Answer, Compared, Evidence, Fact, Step, Value
from engine.api import Engine
from engine.cli.resident.address import installation, locked, socket_path
from kb.errors import HopgraphError, InputError

_IDLE_SECONDS = 600
_STREAMS = ("/dev/", "/proc/")  # they mean something else to another process
_log = logging.getLogger("hopgraph")


class Resident:
    """Stands in for `Engine(**options)`."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options

    def answer(self, question: str) -> Answer:
        return _answer_from(self._result("answer", question))

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        return list(self._result("search", query, limit))

    def _result(self, method: str, *arguments: object) -> Any:
        call = {"options": self._options, "method": method, "arguments": arguments}
        if not _is_stream(self._options.get("context")):
            try:
                for _ in range(2):  # a process that is stale or just leaving says nothing
                    if reply := _reply_to(call):
                        return reply["result"]
                _log.warning("The resident process has ended, so answering without it.")
            except OSError as error:
                _log.warning("Answering without a resident process: %s.", error)
        return result_of(self._options, method, *arguments)


def result_of(options: Mapping[str, Any], method: str, *arguments: Any) -> Any:
    """A new engine each time, so that no source can be stale."""
    with Engine(**options) as qa:
        return qa.answer(*arguments).to_dict() if method == "answer" else qa.search(*arguments)


def _reply_to(call: dict[str, Any]) -> dict[str, Any] | None:
    caller = {"folder": os.getcwd(), "environment": dict(os.environ), "idle": _idle_seconds()}
    request = json.dumps(call | caller | {"installation": installation()}, default=str)
    with _connected(socket_path()) as line, suppress(ConnectionError):
        line.sendall(f"{request}\n".encode())
        with line.makefile("rb") as replies:
            for reply in (json.loads(own) for own in replies if own.endswith(b"\n")):
                if "error" in reply:
                    raise HopgraphError(reply["error"])
                if "result" in reply:
                    return dict(reply)
                _log.warning("%s", reply["notice"])
    return None


@contextmanager
def _connected(path: Path) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as line:
        with locked(path):
            if line.connect_ex(str(path)):
                _start(path)
                line.connect(str(path))
        yield line


def _start(path: Path) -> None:
    """The socket listens before the process exists, so nobody has to poll for it."""
    import subprocess

    path.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        module, number = "engine.cli.resident.process", listener.fileno()
        nowhere: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = [sys.executable, "-P", "-m", module, str(number)]
        subprocess.Popen(command, pass_fds=[number], start_new_session=True, **nowhere)


def _idle_seconds() -> int:
    given = os.environ.get("HOPGRAPH_RESIDENT_IDLE") or str(_IDLE_SECONDS)
    if not (given.isdecimal() and len(given) < 7):
        raise InputError(f"$HOPGRAPH_RESIDENT_IDLE must be 0 to 999999 seconds, not {given!r}")
    return int(given)


def _is_stream(context: Path | None) -> bool:
    return context is not None and (not context.is_file() or str(context).startswith(_STREAMS))


def _answer_from(plain: dict[str, Any]) -> Answer:
    """The reverse of `Answer.to_dict`."""

    def made(kind: Any, records: list[dict[str, Any]]) -> list[Any]:
        fields = (
            {k: tuple(v) if isinstance(v, list) else v for k, v in r.items()} for r in records
        )
        return [kind(**own) for own in fields]

    def cited(**fields: Any) -> Evidence | Fact:
        return Fact(**fields) if "predicate" in fields else Evidence(**fields)

    kinds = {"values": Value, "evidence": cited, "steps": Step, "compared": Compared}
    kinds["alternatives"] = Alternative
    plain |= {name: made(kind, plain[name]) for name, kind in kinds.items()}
    plain["rows"] = [made(Value, row) for row in plain.get("rows", [])]
    return Answer(text=plain.pop("answer"), **plain)
