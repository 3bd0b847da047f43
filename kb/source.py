"""What a search may ask of any store of passages."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from kb.passage import Passage


class Hit(NamedTuple):
    passage: Passage
    score: float


class Matches(NamedTuple):
    """The best few passages for a name, and how many there are in all."""

    passages: list[Passage]
    total: int


class PassageSource(Protocol):
    """Every string is taken as words, never as query syntax.

    Where a name fits more than `limit` passages, those that best match `about` are returned.
    """

    def search(self, text: str, limit: int) -> list[Hit]:
        """Passages that share words with `text`, best first."""

    def first(self, limit: int) -> list[Passage]:
        """Some passages, the same each time, for when a search finds too few."""

    def known_names(self, keys: Iterable[str]) -> set[str]:
        """Those of the name keys that some passage goes by."""

    def named(self, name: str, about: str, limit: int) -> Matches:
        """Passages that have `name` as their title, heading or document id."""

    def mentioning(self, name: str, about: str, limit: int) -> Matches:
        """Passages that contain `name` as a phrase."""

    def neighbours(self, passage: Passage) -> list[Passage]:
        """The passages just before and after this one in its document."""

    def rarity(self, term: str) -> float:
        """Inverse document frequency, from near 0 (everywhere) to 1 (at most one passage)."""
