"""Picks some rows of a generated spreadsheet, in words and in SQL."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from engine.training.planner.generators.sheets import NATIONALITIES, Field, Sheet, one_of

_SIGNS = {
    ">": "above|over|of more than|greater than|exceeding",
    "<": "below|under|of less than",
    ">=": "of at least|of no less than|greater than or equal to|larger than or equal to|not below",
    "<=": "of at most|of no more than|not exceeding|of up to|less than or equal to",
}
AS_NOUN = "^"  # the word before takes the place of the noun after


class Picked(NamedTuple):
    """Some rows, in words that follow the noun or stand before it, and in SQL."""

    after: str = ""
    test: str = ""
    before: str = ""

    @property
    def where(self) -> str:
        return f" WHERE {self.test}" if self.test else ""


class Picker:
    def __init__(self, sheet: Sheet, random: Random) -> None:
        self._sheet, self._random = sheet, random
        self._from = "FROM " + " JOIN ".join(f"`{name}`" for name in (sheet.file, *sheet.joined))

    def _picked(self, needed: bool = False) -> Picked:
        ways: list[Callable[[], Picked]] = [
            self._of_kind,
            self._of_kind,
            self._of_amount,
            self._of_day,
            self._of_words,
        ]
        count = self._random.choice([1, 1, 1, 2] if needed else [0, 1, 1, 1, 2])
        parts = [
            way() for way in dict.fromkeys(self._random.choices(ways, [3, 3, 3, 3, 1], k=count))
        ]
        after, before = ("".join(part[n] for part in parts) for n in (0, 2))
        return Picked(after, " AND ".join(f"({part.test})" for part in parts), before)

    def _of_kind(self) -> Picked:
        kind, roll = self._random.choice(self._sheet.kinds), self._random.random()
        one, other = self._random.sample(kind.values, 2)
        test, way = f"{kind.sql} = '{one}'", f" {one_of(kind.said['with'], self._random)}"
        said = one.lower() if "|" in kind.said["values"] and self._random.random() < 0.6 else one
        either = f"{test} OR {kind.sql} = '{other}'"
        if kind.said["values"] == "sorts" and roll > 0.15:
            return Picked("", test, self._random.choice([one, one.lower()]) + AS_NOUN)
        if kind.said["values"] == "countries" and roll > 0.5:
            is_either = one != other and roll > 0.85
            said = " or ".join(NATIONALITIES[own] for own in (one, other)[: 1 + is_either])
            ways, test = kind.said.get("by_nationality"), either if is_either else test
            return (
                Picked(f" {self._say(ways, said)}", test) if ways else Picked("", test, f"{said} ")
            )
        if roll < 0.12 and one != other:
            return Picked(way.format(f"{one} or {other}"), either)
        if roll < 0.27:
            denied = way.replace(" are ", " are not ") if " are " in way else f" not{way}"
            denied = self._random.choice([denied, f" except those{way}", f", excluding those{way}"])
            return Picked(denied.format(said), test.replace("=", "<>"))
        is_before = "before" in kind.said and roll > 0.6
        return Picked("", test, f"{said} ") if is_before else Picked(way.format(said), test)

    def _of_amount(self) -> Picked:
        amount, roll = self._amount(), self._random.random()
        low, high = sorted(int(float(f"{v:.2g}")) for v in self._random.sample(amount.values, 2))
        spelling = (
            self._random.choice(["£{:,}", "${}", "{}", "{:,}"]) if "money" in amount.said else "{}"
        )
        said = [spelling.format(n) + "%" * ("percent" in amount.said) for n in (low, high)]
        sign, having = self._random.choice([*_SIGNS, ">", "<"]), f" with {spoken(amount)}"
        own = amount.said.get({">": "above", "<": "below"}.get(sign, ""))
        if roll < 0.15 and low != high:
            return Picked(
                f"{having} between {said[0]} and {said[1]}",
                f"{amount.sql} BETWEEN {low} AND {high}",
            )
        if roll < 0.35 and len(sign) == 1:
            mark = self._name() if roll < 0.25 and own and own.endswith("{}") else ""
            inner = (
                f"{amount.sql} {self._from} WHERE {self._is(mark)}"
                if mark
                else f"AVG({amount.sql}) {self._from}"
            )
            after = (
                f" {self._say(own or '', mark)}" if mark else f"{having} {_SIGNS[sign][:5]} average"
            )
            return Picked(after, f"{amount.sql} {sign} (SELECT {inner})")
        after = (
            f" {self._say(own, said[0])}"
            if own
            else f"{having} {self._say(_SIGNS[sign])} {said[0]}"
        )
        return Picked(after, f"{amount.sql} {sign} {low}")

    def _of_day(self, *, verb: bool = True) -> Picked:
        if not (day := self._sheet.day):
            return self._of_amount()
        one, other = sorted(self._random.sample(day.values, 2))
        spelling = self._say("%Y|%Y|%B %Y|%B %Y|%B|%B|%d %B %Y|%Y-%m-%d|%B %d, %Y")
        stated = (
            "--%m"
            if spelling == "%B"
            else "%Y-%m-%d"
            if "%d" in spelling
            else "%Y-%m"[: 2 + 3 * ("%B" in spelling)]
        )
        done = self._random.choice([f" {self._say(day.said['verb'])}", ""]) * verb
        ways = {"before": "<", "after": ">", "since": ">=", "until": "<=", "prior to": "<"}
        said, roll = one.strftime(spelling), self._random.random()
        if roll < 0.12 and said != other.strftime(spelling):
            ends = f"'{one.strftime(stated)}' AND '{other.strftime(stated)}'"
            between = self._say("between {} and {}|from {} to {}", said, other.strftime(spelling))
            return Picked(f"{done} {between}", f"{day.sql} BETWEEN {ends}")
        word = self._random.choice([*ways]) if roll < 0.5 else "on" if "%d" in spelling else "in"
        return Picked(
            f"{done} {word} {said}", f"{day.sql} {ways.get(word, '=')} '{one.strftime(stated)}'"
        )

    def _of_words(self) -> Picked:
        name, words = self._sheet.name, self._name().split()
        if len(words) < 2:
            return self._of_kind()
        label, roll = "name" if name.label != "Title" else "title", self._random.random()
        if roll < 0.3:
            return Picked(
                self._say(
                    " whose {0} starts with {1}| whose first letter is {1}| beginning with {1}",
                    label,
                    words[0][0],
                ),
                f"{name.sql} LIKE '{words[0][0]}%'",
            )
        ways = ' with "{}" in the {}| whose {1} contains {0}| that mention {0}'
        return Picked(self._say(ways, words[1], label), f"{name.sql} LIKE '%{words[1]}%'")

    def _with_nouns(self, question: str) -> str:
        many, one = (AS_NOUN + noun for noun in (self._sheet.many, self._sheet.one))
        return question.replace(many, "s").replace(one, "")

    def _amount(self) -> Field:
        return self._random.choice(self._sheet.amounts)

    def _name(self) -> str:
        return str(self._random.choice(self._sheet.name.values))

    def _is(self, name: str) -> str:
        return f"{self._sheet.name.sql} = '{name}'"

    def _say(self, ways: str, *values: object) -> str:
        return one_of(ways, self._random).format(*values)


def spoken(field: Field) -> str:
    return field.label.partition(" (")[0].lower()
