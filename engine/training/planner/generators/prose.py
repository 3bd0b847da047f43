"""People's questions about prose, put to the tables that stand beside it, and to any others.

Every plan for one is wrong. A yes or a no is the hardest to doubt, since any count gives one.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random

from engine.training.labelled import Labelled
from engine.training.planner.questions import TableQuestion
from engine.training.quoted import passages_at
from kb.passage_store import PassageStore

_NEAREST_FILES = 3


def about_prose(items: Iterable[Labelled]) -> list[Labelled]:
    """Those that no row answers."""
    return [
        item
        for item in items
        if (item.gold or not item.answers) and not any(p.row for p in item.gold + item.equals)
    ]


def to_their_folder(items: Iterable[Labelled]) -> Iterator[TableQuestion]:
    return (TableQuestion(i.question, i.source, (), None) for i in items if i.source)


def to_a_near_file(items: Iterable[Labelled], random: Random) -> Iterator[TableQuestion]:
    """One whose rows share words with the question."""
    for item in items:
        hits = _rows_at(item.source).search(item.question, 30) if item.source else []
        if files := list(dict.fromkeys(hit.passage.source for hit in hits))[:_NEAREST_FILES]:
            yield TableQuestion(item.question, Path(random.choice(files)), (), None)


def to_any_table(
    items: Iterable[Labelled], sources: Sequence[Path], random: Random
) -> Iterator[TableQuestion]:
    return (TableQuestion(item.question, random.choice(sources), (), None) for item in items)


@cache
def _rows_at(source: Path) -> PassageStore:
    return PassageStore.in_memory(passage for passage in passages_at(source) if passage.row)
