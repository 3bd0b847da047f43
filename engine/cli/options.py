"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Index = Annotated[
    str | None,
    Option(metavar="DIR", help="The index. Default: $HOPGRAPH_INDEX, else the bundled demo."),
]
IndexToChange = Annotated[str, Option(metavar="DIR", envvar="HOPGRAPH_INDEX", help="The index.")]
ContextFile = Annotated[
    Path | None, Option(metavar="FILE", help="Read only this file, in place of an index.")
]
MinConfidence = Annotated[
    float | None,
    Option(min=0, max=1, metavar="X", help='Say "I don\'t know" below this. Default: 0.3.'),
]
Weights = Annotated[Path | None, Option(metavar="DIR", help="A folder made by `hopgraph train`.")]
Device = Annotated[str, Option(metavar="D", help="cpu, cuda or mps.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
