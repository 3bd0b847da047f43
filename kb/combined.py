"""Several sources of passages as one, so that a chain can cross from one into another."""

from collections.abc import Iterable, Sequence

from kb.passage import Passage
from kb.source import Hit, Matches, PassageSource


class Combined:
    """Word statistics are the first source's."""

    def __init__(self, *sources: PassageSource) -> None:
        self._sources, self.rarities = sources, sources[0].rarities

    def search(self, text: str, limit: int) -> list[Hit]:
        """Scores are on no common scale, so each counts as a share of its own source's best."""
        each = (source.search(text, limit) for source in self._sources)
        hits = [Hit(p, score / (own[0].score or 1)) for own in each for p, score in own]
        return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]

    def similar(self, text: str, limit: int) -> list[Hit]:
        hits = (hit for source in self._sources for hit in source.similar(text, limit))
        return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]

    def first(self, limit: int) -> list[Passage]:
        return [passage for source in self._sources for passage in source.first(limit)][:limit]

    def known_names(self, keys: Iterable[str]) -> set[str]:
        wanted = list(keys)
        return {key for source in self._sources for key in source.known_names(wanted)}

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        return _joined(source.named(names, about, limit) for source in self._sources)

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        return _joined(source.mentioning(names, about, limit) for source in self._sources)

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        return [other for source in self._sources for other in source.neighbours(passage, reach)]


def _joined(by_source: Iterable[list[Matches]]) -> list[Matches]:
    """One thing that two sources describe is no more ambiguous for that."""
    return [
        Matches([p for part in parts for p in part.passages], max(part.total for part in parts))
        for parts in zip(*by_source, strict=True)
    ]
