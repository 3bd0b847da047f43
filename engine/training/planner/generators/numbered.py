"""Sheets whose rows have running numbers under their own noun, as "Order" in a list of orders.

"How many orders" then names a column of numbers, and still wants a count.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from engine.training.planner.generators.picking import AS_NOUN, Picker
from engine.training.planner.generators.sheets import Field, Sheet, one_of

_LABELS = "{}|{}|{}|{} no|{} #|{} ID|{} number"


def with_running_numbers(sheet: Sheet, random: Random) -> Sheet:
    first = random.choice((1, 101, 1001, random.randint(200, 90_000)))
    numbers = [str(first + row) for row in range(len(sheet.name.values))]
    own = Field(one_of(_LABELS, random).format(sheet.one.capitalize()), sheet.name.said, numbers)
    if sheet.name.said["values"] == "codes":
        return replace(sheet, name=own)
    is_taken = any(own.label == field.label for field in (sheet.name, *sheet.kinds, *sheet.amounts))
    return sheet if is_taken else replace(sheet, number=own)


class Counter(Picker):
    def questions(self, count: int) -> Iterator[tuple[str, str]]:
        for picked in (self._picked(needed=True) for _ in range(count)):
            after = picked.after.removeprefix(" that are")
            said = after or f" {picked.before.strip()}"
            is_plain = not (picked.before and after) and AS_NOUN not in picked.before
            if is_plain and said.split()[0] not in ("that", "who", "whose", "except", ","):
                verb = "have" if said.startswith(" with ") else self._say("are|are|were")
                question = f"How many {self._sheet.many} {verb}{said.removeprefix(' with')}?"
                yield question, f"SELECT COUNT(*) {self._from}{picked.where}"
