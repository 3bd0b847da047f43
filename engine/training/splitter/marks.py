"""Reads marked questions, and unfolds each into the questions that its steps would leave.

`[a thing]` and `[@a person]` are descriptions, and may nest. `{A| and |B}` is a list that is asked
about item by item, and `<A|, |B| or |C>` a choice.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from engine.text.steps.splits import Split
from engine.training.reader.generators.names import person, word
from kb.errors import InputError
from kb.text.names import Span
from nn.tokens import Role

MARK = re.compile(r"\[@|[][{}<>|]")
_ROLES = {"[": Role.THING, "[@": Role.PERSON, "{": Role.EACH, "<": Role.CHOICE}
_INNERMOST = re.compile(r"(\[@|[\[{<])([^][{}<>]+)[]}>]")
_TIME = re.compile(r"the (?:same )?(?:year|date|day|month|decade|century)\b", re.IGNORECASE)
_THINGS = (
    "{0}|{0}|{0}|{0}|{0} {1}|{0}, {1}|{0} County|the {0} River|University of {0}|the {0} Empire|"
    "{0} Records|The House of {0}|the Republic of {0}|{0} & {1}|France|the United States|New York"
).split("|")


class Example(NamedTuple):
    question: str
    parts: list[Split]  # any of them may be taken first


def read_marked(paths: Iterable[Path], limit: int | None = None) -> Iterator[str]:
    for path in paths:
        lines = (" ".join(line.split()) for line in path.read_text("utf-8").splitlines())
        for line in islice(filter(None, lines), limit):
            if MARK.search(_without_parts(line)):
                raise InputError(f"{path}: the marks do not pair up in {line!r}")
            yield line


def unfolded(marked: str, random: Random) -> Iterator[Example]:
    """The question, and what is left as one part after another gives way to a made-up name."""
    while True:
        question, parts = MARK.sub("", marked), list(_INNERMOST.finditer(marked))
        yield Example(question, [_split(question, part) for part in parts])
        if not parts:
            return
        part = random.choice(parts)
        split = _split(question, part)
        if split.role.is_list and len(parts) == 1:
            marked = split.asked
        else:
            marked = marked[: part.start()] + _stand_in(split, random) + marked[part.end() :]


def _split(question: str, part: re.Match[str]) -> Split:
    start, pieces = len(MARK.sub("", part.string[: part.start()])), []
    for text in part[2].split("|"):
        pieces.append(Span(start, start + len(text)))
        start += len(text)
    return Split(question, _ROLES[part[1]], tuple(pieces[::2]))


def _stand_in(split: Split, random: Random) -> str:
    if split.role == Role.PERSON:
        return person(random)
    if _TIME.match(split.span.of(split.question)):
        return str(random.randint(1700, 2025))
    return random.choice(_THINGS).format(word(random), word(random))


def _without_parts(marked: str) -> str:
    changed = 1
    while changed:
        marked, changed = _INNERMOST.subn("it", marked)
    return marked
