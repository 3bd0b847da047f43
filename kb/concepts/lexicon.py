"""What the reader may ask of any source of concepts."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from kb.text.names import Span


class Concept(NamedTuple):
    label: str  # such as `ban.v.01` or `company`
    key: str  # of its vector
    gloss: str = ""


class Lexicon(Protocol):
    def annotate(self, text: str) -> Iterator[tuple[Span, list[Concept]]]:
        """The words or names of a text that it knows, each with all that it may mean."""

    def related(self, concept: Concept) -> Iterable[tuple[str, str]]:
        """(relation, the other concept's label)."""
