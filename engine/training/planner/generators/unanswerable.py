"""Questions that look as if the tables could answer them, and that they cannot."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from engine.training.planner.questions import TableQuestion
from kb.text.words import spaced

_QUOTED = re.compile(r"= '([A-Z][\w .-]+)'")
_STRANGERS = "Valdoria|Quentin Marsh|Oslund|Brightwater|Tamsin Okoro|Zephyr Holdings|Kilbride"
_MEASURED = re.compile(r"(?:ORDER BY |SUM\(|AVG\(|MAX\(|MIN\(|SELECT )(?:`\w+`\.)?`([\w ]+)`")
_UNMEASURED = (
    "carbon footprint|noise level|shoe size|blood pressure|roof area|voltage|wingspan|pension|"
    "humidity|warranty|tyre pressure|garden|sugar content|commute|deposit|rainfall|overtime|"
    "shelf life|battery life|tax code|swimming pool|postcode|turnover|discount|mascot|insurance"
)
_UNSIZED = "kitchen|window display|loading bay|meeting room|social media following|front door|logo"
_TABLE = re.compile(r"FROM `?(\w+)")
_BY_MEASURE = (
    *(f"Which {{0}} has the {most} {{1}}?" for most in "largest biggest smallest best".split()),
    "What is the {0} with the lowest {1}?",
    "What is the average {1} of the {2}?",
)
_COUNTED = re.compile(r"\b(most|fewest|How many|number of) [a-z]{3,}s\b")
_UNCOUNTED = "lifts|patents|pets|windows|complaints|interns|bicycles|lawsuits|chimneys|siblings"
_STILL_ANSWERED = re.compile(r"COUNT|EXCEPT|NOT | OR |UNION")  # with 0, or with the rest


def with_unknown_name(item: TableQuestion, random: Random) -> TableQuestion | None:
    names = [name for name in _QUOTED.findall(item.sql or "") if name in item.question]
    if not names or _STILL_ANSWERED.search(item.sql or ""):
        return None
    question = item.question.replace(random.choice(names), random.choice(_STRANGERS.split("|")))
    return TableQuestion(question, item.source, (), None)


def with_unknown_column(item: TableQuestion, random: Random) -> TableQuestion | None:
    labels = (spaced(name).lower() for name in _MEASURED.findall(item.sql or ""))
    said = [
        pattern
        for label in labels
        if label not in ("name", "title", "id") and label not in item.source.stem
        if (pattern := re.compile(rf"(?<= )(?<!ich |hat ){label}s?\b", re.I)).search(item.question)
    ]
    if not said:
        return None
    question = random.choice(said).sub(random.choice(_UNMEASURED.split("|")), item.question)
    return TableQuestion(question, item.source, (), None)


def with_unknown_measure(item: TableQuestion, random: Random) -> TableQuestion | None:
    """Rows that are there are ranked or summed by something that they do not have."""
    if not (table := _TABLE.search(item.sql or "")) or not table[1].isalpha():
        return None
    measure = random.choice(f"{_UNMEASURED}|{_UNSIZED}".split("|"))
    rows = spaced(table[1]).lower()
    question = random.choice(_BY_MEASURE).format(rows.removesuffix("s"), measure, rows)
    return TableQuestion(question, item.source, (), None)


def with_unknown_rows(item: TableQuestion, random: Random) -> TableQuestion | None:
    """What is counted is nothing that the tables list."""
    if "COUNT(" not in (item.sql or "") or not _COUNTED.search(item.question):
        return None
    question = _COUNTED.sub(rf"\1 {random.choice(_UNCOUNTED.split('|'))}", item.question, 1)
    return TableQuestion(question, item.source, (), None)


def misdirected(
    items: Sequence[TableQuestion], count: int, random: Random
) -> Iterator[TableQuestion]:
    """Each is asked of another question's tables."""
    for item, other in (random.sample(items, 2) for _ in range(count)):
        if item.source.stem != other.source.stem:
            yield TableQuestion(item.question, other.source, (), None)
