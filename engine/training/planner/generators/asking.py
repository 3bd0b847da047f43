"""Everyday questions about a generated spreadsheet, each with its SQL."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from engine.training.planner.generators.sheets import NATIONALITIES, Field, Sheet, one_of

_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}
_FUNCTIONS = {
    "SUM": "total|sum of|combined",
    "AVG": "average|mean|typical",
    "MAX": "highest|maximum|largest",
    "MIN": "lowest|minimum|smallest",
}
_SIGNS = {
    ">": "above|over|of more than|greater than|exceeding",
    "<": "below|under|of less than",
    ">=": "of at least|of no less than|greater than or equal to|larger than or equal to|not below",
    "<=": "of at most|of no more than|not exceeding|of up to|less than or equal to",
}
_HOW_MANY = {
    ">": "more than {}|over {}",
    ">=": "at least {}|{} or more",
    "=": "exactly {}|just {}",
    "<": "fewer than {}|less than {}",
}
_AS_NOUN = "^"  # the word before takes the place of the noun after


class Picked(NamedTuple):
    """Some rows, in words that follow the noun or stand before it, and in SQL."""

    after: str = ""
    test: str = ""
    before: str = ""

    @property
    def where(self) -> str:
        return f" WHERE {self.test}" if self.test else ""


Asked = tuple[str, str]


class Asker:
    def __init__(self, sheet: Sheet, random: Random) -> None:
        self._sheet, self._random = sheet, random
        self._from = "FROM " + " JOIN ".join(f"`{name}`" for name in (sheet.file, *sheet.joined))

    def questions(self, count: int) -> Iterator[Asked]:
        ways: list[Callable[[], Asked | None]] = [
            *[self._count, self._function, self._total, self._extreme, self._look_up] * 3,
            *[self._list, self._per_group, self._top_group, self._several, self._having] * 2,
            self._top,
            self._sorted,
            self._frequent,
            self._difference,
            self._either,
            self._distinct,
            self._repeated,
            self._repeated,
            self._extreme,
            self._blank,
        ]
        for question, sql in filter(None, (way() for way in self._random.choices(ways, k=count))):
            if self._sheet.joined:
                sql = sql.replace("COUNT(*)", f"COUNT(`{self._sheet.file}`.*)")
            for noun, ending in ((self._sheet.many, "s"), (self._sheet.one, "")):
                question = question.replace(_AS_NOUN + noun, ending)
            is_hasty = self._random.random() < 0.15
            is_order = question.split()[0] in ("List", "Show", "Give", "Sort", "Rank", "Count")
            yield question.lower() if is_hasty else question + ("." if is_order else "?"), sql

    def _count(self) -> Asked:
        picked = self._picked()
        ways = "How many {} are there{}|How many {} do we have{}|Count the {}{}|Number of {}{}"
        noun = f"{picked.before}{self._sheet.many}"
        return self._say(ways, noun, picked.after), f"SELECT COUNT(*) {self._from}{picked.where}"

    def _list(self) -> Asked:
        picked = self._picked(needed=True)
        ways = "Which {} are there{}|List the {}{}|Show me all {}{}|What {} do we have{}"
        ways += "|Who are the {}{}" * self._sheet.is_of_people
        said = self._say(ways, f"{picked.before}{self._sheet.many}", picked.after)
        return said, f"SELECT {self._sheet.name.sql} {self._from}{picked.where}"

    def _having(self) -> Asked:
        kind, picked = self._random.choice(self._sheet.kinds), self._picked(needed=True)
        ways = "Which {} have {}|List the {} with {}|Show me all {} that have {}"
        rows = self._say(
            "{0}{1}{3}|any {0}{1}{3}|at least one {0}{2}{3}|a {0}{2}{3}",
            *(picked.before, self._sheet.many, self._sheet.one, picked.after),
        )
        return self._say(ways, _plural(kind), rows), f"SELECT {kind.sql} {self._from}{picked.where}"

    def _function(self) -> Asked:
        picked, amount, function = (
            self._picked(),
            self._amount(),
            self._random.choice([*_FUNCTIONS]),
        )
        measure = f"{self._say(_FUNCTIONS[function])} {_said(amount)}"
        rows = f" {self._say('of|for|across')} {self._rows(picked)}"
        rows = picked.after if not picked.before and self._random.random() < 0.4 else rows
        said = self._say("What is the {}{}|What's the {}{}|Give me the {}{}", measure, rows)
        return said, f"SELECT {function}({amount.sql}) {self._from}{picked.where}"

    def _total(self) -> Asked | None:
        picked, amount = self._picked(), self._amount()
        if "total" not in amount.said:
            return None
        rows = (
            f" for {self._rows(picked)}"
            if picked.before or " that " in picked.after
            else picked.after
        )
        said = self._say(amount.said["total"], rows)
        return said, f"SELECT SUM({amount.sql}) {self._from}{picked.where}"

    def _extreme(self) -> Asked:
        sheet, picked = self._sheet, self._picked() if self._random.random() < 0.4 else Picked()
        key, descending, noun = self._ranked(picked.before + sheet.one)
        shown, noun = sheet.name, noun + picked.after
        said = self._say(
            "Who is the {}" if sheet.is_of_people else "Which is the {}|What is the {}", noun
        )
        if "who" in key.said and not picked.before and self._random.random() < 0.6:
            said = self._say(key.said["who"].split("/")[not descending]) + picked.after
        elif self._random.random() < 0.4:
            shown = self._random.choice([*sheet.kinds, *sheet.amounts, key])
            said = self._whose(shown, f"the {noun}")
        if shown is key:
            return (
                said,
                f"SELECT {'MAX' if descending else 'MIN'}({key.sql}) {self._from}{picked.where}",
            )
        return (
            said,
            f"SELECT {shown.sql} {self._from}{picked.where} {_order(key.sql, descending)} LIMIT 1",
        )

    def _top(self) -> Asked:
        (key, descending, noun), count = self._ranked(self._sheet.many), self._random.randint(2, 5)
        number = self._random.choice([str(count), _COUNTS[count]])
        said = self._say("What are the {} {}|List the {} {}|Show the {} {}", number, noun)
        if descending and key is not self._sheet.day and self._random.random() < 0.4:
            said = f"Top {number} {self._sheet.many} by {_said(key)}"
        order = _order(key.sql, descending)
        return said, f"SELECT {self._sheet.name.sql} {self._from} {order} LIMIT {count}"

    def _sorted(self) -> Asked:
        key, descending = self._amount(), self._random.random() < 0.5
        way = (
            ", highest first| from high to low| in descending order"
            if descending
            else "|, lowest first"
        )
        said = self._say("Sort the {} by {}|List the {} by {}", self._sheet.many, _said(key))
        order = _order(key.sql, descending)
        return said + self._say(way), f"SELECT {self._sheet.name.sql} {self._from} {order}"

    def _look_up(self) -> Asked:
        sheet, name = self._sheet, self._name()
        shown = self._random.choice([*sheet.kinds, *sheet.amounts, *filter(None, [sheet.day])])
        return self._whose(shown, name), f"SELECT {shown.sql} {self._from} WHERE {self._is(name)}"

    def _several(self) -> Asked:
        sheet, picked = self._sheet, self._picked(needed=True)
        others = [*sheet.kinds, *sheet.amounts]
        shown = self._random.sample(others, min(self._random.choice([1, 2, 2, 3]), len(others)))
        listed = ", ".join(map(_said, shown[:-1])) + " and " * (len(shown) > 1) + _said(shown[-1])
        if len(shown) > 1 and self._random.random() < 0.5:
            said = self._say(
                "What are the {0} of {1}|Give me {1}'s {0}", listed, name := self._name()
            )
            return said, f"SELECT {_columns(shown)} {self._from} WHERE {self._is(name)}"
        said = self._say("List {} with their {}|Show {} and their {}", self._rows(picked), listed)
        return said, f"SELECT {_columns([sheet.name, *shown])} {self._from}{picked.where}"

    def _per_group(self) -> Asked:
        kind, amount = self._random.choice(self._sheet.kinds), self._amount()
        each = f"{self._say('per|by|for each|in each|for every')} {_said(kind)}"
        function = self._random.choice([*_FUNCTIONS, "SUM", "COUNT", "COUNT"])
        if function == "COUNT":
            said = self._say(
                "How many {} are there {}|Count the {} {}|Number of {} {}", self._sheet.many, each
            )
        elif function == "SUM" and "total" in amount.said:
            said = self._say(amount.said["total"], f" {each}")
        else:
            measure = f"{self._say(_FUNCTIONS[function])} {_said(amount)}"
            said = self._say("What is the {} {}|Show the {} {}|Give {} {}", measure, each)
        measure = f"{function}({'*' if function == 'COUNT' else amount.sql})"
        return said, f"SELECT {kind.sql}, {measure} {self._from} GROUP BY {kind.sql}"

    def _top_group(self) -> Asked:
        kind, amount = self._random.choice(self._sheet.kinds), self._amount()
        function, descending = self._random.choice(["SUM", "AVG"]), self._random.random() < 0.7
        extreme = self._say("highest|largest|greatest" if descending else "lowest|smallest")
        measure = f"{self._say(_FUNCTIONS[function])} {_said(amount)}"
        said = f"Which {_said(kind)} has the {extreme} {measure}"
        if "who" in kind.said and "money" in amount.said and self._random.random() < 0.7:
            said, function, descending = self._say(kind.said["who"]), "SUM", True
        order = _order(f"{function}({amount.sql})", descending)
        return said, f"SELECT {kind.sql} {self._from} GROUP BY {kind.sql} {order} LIMIT 1"

    def _frequent(self) -> Asked:
        kind, descending = self._random.choice(self._sheet.kinds), self._random.random() < 0.7
        picked = self._picked() if self._random.random() < 0.3 else Picked()
        asked = "Who" if kind.said["values"] == "people" else f"Which {_said(kind)}"
        said = f"{asked} has the {'most' if descending else 'fewest'} {self._rows(picked)[4:]}"
        grouped = f"GROUP BY {kind.sql} {_order('COUNT(*)', descending)} LIMIT 1"
        return said, f"SELECT {kind.sql} {self._from}{picked.where} {grouped}"

    def _repeated(self) -> Asked:
        kind, count = self._random.choice(self._sheet.kinds), self._random.randint(2, 5)
        picked = self._picked() if self._random.random() < 0.6 else Picked()
        sign, number = self._random.choice([*_HOW_MANY]), self._say(f"{count}|{_COUNTS[count]}")
        rows = (
            f"{self._say(_HOW_MANY[sign], number)} {picked.before}{self._sheet.many}{picked.after}"
        )
        said = self._say("Which {} have {}|List the {} with {}", _plural(kind), rows)
        grouped = f"GROUP BY {kind.sql} HAVING COUNT(*) {sign} {count}"
        return said, f"SELECT {kind.sql} {self._from}{picked.where} {grouped}"

    def _blank(self) -> Asked:
        field, sheet = self._random.choice([*self._sheet.kinds, *self._sheet.amounts]), self._sheet
        lacks = self._say("have no {}|are missing a {}|have an empty {}|lack a {}", _said(field))
        asked, shown = self._random.choice([("Which", sheet.name.sql), ("How many", "COUNT(*)")])
        return (
            f"{asked} {sheet.many} {lacks}",
            f"SELECT {shown} {self._from} WHERE {field.sql} IS NULL",
        )

    def _difference(self) -> Asked:
        amount, (one, other) = self._amount(), self._random.sample(self._sheet.name.values, 2)
        ways = "What is the difference in {} between {} and {}|How far apart in {} are {} and {}"
        spread, test = (
            f"MAX({amount.sql}) - MIN({amount.sql})",
            f"{self._is(one)} OR {self._is(other)}",
        )
        return self._say(
            ways, _said(amount), one, other
        ), f"SELECT {spread} {self._from} WHERE {test}"

    def _either(self) -> Asked:
        amount, (one, other) = self._amount(), self._random.sample(self._sheet.name.values, 2)
        descending, asked = (
            self._random.random() < 0.5,
            "Who" if self._sheet.is_of_people else "Which",
        )
        more = self._say("higher|greater|bigger" if descending else "lower|smaller")
        said = f"{asked} has the {more} {_said(amount)}, {one} or {other}"
        ending = (
            f"WHERE {self._is(one)} OR {self._is(other)} {_order(amount.sql, descending)} LIMIT 1"
        )
        return said, f"SELECT {self._sheet.name.sql} {self._from} {ending}"

    def _distinct(self) -> Asked:
        kind = self._random.choice(self._sheet.kinds)
        plural = _plural(kind)
        if self._random.random() < 0.5:
            return self._say(
                "What {} are there|List the {}", plural
            ), f"SELECT {kind.sql} {self._from}"
        said = self._say("How many different {} are there|How many {} do we have", plural)
        return said, f"SELECT COUNT(DISTINCT {kind.sql}) {self._from}"

    def _picked(self, needed: bool = False) -> Picked:
        ways = [self._of_kind, self._of_kind, self._of_amount, self._of_day, self._of_words]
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
            return Picked("", test, self._random.choice([one, one.lower()]) + _AS_NOUN)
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
        sign, having = self._random.choice([*_SIGNS, ">", "<"]), f" with {_said(amount)}"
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

    def _of_day(self) -> Picked:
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
        verb = self._random.choice([f" {self._say(day.said['verb'])}", ""])
        ways = {"before": "<", "after": ">", "since": ">=", "until": "<=", "prior to": "<"}
        said, roll = one.strftime(spelling), self._random.random()
        if roll < 0.12 and said != other.strftime(spelling):
            ends = f"'{one.strftime(stated)}' AND '{other.strftime(stated)}'"
            between = self._say("between {} and {}|from {} to {}", said, other.strftime(spelling))
            return Picked(f"{verb} {between}", f"{day.sql} BETWEEN {ends}")
        word = self._random.choice([*ways]) if roll < 0.5 else "on" if "%d" in spelling else "in"
        return Picked(
            f"{verb} {word} {said}", f"{day.sql} {ways.get(word, '=')} '{one.strftime(stated)}'"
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

    def _ranked(self, noun: str) -> tuple[Field, bool, str]:
        key = self._random.choice([*self._sheet.amounts, *filter(None, [self._sheet.day])])
        descending = self._random.random() < 0.6
        own = key.said.get("most" if descending else "least")
        if own and (key is self._sheet.day or self._random.random() < 0.75):
            return key, descending, f"{self._say(own)} {noun}"
        return (
            key,
            descending,
            f"{noun} with the {'highest' if descending else 'lowest'} {_said(key)}",
        )

    def _whose(self, field: Field, name: str) -> str:
        if "whose" in field.said and self._random.random() < 0.65:
            return self._say(field.said["whose"], name)
        return self._say("What is the {0} of {1}|What's the {0} for {1}", _said(field), name)

    def _rows(self, picked: Picked) -> str:
        return f"{self._say('the|all')} {picked.before}{self._sheet.many}{picked.after}"

    def _amount(self) -> Field:
        return self._random.choice(self._sheet.amounts)

    def _name(self) -> str:
        return str(self._random.choice(self._sheet.name.values))

    def _is(self, name: str) -> str:
        return f"{self._sheet.name.sql} = '{name}'"

    def _say(self, ways: str, *values: object) -> str:
        return one_of(ways, self._random).format(*values)


def _said(field: Field) -> str:
    return field.label.partition(" (")[0].lower()


def _plural(field: Field) -> str:
    return _said(field).removesuffix("y") + ("ies" if field.label[-1] == "y" else "s")


def _columns(fields: list[Field]) -> str:
    return ", ".join(field.sql for field in fields)


def _order(key: str, descending: bool) -> str:
    return f"ORDER BY {key}{' DESC' * descending}"
