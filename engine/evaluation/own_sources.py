"""Indexes the file or folder that a labelled question names as its `source`."""

from pathlib import Path

from engine.api import Engine
from kb.index.manifest import MANIFEST
from kb.passage_store import digest


def indexed(source: Path, scratch: Path) -> Path:
    """The index's folder. A source that is an index already is used as it is."""
    if (source / MANIFEST).is_file():
        return source
    folder = scratch / digest(str(source.resolve()))
    with Engine(folder) as qa:
        qa.add(source)
    return folder
