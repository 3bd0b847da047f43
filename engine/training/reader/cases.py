"""Makes the situations that System 1 meets: whole paths, broken ones, and passages with clues."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from engine.text.excerpts import Excerpt, clued_excerpts, path_excerpts, reading_order
from engine.training.gold_chains import gold_chain, holds_answer, hop_mentions
from engine.training.labelled import Labelled
from kb.passage import Passage
from kb.text.names import locate_title
from kb.text.words import terms

# How often each variation is made.
_UNTITLED, _SHUFFLED, _PADDED, _ASTRAY, _CLUED, _SPOILED = 0.12, 0.15, 0.25, 0.15, 0.45, 0.25


@dataclass
class Case:
    item: Labelled
    excerpts: list[Excerpt]
    complete: bool  # whether everything that the answer rests on is shown


def reading_cases(items: Sequence[Labelled]) -> Iterator[Case]:
    """A question's cases depend only on its id and its neighbours, so encodings can be reused."""
    siblings: dict[str, list[Passage]] = {}
    for item in (item for item in items if item.gold):
        siblings.setdefault(item.gold[0].title, []).append(item.gold[0])
    for item in items:
        random = Random(item.id)
        if item.loose:
            yield from _loose_cases(item, random)
        elif item.quotes or not item.gold:
            yield from _quoted_cases(item, random)
        elif len(item.gold) > 1 and not item.answers:
            yield _path_case(item, item.gold, random, complete=False)
        elif len(item.gold) == 1:
            yield from _one_hop_cases(
                item, item.distractors or siblings[item.gold[0].title], random
            )
        else:
            yield from _chain_cases(item, random)


def _chain_cases(item: Labelled, random: Random) -> Iterator[Case]:
    chain, decoys = gold_chain(item), _hardest(item, item.distractors, random)
    padding = decoys[:1] if random.random() < _PADDED else []
    yield _path_case(item, chain + padding, random, complete=True)
    lost = chain[-1] if random.random() < 0.65 else random.choice(chain)
    stand_in = decoys[1:2] if random.random() < 0.7 else []
    broken = [kept for passage in chain for kept in (stand_in if passage == lost else [passage])]
    yield _path_case(item, broken, random, complete=False)
    if decoys and random.random() < _ASTRAY:
        yield _path_case(item, decoys[: random.choice((1, 2, 2))], random, complete=False)
    clues = [_clue(item, passage) for passage in chain[:-1]]
    if all(clue.lines for clue in clues) and random.random() < _CLUED:
        yield Case(item, clued_excerpts(item.question, clues, chain[-1]), complete=True)
        if decoys and random.random() < 0.6:
            yield Case(item, clued_excerpts(item.question, clues, decoys[0]), complete=False)
    named = [passage for passage in chain if locate_title(passage.title, item.question)]
    if len(named) == 2 < len(chain):  # two films have years to compare, but not their directors'
        yield _path_case(item, named, random, complete=False)


def _one_hop_cases(item: Labelled, others: list[Passage], random: Random) -> Iterator[Case]:
    decoys = _hardest(item, [p for p in others[:60] if p != item.gold[0]], random)
    decoys = decoys if item.gold[0].title or item.distractors else []
    path = item.gold + (decoys[:1] if random.random() < _PADDED / 2 else [])
    yield _path_case(item, path, random, complete=bool(item.answers))
    if decoys and random.random() < _SPOILED:
        yield _path_case(item, decoys[-1:], random, complete=False)


def _quoted_cases(item: Labelled, random: Random) -> Iterator[Case]:
    """Its `distractors` are near misses: about the other country, plan or person."""
    wrong = _without_answer(item, item.distractors)
    if not item.source:
        wrong = _hardest(item, wrong, random)

    def case(path: list[Passage], *, complete: bool) -> Case:
        return Case(
            item, path_excerpts(item.question, reading_order(item.question, path)), complete
        )

    if item.gold:
        padding = wrong[1:2] if random.random() < _PADDED / 2 else []
        yield case(random.choice([item.gold + padding, padding + item.gold]), complete=True)
    if len(item.gold) > 1:
        yield case([random.choice(item.gold[:-1])], complete=False)
    if wrong and (item.source or not item.gold or random.random() < _SPOILED):
        yield case(wrong[:1], complete=False)
    if item.source and wrong[1:] and random.random() < 2 * _SPOILED:
        yield case([random.choice(wrong[1:])], complete=False)
    beside = _without_answer(item, item.beside)
    if beside and (item.bridges or random.random() < _SPOILED):
        yield case([*item.gold[:-1], random.choice(beside)], complete=False)
    clues = [_clue(item, passage) for passage in item.gold[:-1]]
    if item.bridges and clues and all(clue.lines for clue in clues) and random.random() < _CLUED:
        yield Case(item, clued_excerpts(item.question, clues, item.gold[-1]), complete=True)


def _loose_cases(item: Labelled, random: Random) -> Iterator[Case]:
    yield Case(item, path_excerpts(item.question, item.gold), complete=True)
    early = [passage for passage in item.gold if not holds_answer(item, passage)]
    if 0 < len(early) < len(item.gold) and random.random() < 2 * _SPOILED:
        yield Case(item, path_excerpts(item.question, early), complete=False)


def _path_case(item: Labelled, path: list[Passage], random: Random, *, complete: bool) -> Case:
    path = reading_order(item.question, path)
    if random.random() < _SHUFFLED:
        random.shuffle(path)
    excerpts = path_excerpts(item.question, path)
    if random.random() < (_UNTITLED if len(item.gold) > 1 else 0.5):
        excerpts = [replace(e, passage=replace(e.passage, title="")) for e in excerpts]
    return Case(item, excerpts, complete)


def _clue(item: Labelled, passage: Passage) -> Excerpt:
    lines = {mention.line for mention, _ in hop_mentions(item, passage)}
    if lines:
        support, first = item.support or (), passage.first_sentence
        lines |= {at for at in passage.lines if (passage.id, first + at.sentence) in support}
    return Excerpt(passage, tuple(sorted(lines)), is_clue=True)


def _hardest(item: Labelled, passages: list[Passage], random: Random) -> list[Passage]:
    """A few of the passages most like the question, without any that could pass for gold."""
    wanted = set(terms(item.question))
    usable = _without_answer(item, dict.fromkeys(passages))
    best = sorted(usable, key=lambda passage: len(wanted & passage.terms), reverse=True)[:4]
    return random.sample(best, len(best))


def _without_answer(item: Labelled, passages: Iterable[Passage]) -> list[Passage]:
    """The word "yes" or "no" in a passage is not the answer. Empty passages are left out too."""
    is_closed = item.answers[:1] in (["yes"], ["no"])
    return [p for p in passages if p.lines and (is_closed or not holds_answer(item, p))]
