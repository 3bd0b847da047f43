"""Binds the socket, loads the models and serves."""

import logging
import os
import socket

import uvicorn

from engine.api import Engine
from engine.server.app import create_app
from engine.server.guard import is_loopback
from kb.errors import InputError

_log = logging.getLogger("hopgraph")


def serve(qa: Engine, host: str, port: int, queue_length: int, allow_corrections: bool) -> None:
    token = os.environ.get("HOPGRAPH_TOKEN", "").strip() or None
    if not token and not is_loopback(host):
        raise InputError(f"others can reach {host!r}, so set $HOPGRAPH_TOKEN to a secret first")
    if allow_corrections:
        qa.corrections()  # fails if there is no index to keep them in
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    with listener:
        qa.warm_up()
        shown = f"[{host}]" if ":" in host else host
        _log.info("Serving at http://%s:%d/", shown, listener.getsockname()[1])
        app = create_app(qa, token, queue_length, allow_corrections=allow_corrections)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
