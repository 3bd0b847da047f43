"""What a sync works on, wherever the index is kept."""

import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from kb.index.archive import archive_without, read_passages
from kb.index.manifest import Manifest, Source
from kb.passage import Passage
from kb.vectors import Embed


class Draft(ABC):
    """The index's next content. New archives are written below `root`."""

    def __init__(self, root: Path, published: Manifest, location: str) -> None:
        self.root, self._published, self._location = root, published, location
        self.sources: dict[str, Source] = {
            name: replace(source, counts=dict(source.counts))
            for name, source in published.sources.items()
        }
        stated = (source.fingerprint.split(maxsplit=1) for source in self.sources.values())
        self.encodings = dict(pair for pair in stated if len(pair) == 2)  # by a file's digest
        self._embed: Embed | None = None
        self._vectors_asked: bool | None = None

    def allow_vectors(self, embed: Embed | None, asked: bool | None) -> None:
        """Unless they are `asked` for, they are made only for so many passages."""
        self._embed, self._vectors_asked = embed, asked

    def passages(self, source: str) -> Iterator[Passage]:
        known = self.sources.get(source)
        return read_passages(self.root, known) if known else iter(())

    def without(self, source: str, documents: Collection[str]) -> Source:
        """What is left of a source. It mirrors no file."""
        return archive_without(self.root, self.sources[source], documents)

    def removal_command(self, target: str) -> str:
        return f"`{shlex.join(['hopgraph', 'remove', target, '--index', self._location])}`"

    def spelled(self, path: str) -> str:
        """An absolute path, as `Source.given` has it."""
        return path

    def meant(self, given: str) -> str:
        """The reverse of `spelled`."""
        return os.path.normpath(os.path.join(self.root, given))

    @abstractmethod
    def admit_triples(self, name: str) -> None:
        """Raises, in an index that cannot hold any."""

    @abstractmethod
    def sources_of(self, document: str) -> set[str]:
        """The published sources that have a document with this id."""
