"""Questions that look as if the tables could answer them, and that they cannot."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from engine.training.planner.questions import TableQuestion

_QUOTED = re.compile(r"= '([A-Z][\w .-]+)'")
_STRANGERS = "Valdoria|Quentin Marsh|Oslund|Brightwater|Tamsin Okoro|Zephyr Holdings|Kilbride"
_STILL_ANSWERED = re.compile(r"COUNT|EXCEPT|NOT | OR |UNION")  # with 0, or with the rest


def with_unknown_name(item: TableQuestion, random: Random) -> TableQuestion | None:
    names = [name for name in _QUOTED.findall(item.sql or "") if name in item.question]
    if not names or _STILL_ANSWERED.search(item.sql or ""):
        return None
    question = item.question.replace(random.choice(names), random.choice(_STRANGERS.split("|")))
    return TableQuestion(question, item.source, (), None)


def misdirected(
    items: Sequence[TableQuestion], count: int, random: Random
) -> Iterator[TableQuestion]:
    """Each is asked of another question's tables."""
    for item, other in (random.sample(items, 2) for _ in range(count)):
        if item.source.stem != other.source.stem:
            yield TableQuestion(item.question, other.source, (), None)
