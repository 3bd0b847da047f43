"""What a search may ask of any store of passages."""

import math
from collections.abc import Callable, Iterable, Sequence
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

    Names and terms come several at a time, so that a server is sent one request for them all.
    Where a name fits more than `limit` passages, those that best match `about` are returned.
    """

    def search(self, text: str, limit: int) -> list[Hit]:
        """Passages that share words with `text`, best first."""

    def similar(self, text: str, limit: int) -> list[Hit]:
        """Passages that mean much the same, with their cosines. None, if it has no vectors."""

    def first(self, limit: int) -> list[Passage]:
        """Some passages, the same each time, for when a search finds too few."""

    def known_names(self, keys: Iterable[str]) -> set[str]:
        """Those of the name keys that some passage goes by."""

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        """For each name, the passages that have it as their title, heading or document id."""

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        """For each name, the passages that contain it as a phrase."""

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        """So many passages before and after this one in its document, in order."""

    def rarities(self, terms: Sequence[str]) -> list[float]:
        """Inverse document frequencies, from near 0 (everywhere) to 1 (at most one passage)."""


def rarity(holders: int, passages: int) -> float:
    return math.log((passages + 2) / min(max(holders, 1), passages + 1)) / math.log(passages + 2)


def following_redirects(
    look_up: Callable[[Sequence[str]], list[Matches]], names: Sequence[str], limit: int
) -> list[Matches]:
    """What `look_up` finds, with the passages that a redirect leads to in its place."""
    found = look_up(names)
    targets = list({p.redirect for matches in found for p in matches.passages if p.redirect})
    led_to = dict(zip(targets, look_up(targets), strict=True))

    def followed(matches: Matches) -> Matches:
        groups = (led_to[p.redirect].passages if p.redirect else [p] for p in matches.passages)
        passages = dict.fromkeys(p for group in groups for p in group if not p.redirect)
        return Matches(list(passages)[:limit], matches.total if passages else 0)

    return list(map(followed, found))
