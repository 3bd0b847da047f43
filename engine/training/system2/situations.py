"""The situations that System 2 learns from: whole sources, and ones that lack a needed passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.training.gold_chains import gold_chain, holds_answer
from engine.training.gold_options import kind_of
from engine.training.labelled import Labelled
from engine.training.pools import Lacking, Pools
from kb.given_text import GivenText
from kb.passage import Passage
from kb.passage_store import PassageStore
from kb.source import PassageSource
from nn.path_retriever import MAX_PASSAGES

# How often each situation is added to a question's whole one, or stands in for it.
_BROKEN, _FOREIGN, _WITHOUT_VECTORS = 0.18, 0.08, 0.1
_GIVEN_ONE_HOP, _GIVEN_CHAIN, _GIVEN_WRONG = 0.5, 0.06, 0.25


@dataclass
class Situation:
    item: Labelled
    source: PassageSource
    name: str
    whole: bool  # every passage that the answer rests on is there


def situations(items: Sequence[Labelled], pools: Pools) -> Iterator[Situation]:
    for item in items:
        random, store = Random(item.id), pools.of(item)
        given = _GIVEN_ONE_HOP if len(item.gold) == 1 else _GIVEN_CHAIN
        if not item.source and random.random() < given:
            yield from _given(item, store, random)
            continue
        source = Lacking(store, vectors=random.random() < _WITHOUT_VECTORS)
        yield Situation(item, source, "whole", bool(item.answers))
        # A folder often says a thing twice, and has questions of its own that it cannot answer.
        if item.source or not item.answers:
            continue
        # With a bridge gone, the reader is apt to compare whatever is left.
        is_two_sided = len(item.gold) == MAX_PASSAGES and kind_of(item).is_closed
        if random.random() < _BROKEN or is_two_sided:
            lost = gold_chain(item)[-1] if random.random() < 0.6 else random.choice(item.gold)
            yield Situation(item, Lacking(source, [lost]), "broken", False)
        if random.random() < _FOREIGN:
            yield Situation(item, Lacking(source, item.gold + item.distractors), "foreign", False)


def _given(item: Labelled, store: PassageStore, random: Random) -> Iterator[Situation]:
    def as_text(passage: Passage) -> Passage:
        return replace(passage, title="") if len(item.gold) == 1 else passage

    own = GivenText.in_memory(map(as_text, item.gold + item.distractors))
    yield Situation(item, own, "given", bool(item.answers))
    if item.answers and random.random() < _GIVEN_WRONG:
        hits = (hit.passage for hit in store.search(item.question, 6))
        wrong = [as_text(p) for p in hits if p not in item.gold and not holds_answer(item, p)]
        yield Situation(item, GivenText.in_memory(wrong[:1]), "misgiven", False)
