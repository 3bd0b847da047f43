"""Chooses which lines of which passages one reading is shown, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum

from kb.passage import Line, Passage
from kb.text.names import locate_title, plain_title
from kb.text.words import terms

READING_CHARS = 2100  # about the 512 tokens that the encoder was trained on
_OPENING_BONUS = 2.5  # a passage's first line usually says what it is about


@dataclass(frozen=True)
class Excerpt:
    """Some lines of a passage. A clue is shown to explain why the rest is being read."""

    passage: Passage
    lines: tuple[Line, ...]
    is_clue: bool = False


def excerpt(passage: Passage, wanted: set[str], chars: int) -> Excerpt:
    """The lines with most of the wanted terms that fit in `chars`, in the passage's order."""
    lines = passage.lines
    holders = {term: sum(term in line.terms for line in lines) for term in wanted & passage.terms}

    def worth(number: int) -> float:
        # An exact sum, since the order of a set differs from run to run and would break ties.
        shared = fsum(holders[term] ** -0.5 for term in lines[number].terms if term in holders)
        return shared + _OPENING_BONUS * (number == 0)

    chosen: list[int] = []
    for number in sorted(range(len(lines)), key=worth, reverse=True):
        if not chosen or len(lines[number].text) <= chars:
            chosen.append(number)
            chars -= len(lines[number].text)
    return Excerpt(passage, tuple(lines[number] for number in sorted(chosen)))


def path_excerpts(question: str, path: Sequence[Passage]) -> list[Excerpt]:
    """Short passages are shown whole, and long ones share the room that is left."""
    shown, room = {}, READING_CHARS
    for done, passage in enumerate(sorted(path, key=lambda passage: len(passage.text))):
        others = " ".join(plain_title(other.title) for other in path if other != passage)
        part = excerpt(passage, set(terms(f"{question} {others}")), room // (len(path) - done))
        shown[passage.key] = part
        room -= sum(len(line.text) for line in part.lines)
    return [shown[passage.key] for passage in path]


def clued_excerpts(question: str, clues: Sequence[Excerpt], passage: Passage) -> list[Excerpt]:
    said = " ".join(line.text for clue in clues for line in clue.lines)
    room = max(READING_CHARS - len(said), READING_CHARS // 2)
    return [*clues, excerpt(passage, set(terms(f"{question} {said}")), room)]


def reading_order(question: str, path: Sequence[Passage]) -> list[Passage]:
    """Passages that the question names come first, each followed by those that it names."""
    places = {
        passage.key: locate_title(passage.subject or passage.title, question) for passage in path
    }
    ordered: list[Passage] = []

    def visit(passage: Passage) -> None:
        if passage not in ordered:
            ordered.append(passage)
            for other in path:
                if not places[other.key] and locate_title(
                    other.subject or other.title, passage.text
                ):
                    visit(other)

    for passage in sorted(path, key=lambda passage: places[passage.key] or (len(question), 0)):
        visit(passage)
    return ordered
