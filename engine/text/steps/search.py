"""The search for chains of simpler questions. It knows nothing of models or storage."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from engine.text.explore.exploration import Guess
from engine.text.steps.splits import Split
from kb.text.names import likeness
from nn.tokens import Kind, Role

MAX_QUESTIONS, MAX_STEPS = 8, 5
_LEAST_SPLIT, _LEAST_WHOLE = 0.15, 0.3  # how likely a part must be, or the lack of one
_READINGS, _ENDINGS = 3, 3  # of one step's answers, so many are followed up, or offered
_WORTH_ASKING = 0.2  # a chain's probability, as a share of that of the greedy one
_HOPELESS = 0.02
_NEW_NAME = 0.6
_WANTED = {Role.EACH: Kind.YES_NO, Role.CHOICE: Kind.CHOICE}


@dataclass(frozen=True)
class Step:
    question: str
    guess: Guess
    rank: int  # among the question's answers
    split: Split | None = None  # what made it a question of its own; None for what was left

    @property
    def text(self) -> str:
        return self.guess.answer.text


Chain = tuple[Step, ...]


def probability_of(chain: Chain) -> float:
    return prod(step.guess.probability for step in chain)


@dataclass(frozen=True)
class _Open:
    """A chain that has a question left, and perhaps the part of it that comes next."""

    chain: Chain
    question: str
    promise: float = 1.0
    split: Split | None = None


class StepSearch:
    """Follows the best answer of each step to the end, and then the next best ones."""

    def __init__(
        self,
        split: Callable[[str], Sequence[Split]],
        ask: Callable[[str, bool], Sequence[Guess]],
        *,
        compares: bool = False,
    ) -> None:
        """`ask` is also told whether one passage should answer the question."""
        self._split, self._ask, self._compares = split, ask, compares
        self._asked: dict[str, Sequence[Guess]] = {}

    def chains(self, wordings: Sequence[str]) -> list[Chain]:
        """None where the question has no part to take out."""
        frontier = [way for text in wordings for way in self._ways(_Open((), text))]
        finished: list[Chain] = []
        while frontier and len(self._asked) < MAX_QUESTIONS:
            way = max(frontier, key=lambda other: (other.promise, len(other.chain)))
            frontier = [other for other in frontier if other is not way]
            best = max(map(probability_of, finished), default=0)
            if finished and probability_of(way.chain) < max(best, _HOPELESS):
                continue
            for chain, rest, share in self._taken(way):
                if rest is None:
                    finished.append(chain)
                elif way.promise * share >= _WORTH_ASKING:
                    frontier += self._ways(_Open(chain, rest, way.promise * share))
        return finished

    def _ways(self, left: _Open) -> Iterator[_Open]:
        """With one of the question's parts taken out next, or with none."""
        splits = self._split(left.question) if len(left.chain) < MAX_STEPS - 1 else []
        odds: dict[Split | None, float] = {None: 1 - sum(split.probability for split in splits)}
        for split in splits:  # a part that lies apart from the best one gets its turn later
            rival = split if split.span.meets(splits[0].span) else splits[0]
            odds[rival] = odds.get(rival, 0) + split.probability
        for way, p in odds.items():
            if p >= _LEAST_SPLIT if way else left.chain and p >= _LEAST_WHOLE:
                top = max(own for other, own in odds.items() if other or left.chain)
                yield replace(left, promise=left.promise * p / top, split=way)

    def _taken(self, way: _Open) -> Iterator[tuple[Chain, str | None, float]]:
        """Each longer chain, the question that it leaves, and how it compares with the best."""
        split, question = way.split, way.split.asked if way.split else way.question
        if question not in self._asked:
            self._asked[question] = self._ask(question, self._is_one_hop(way))
        guesses = self._asked[question]
        guesses = _usable(guesses, split)[:_READINGS] if split else guesses[:_ENDINGS]
        top = max((guess.probability for guess in guesses), default=0) or 1
        for rank, guess in enumerate(guesses):
            rest = split.after(guess.answer.text) if split else None
            yield (*way.chain, Step(question, guess, rank, split)), rest, guess.probability / top

    def _is_one_hop(self, way: _Open) -> bool:
        """A comparison needs a passage for each side."""
        split = way.split or way.chain[-1].split
        if split and split.role.is_list:
            return split.role == Role.EACH
        return bool(way.split) or not self._compares


def _usable(guesses: Sequence[Guess], split: Split) -> list[Guess]:
    """Those of the right kind. A name that is known already would only lead in a circle."""
    if split.role.is_list:
        return [guess for guess in guesses if guess.answer.kind == _WANTED[split.role]]
    kept: list[Guess] = []
    for guess in (guess for guess in guesses if guess.answer.kind == Kind.SPAN):
        text = guess.answer.text
        is_new = all(likeness(text, other.answer.text) < _NEW_NAME for other in kept)
        if is_new and text.casefold() not in split.asked.casefold():
            kept.append(guess)
    return kept
