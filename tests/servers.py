"""Servers on loopback, which the tests start themselves."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

import pytest
import uvicorn

from engine.server.app import create_app

VIRTUOSO = """
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
[Parameters]
ServerPort = {sql}
DisableUnixSocket = 1
CaseMode = 2
DirsAllowed = .
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
[HTTPServer]
ServerPort = {http}
ServerThreads = 10
Charset = UTF-8
[SPARQL]
ResultSetMaxRows = {rows}
MaxQueryCostEstimationTime = 400
MaxQueryExecutionTime = 60
"""


def real_server(variable):
    """The address of a server that `make test-servers` started."""
    return os.environ.get(variable) or pytest.skip(f"${variable} is set by `make test-servers`")


def new_opensearch_url():
    return f"{real_server('TEST_OPENSEARCH')}/test-{uuid4().hex}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def oxigraph_serving(turtle: Path, folder: Path):
    program, port = Path(sys.executable).with_name("oxigraph"), free_port()
    subprocess.run([program, "load", "-l", folder, "-f", turtle], check=True, capture_output=True)
    serve = [program, "serve-read-only", "-l", folder, "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "Listening" in server.stderr.readline()
            yield f"http://127.0.0.1:{port}/query"
        finally:
            server.terminate()


@contextmanager
def virtuoso_serving(turtle: Path, folder: Path, most_rows=10_000):
    """With the limits of Debian's own configuration. The file is its one graph of data."""
    if not shutil.which("virtuoso-t"):
        pytest.skip("Virtuoso is not installed: Debian's virtuoso-opensource-7-bin has it")
    sql, http = (f"127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "data.ttl").write_bytes(turtle.read_bytes())
    (folder / "virtuoso.ini").write_text(VIRTUOSO.format(sql=sql, http=http, rows=most_rows))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(["virtuoso-t", "+foreground"], cwd=folder, **pipes) as server:
        try:
            assert any("Server online" in line for line in server.stdout)
            threading.Thread(target=server.stdout.read, daemon=True).start()
            load = "exec=DB.DBA.TTLP_MT(file_to_string_output('data.ttl'), '', 'urn:x:data')"
            said = subprocess.check_output(["isql-vt", sql, "dba", "dba", load], text=True)
            assert "Done." in said
            yield f"http://{http}/sparql"
        finally:
            server.kill()


@contextmanager
def hopgraph_serving(qa, **options):
    server = uvicorn.Server(uvicorn.Config(create_app(qa, **options), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def hopgraph_process(*options):
    command = [Path(sys.executable).with_name("hopgraph"), "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[-1] for line in server.stderr if line.startswith("Serving"))
        finally:
            server.terminate()


@contextmanager
def replying(respond):
    """`respond(path)` gives (status, headers, body), or a number of seconds to hang for."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(self)
            reply = respond(self.path)
            if not isinstance(reply, tuple):
                return time.sleep(reply)
            status, headers, body = reply
            self.send_response(status)
            for name, value in ({"Content-Length": str(len(body))} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(body)

        do_POST = do_PUT = do_DELETE = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", requests
        finally:
            server.shutdown()
