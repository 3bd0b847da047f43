"""Questions about a row that is there, for a value that no column has.

Some column of that row is always the nearest, and a plan that shows it runs without a hitch.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml

from engine.training.planner.generators.sheets import Field, Sheet, one_of
from engine.training.planner.questions import TableQuestion, tables_of
from kb.rdf.terms import Sort

_NAME = re.compile(r"[A-Z][a-z]+( [A-Z][\w.]*){0,3}")
_CELLS = 12


class Lack(NamedTuple):
    ways: str
    labels: re.Pattern[str]  # a column that is called so may have it after all


def lacks() -> list[Lack]:
    stated = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    return [Lack(ways, re.compile(labels, re.IGNORECASE)) for ways, labels in stated.items()]


def of_any_row(
    source: Path, wanted: Sequence[Lack], count: int, random: Random
) -> Iterator[TableQuestion]:
    catalogue = tables_of(source).catalogue
    columns = [column for own in catalogue.columns.values() for column in own]
    naming = (c for c in columns if c.sort == Sort.TEXT and c.distinct > c.filled / 2)
    cells = (cell.text for column in naming for cell in catalogue.commonest(column, _CELLS))
    names = list(filter(_NAME.fullmatch, cells))
    absent = [lack for lack in wanted if not any(lack.labels.search(c.label) for c in columns)]
    for lack in random.sample(absent, min(count, len(absent))) if names else ():
        question = one_of(lack.ways, random).format(random.choice(names))
        yield TableQuestion(f"{question}?", source, (), None)


def of_a_narrowed(sheet: Sheet, folder: Path, random: Random) -> Iterator[TableQuestion]:
    """The same wordings ask for the columns that are kept and for those that are dropped."""
    fields = sheet.attributes()
    kept = random.sample(fields, random.randint(1, len(fields) - 1))
    path = replace(sheet, kinds=kept, amounts=[], day=None).save(folder, random)

    def asked(field: Field, name: str) -> str:
        ways = field.said.get("whose", f"What is the {field.label.lower()} of {{}}")
        return f"{one_of(ways, random).format(name)}?"

    dropped = [field for field in fields if field not in kept]
    for field in random.sample(dropped, min(len(dropped), 2)):
        yield TableQuestion(asked(field, random.choice(sheet.name.values)), path, (), None)
    for field in random.choices(kept, k=5):
        name = random.choice(sheet.name.values)
        sql = f"SELECT {field.sql} FROM `{sheet.file}` WHERE {sheet.name.sql} = '{name}'"
        yield TableQuestion(asked(field, name), path, None, sql)
