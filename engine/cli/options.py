"""The options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from engine.api import MIN_CONFIDENCE, Engine
from engine.parts import Knowledge

Index = Annotated[
    str | None,
    Option(
        metavar="DIR",
        help="A folder or an OpenSearch URL. Default: $HOPGRAPH_INDEX, else the demo.",
    ),
]
IndexToChange = Annotated[
    str, Option(metavar="DIR", envvar="HOPGRAPH_INDEX", help="A folder or an OpenSearch URL.")
]
Endpoint = Annotated[str | None, Option(metavar="URL", help="A SPARQL endpoint.")]
Weights = Annotated[Path | None, Option(metavar="DIR", help="A folder made by `hopgraph train`.")]
Device = Annotated[str, Option(metavar="D", help="cpu, cuda or mps.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def _engine_options(
    index: Index = None,
    context: Annotated[Path | None, Option(metavar="FILE", help="Read only this file.")] = None,
    endpoint: Endpoint = None,
    wikipedia: Annotated[
        bool, Option("--wikipedia", help="Read Wikipedia. Needs $HOPGRAPH_CONTACT.")
    ] = False,
    wiki_api: Annotated[
        str | None, Option(metavar="URL", help="Another MediaWiki's api.php.")
    ] = None,
    wikidata: Annotated[
        bool, Option("--wikidata", help="Ask Wikidata. Needs $HOPGRAPH_CONTACT.")
    ] = False,
    min_confidence: Annotated[
        float, Option(min=0, max=1, metavar="X", help='Say "I don\'t know" below this.')
    ] = MIN_CONFIDENCE,
    knowledge: Annotated[Knowledge, Option(help="Concepts to read with.")] = Knowledge.NONE,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Each is a keyword of `Engine`."""


def with_engine(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the source options, and the `Engine` that they make as its first argument."""
    shared = inspect.signature(_engine_options).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        with Engine(**{name: given.pop(name) for name in shared}) as qa:
            command(qa, **given)

    parameters = [*own, *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
