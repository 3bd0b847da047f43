"""What the engine may ask of an index, wherever it is kept."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Iterator

    from kb.corrections import CorrectionStore
    from kb.index.changes import Additions, Changes
    from kb.passage import Passage
    from kb.rdf.knowledge_base import KnowledgeBase
    from kb.rdf.names import NameSource
    from kb.source import PassageSource
    from kb.tables.source import Tables


@dataclass
class Generation:
    """An index's stores, as they were at one moment."""

    passages: PassageSource
    size: int  # in passages
    facts: KnowledgeBase | None
    endpoint_names: dict[str, NameSource]  # by URL
    tables: Tables | None = None  # of its files
    classes: Tables | None = None  # of its facts

    def parts(self) -> Iterator[object]:
        """Whatever may hold files open."""
        yield from (self.passages, *self.endpoint_names.values())
        yield from (self.facts.backend, self.facts.lookup) if self.facts else ()
        for tables in filter(None, (self.tables, self.classes)):
            yield from (tables.catalogue, tables.facts.backend)


class Index(Protocol):
    @property
    def corrections(self) -> CorrectionStore: ...

    def add(self, additions: Additions) -> Changes: ...

    def remove(self, targets: list[str]) -> Changes: ...

    def info(self) -> dict[str, int]: ...

    def fingerprints(self) -> dict[str, str]:
        """Of each source's content. Empty for one that mirrors no file."""

    def passages(self, targets: list[str], *, resolve: bool = True) -> Iterator[Passage]:
        """Of these files, folders and ids, or else of everything, in the order of reading."""

    def triples(self) -> Iterator[str]:
        """Of its tables, as lines of N-Triples."""

    def current(self) -> Generation: ...

    def check(self) -> None:
        """After reading has failed: opens it afresh, or raises an error that names the damage."""

    def close(self) -> None: ...
