"""What `add` is given, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rdflib


@dataclass
class Changes:
    """What `add` or `remove` did, by file path or document id."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)  # "old -> new"
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # one message each, with file and cause
    empty: list[str] = field(default_factory=list)  # files with no text, which were not added
    repaired: list[str] = field(default_factory=list)  # the index's own files that were damaged
    vanished: list[str] = field(default_factory=list)  # still indexed, and not on the disk


@dataclass(frozen=True)
class Additions:
    paths: Sequence[Path] = ()
    records: Sequence[object] = ()
    graphs: Sequence["rdflib.Graph"] = ()
    endpoint: str | None = None
    encoding: str | None = None  # of the text files
    vectors: bool | None = None  # by default they are made, unless the passages are too many
    repair: bool = False  # gives up what is damaged and has no other copy
