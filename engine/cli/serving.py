"""`serve`."""

from typing import Annotated

from typer import Option

from engine.api import Engine
from engine.cli import options
from kb.errors import InputError


@options.with_engine
def serve(
    qa: Engine,
    host: Annotated[
        str, Option(metavar="H", help="Any but loopback needs $HOPGRAPH_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    queue: Annotated[int, Option(min=1, metavar="N", help="Questions that may wait.")] = 16,
) -> None:
    """Answer over HTTP, and on a web page."""
    try:
        from engine.server.run import serve
    except ModuleNotFoundError as error:
        raise InputError(f'serve needs {error.name}: pip install "hopgraph[serve]"') from error
    serve(qa, host, port, queue)
