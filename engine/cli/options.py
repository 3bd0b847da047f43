"""The options that several commands share."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from engine.api import MIN_CONFIDENCE, Engine
from engine.settings import Knowledge, Part

Command = Callable[..., None]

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
MinConfidence = Annotated[
    float, Option(min=0, max=1, metavar="X", help='Say "I don\'t know" below this.')
]
IsResident = Annotated[
    bool,
    Option(
        "--resident/--no-resident",
        envvar="HOPGRAPH_RESIDENT",
        help="Keep the models loaded for the next command.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def _text_options(
    index: Index = None,
    context: Annotated[Path | None, Option(metavar="FILE", help="Read only this file.")] = None,
    wikipedia: Annotated[
        bool, Option("--wikipedia", help="Read Wikipedia. Needs $HOPGRAPH_CONTACT.")
    ] = False,
    wiki_api: Annotated[
        str | None, Option(metavar="URL", help="Another MediaWiki's api.php.")
    ] = None,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Each is a keyword of `Engine`, as are those below."""


def _answer_options(
    endpoint: Endpoint = None,
    wikidata: Annotated[
        bool, Option("--wikidata", help="Ask Wikidata. Needs $HOPGRAPH_CONTACT.")
    ] = False,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    knowledge: Annotated[Knowledge, Option(help="Concepts to read with.")] = Knowledge.NONE,
) -> None:
    """A search has no use for these."""


def _ablation_options(
    without: Annotated[list[Part] | None, Option(help="Switch a part off. Repeatable.")] = None,
) -> None:
    """For measuring."""


def with_engine(command: Command) -> Command:
    """Gives a command the source options, and the `Engine` that they make as its first argument."""
    return with_engines(_opening(command))


def with_engines(command: Command) -> Command:
    """Likewise, but the first argument is a `partial` that makes the `Engine`."""
    return _with_engine_from([_text_options, _answer_options], command)


def with_searching_engines(command: Command) -> Command:
    """The same, with only the options that bear on passages."""
    return _with_engine_from([_text_options], command)


def with_ablated_engines(command: Command) -> Command:
    """The same, with `--without` too."""
    return _with_engine_from([_ablation_options, _text_options, _answer_options], command)


def _opening(command: Command) -> Command:
    @wraps(command)
    def run(make: Callable[..., Engine], **given: Any) -> None:
        with make() as qa:
            command(qa, **given)

    return run


def _with_engine_from(groups: list[Command], command: Command) -> Command:
    shared = [option for group in groups for option in inspect.signature(group).parameters.values()]
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        command(
            partial(Engine, **{option.name: given.pop(option.name) for option in shared}), **given
        )

    parameters = [*own, *shared]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
