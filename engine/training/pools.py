"""The sources that training questions are put to, so that their near misses are real ones."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from engine.models.embedding import embed
from engine.training.labelled import Labelled
from engine.training.quoted import passages_at
from kb.passage import Passage
from kb.passage_store import PassageStore, vectors_of
from kb.source import Hit, Matches, PassageSource
from kb.vectors import VectorLog


class Pools:
    """A question is put to its own `source`, or else to the paragraphs of all that have none."""

    def __init__(self, items: Sequence[Labelled], vectors: Path) -> None:
        """`vectors` is a file to keep them in."""
        vectors.parent.mkdir(parents=True, exist_ok=True)
        self._items, self._log = items, VectorLog(vectors, embed)
        self._store_at = cache(lambda source: self.store(passages_at(source)))

    @cached_property
    def paragraphs(self) -> dict[str, Passage]:
        own = (item for item in self._items if not item.source)
        return {passage.key: passage for item in own for passage in item.gold + item.distractors}

    def of(self, item: Labelled) -> PassageStore:
        return self._store_at(item.source) if item.source else self._shared

    def store(self, passages: Iterable[Passage]) -> PassageStore:
        every = list(passages)
        return PassageStore.in_memory(every, vectors_of(every, self._log))

    def near_misses(self, item: Labelled, limit: int) -> list[Passage]:
        """Passages that a search by words or by meaning offers, and that are not the answer's."""
        store = self.of(item)
        ranks: dict[Passage, float] = {}
        for search in (store.search, store.similar):
            for rank, (passage, _) in enumerate(search(item.question, 3 * limit)):
                ranks[passage] = ranks.get(passage, 0) + 1 / (2 + rank)
        wrong = (p for p in ranks if p not in item.gold and p not in item.equals)
        return sorted(wrong, key=ranks.__getitem__, reverse=True)[:limit]

    def beside(self, item: Labelled) -> list[Passage]:
        """A list may run on into its neighbours, so those are no near misses of it."""
        around = self.of(item).neighbours(item.gold[-1]) if item.gold and not item.items else []
        return [p for p in around if p not in item.gold and p not in item.equals]

    @cached_property
    def _shared(self) -> PassageStore:
        return self.store(self.paragraphs.values())


class Lacking:
    """A source as it would be without some of its passages, or without its vectors."""

    def __init__(
        self, source: PassageSource, hidden: Iterable[Passage] = (), *, vectors: bool = False
    ) -> None:
        self._lacks_vectors = vectors
        self._source, self._hidden = source, {passage.key for passage in hidden}
        self.known_names, self.rarities = source.known_names, source.rarities
        self.first = source.first

    def search(self, text: str, limit: int) -> list[Hit]:
        hits = self._source.search(text, limit + len(self._hidden))
        return [hit for hit in hits if hit.passage.key not in self._hidden][:limit]

    def similar(self, text: str, limit: int) -> list[Hit]:
        hits = [] if self._lacks_vectors else self._source.similar(text, limit + len(self._hidden))
        return [hit for hit in hits if hit.passage.key not in self._hidden][:limit]

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        return [p for p in self._source.neighbours(passage, reach) if p.key not in self._hidden]

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        found = self._source.named(names, about, limit + len(self._hidden))
        return [self._kept(matches, limit) for matches in found]

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        found = self._source.mentioning(names, about, limit + len(self._hidden))
        return [self._kept(matches, limit) for matches in found]

    def _kept(self, matches: Matches, limit: int) -> Matches:
        kept = [passage for passage in matches.passages if passage.key not in self._hidden]
        return Matches(kept[:limit], matches.total - len(matches.passages) + len(kept))
