"""The situations that System 2 learns from: whole sources, and ones that lack a needed passage."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.training.gold_chains import gold_chain, holds_answer
from engine.training.labelled import Labelled
from kb.given_text import GivenText
from kb.passage import Passage
from kb.passage_store import PassageStore
from kb.source import Hit, Matches, PassageSource

# How often each situation is added to a question's whole one, or stands in for it.
_BROKEN, _FOREIGN = 0.22, 0.1
_GIVEN_ONE_HOP, _GIVEN_CHAIN, _GIVEN_WRONG = 0.5, 0.06, 0.25


@dataclass
class Situation:
    item: Labelled
    source: PassageSource
    name: str
    whole: bool  # every passage that the answer rests on is there


def situations(items: Sequence[Labelled]) -> Iterator[Situation]:
    """All the questions' paragraphs make up one source, as they would in a real index."""
    pool = {passage.key: passage for item in items for passage in item.gold + item.distractors}
    store = PassageStore.in_memory(pool.values())
    for item in items:
        random = Random(item.id)
        if random.random() < (_GIVEN_ONE_HOP if len(item.gold) == 1 else _GIVEN_CHAIN):
            yield from _given(item, store, random)
            continue
        yield Situation(item, store, "whole", bool(item.answers))
        if random.random() < _BROKEN:
            lost = gold_chain(item)[-1] if random.random() < 0.6 else random.choice(item.gold)
            yield Situation(item, _Without(store, [lost]), "broken", False)
        if random.random() < _FOREIGN:
            yield Situation(item, _Without(store, item.gold + item.distractors), "foreign", False)


def _given(item: Labelled, store: PassageStore, random: Random) -> Iterator[Situation]:
    def as_text(passage: Passage) -> Passage:
        return replace(passage, title="") if len(item.gold) == 1 else passage

    own = GivenText.in_memory(map(as_text, item.gold + item.distractors))
    yield Situation(item, own, "given", bool(item.answers))
    if random.random() < _GIVEN_WRONG:
        hits = (hit.passage for hit in store.search(item.question, 6))
        wrong = [as_text(p) for p in hits if p not in item.gold and not holds_answer(item, p)]
        yield Situation(item, GivenText.in_memory(wrong[:1]), "misgiven", False)


class _Without:
    """A source as it would be if some passages had never been added."""

    def __init__(self, source: PassageSource, hidden: Iterable[Passage]) -> None:
        self._source, self._hidden = source, {passage.key for passage in hidden}
        self.known_names, self.rarities = source.known_names, source.rarities
        self.first, self.neighbours = source.first, source.neighbours

    def search(self, text: str, limit: int) -> list[Hit]:
        hits = self._source.search(text, limit + len(self._hidden))
        return [hit for hit in hits if hit.passage.key not in self._hidden][:limit]

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        found = self._source.named(names, about, limit + len(self._hidden))
        return [self._kept(matches, limit) for matches in found]

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        found = self._source.mentioning(names, about, limit + len(self._hidden))
        return [self._kept(matches, limit) for matches in found]

    def _kept(self, matches: Matches, limit: int) -> Matches:
        kept = [passage for passage in matches.passages if passage.key not in self._hidden]
        return Matches(kept[:limit], matches.total - len(matches.passages) + len(kept))
