"""Makes a real question ask for a second column, since the public set's ask for only one."""

import re
from pathlib import Path
from random import Random

from engine.training.planner.questions import TableQuestion, tables_of
from kb.text.words import spaced

_OPENING = re.compile(
    r"((?:What (?:is|are)|List|Show|Find|Give|Return)(?: me)?(?: all)? the [a-z ]+?)"
    r"( (?:of|for) .*)"
)
_SIMPLE = re.compile(r"SELECT (?:DISTINCT )?(`\w+`\.)?`(\w+)` FROM `(\w+)`(?! AS)(.*)")
_NOT_SIMPLE = re.compile(r"\b(JOIN|GROUP|UNION|EXCEPT|INTERSECT)\b")


def widened(item: TableQuestion, random: Random) -> TableQuestion | None:
    asked, query = _OPENING.fullmatch(item.question), _SIMPLE.fullmatch(item.sql or "")
    if not asked or not query or _NOT_SIMPLE.search(query[4]):
        return None
    others = [
        column.label
        for table, own in tables_of(item.source).catalogue.columns.items()
        for column in own[1:]
        if Path(table.source).stem == query[3] and column.label != query[2].replace("_", " ")
    ]
    if not others:
        return None
    added = random.sample(others, min(random.choice([1, 1, 2]), len(others)))
    *middle, last = (spaced(label).lower() for label in added)
    question = f"{asked[1]}{''.join(f', {said}' for said in middle)} and {last}{asked[2]}"
    columns = ", ".join(f"`{label}`" for label in (query[2], *added))
    return TableQuestion(
        question, item.source, None, f"SELECT {columns} FROM `{query[3]}`{query[4]}"
    )
