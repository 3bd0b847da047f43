"""`serve` and `mcp`."""

from typing import Annotated

from typer import Option

from engine.api import MIN_CONFIDENCE, Engine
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
    allow_corrections: Annotated[
        bool, Option("--allow-corrections", help="Let callers correct answers.")
    ] = False,
) -> None:
    """Answer over HTTP, and on a web page."""
    try:
        from engine.server.run import serve
    except ModuleNotFoundError as error:
        raise InputError(f'serve needs {error.name}: pip install "hopgraph[serve]"') from error
    serve(qa, host, port, queue, allow_corrections)


def mcp(
    index: options.Index = None,
    min_confidence: options.MinConfidence = MIN_CONFIDENCE,
    weights: options.Weights = None,
    device: options.Device = "cpu",
) -> None:
    """Give an assistant the tools answer, search and show, over MCP on stdio."""
    try:
        from engine.mcp.server import create_server
    except ModuleNotFoundError as error:
        raise InputError(f'mcp needs {error.name}: pip install "hopgraph[mcp]"') from error
    with Engine(index, min_confidence=min_confidence, weights=weights, device=device) as qa:
        qa.info()  # a mistyped index should fail now, where the client's user looks
        create_server(qa).run()
