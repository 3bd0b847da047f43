"""The `hopgraph` command."""

import atexit
import gc
import logging
import os
import sys
from io import TextIOWrapper

import typer

from engine.cli import asking, correcting, indexing, learning, serving
from kb.errors import HopgraphError
from kb.text.printable import printable

_YOUNG_OBJECTS = 50_000

app = typer.Typer(
    help="Answers multi-hop questions from documents and RDF graphs, and shows how.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(asking.ask)
app.command()(asking.search)
app.command()(correcting.correct)
app.command()(asking.sparql)
app.command()(asking.graph)
app.command()(indexing.add)
app.command()(indexing.remove)
app.command()(indexing.info)
app.command()(indexing.show)
app.command("eval")(learning.evaluate)
app.command()(learning.train)
app.command()(serving.serve)
app.command()(serving.mcp)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def main() -> None:
    # The libraries make millions of objects that never die, and collecting walks them all.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    log = logging.getLogger("hopgraph")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, TextIOWrapper):  # a console may lack a letter of an answer
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="hopgraph")
    except HopgraphError as error:
        sys.exit(f"hopgraph: {printable(str(error))}")
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"hopgraph: {printable(str(error))}")
