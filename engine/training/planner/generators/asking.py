"""Everyday questions about a generated spreadsheet, each with its SQL."""

from collections.abc import Callable, Iterator

from engine.training.planner.generators.picking import AS_NOUN, Picked, Picker, spoken
from engine.training.planner.generators.sheets import Field

_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}
_FUNCTIONS = {
    "SUM": "total|sum of|combined",
    "AVG": "average|mean|typical",
    "MAX": "highest|maximum|largest",
    "MIN": "lowest|minimum|smallest",
}
_HOW_MANY = {
    ">": "more than {}|over {}",
    ">=": "at least {}|{} or more",
    "=": "exactly {}|just {}",
    "<": "fewer than {}|less than {}",
}
Asked = tuple[str, str]


class Asker(Picker):
    def questions(self, count: int) -> Iterator[Asked]:
        ways: list[Callable[[], Asked | None]] = [
            *[self._count, self._function, self._total, self._extreme, self._look_up] * 3,
            *[self._list, self._per_group, self._top_group, self._several, self._having] * 2,
            *[self._did, self._counted] * 4,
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
            question = self._with_nouns(question)
            is_hasty = self._random.random() < 0.15
            is_order = question.split()[0] in ("List", "Show", "Give", "Sort", "Rank", "Count")
            yield question.lower() if is_hasty else question + ("." if is_order else "?"), sql

    def _count(self) -> Asked | None:
        picked = self._picked()
        if AS_NOUN in picked.before and any("counted" in own.said for own in self._sheet.amounts):
            return None  # that would be a sum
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
        measure = f"{self._say(_FUNCTIONS[function])} {spoken(amount)}"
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

    def _did(self) -> Asked | None:
        kinds = [kind for kind in self._sheet.kinds if "did" in kind.said]
        amounts = [amount for amount in self._sheet.amounts if "money" in amount.said]
        if not kinds or not amounts:
            return None
        return self._sum_for(kind := self._random.choice(kinds), kind.said["did"], amounts[0])

    def _counted(self) -> Asked | None:
        kinds = [kind for kind in self._sheet.kinds if kind.said["values"] in ("sorts", "goods")]
        amounts = [amount for amount in self._sheet.amounts if "counted" in amount.said]
        if not kinds or not amounts:
            return None
        return self._sum_for(kinds[0], amounts[0].said["counted"], amounts[0])

    def _sum_for(self, kind: Field, ways: str, amount: Field) -> Asked:
        value, is_dated = self._random.choice(kind.values), self._random.random() < 0.3
        when = self._of_day(verb=False) if is_dated and self._sheet.day else Picked()
        said = value.lower() if kind.said["values"] in ("sorts", "goods") else value
        tests = " AND ".join(filter(None, [f"{kind.sql} = '{value}'", when.test]))
        return self._say(
            ways, said
        ) + when.after, f"SELECT SUM({amount.sql}) {self._from} WHERE {tests}"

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
            said = f"Top {number} {self._sheet.many} by {spoken(key)}"
        order = _order(key.sql, descending)
        return said, f"SELECT {self._sheet.name.sql} {self._from} {order} LIMIT {count}"

    def _sorted(self) -> Asked:
        key, descending = self._amount(), self._random.random() < 0.5
        way = (
            ", highest first| from high to low| in descending order"
            if descending
            else "|, lowest first"
        )
        said = self._say("Sort the {} by {}|List the {} by {}", self._sheet.many, spoken(key))
        order = _order(key.sql, descending)
        return said + self._say(way), f"SELECT {self._sheet.name.sql} {self._from} {order}"

    def _look_up(self) -> Asked:
        sheet, name = self._sheet, self._name()
        shown = self._random.choice(sheet.attributes())
        return self._whose(shown, name), f"SELECT {shown.sql} {self._from} WHERE {self._is(name)}"

    def _several(self) -> Asked:
        sheet, picked = self._sheet, self._picked(needed=True)
        others = [*sheet.kinds, *sheet.amounts]
        shown = self._random.sample(others, min(self._random.choice([1, 2, 2, 3]), len(others)))
        listed = ", ".join(map(spoken, shown[:-1])) + " and " * (len(shown) > 1) + spoken(shown[-1])
        if len(shown) > 1 and self._random.random() < 0.5:
            said = self._say(
                "What are the {0} of {1}|Give me {1}'s {0}", listed, name := self._name()
            )
            return said, f"SELECT {_columns(shown)} {self._from} WHERE {self._is(name)}"
        said = self._say("List {} with their {}|Show {} and their {}", self._rows(picked), listed)
        return said, f"SELECT {_columns([sheet.name, *shown])} {self._from}{picked.where}"

    def _per_group(self) -> Asked:
        kind, amount = self._random.choice(self._sheet.kinds), self._amount()
        each = f"{self._say('per|by|for each|in each|for every')} {spoken(kind)}"
        function = self._random.choice([*_FUNCTIONS, "SUM", "COUNT", "COUNT"])
        if function == "COUNT":
            said = self._say(
                "How many {} are there {}|Count the {} {}|Number of {} {}", self._sheet.many, each
            )
        elif function == "SUM" and "total" in amount.said:
            said = self._say(amount.said["total"], f" {each}")
        else:
            measure = f"{self._say(_FUNCTIONS[function])} {spoken(amount)}"
            said = self._say("What is the {} {}|Show the {} {}|Give {} {}", measure, each)
        measure = f"{function}({'*' if function == 'COUNT' else amount.sql})"
        return said, f"SELECT {kind.sql}, {measure} {self._from} GROUP BY {kind.sql}"

    def _top_group(self) -> Asked:
        kind, amount = self._random.choice(self._sheet.kinds), self._amount()
        function, descending = self._random.choice(["SUM", "AVG"]), self._random.random() < 0.7
        extreme = self._say("highest|largest|greatest" if descending else "lowest|smallest")
        measure = f"{self._say(_FUNCTIONS[function])} {spoken(amount)}"
        said = f"Which {spoken(kind)} has the {extreme} {measure}"
        if "who" in kind.said and "money" in amount.said and self._random.random() < 0.7:
            said, function, descending = self._say(kind.said["who"]), "SUM", True
        order = _order(f"{function}({amount.sql})", descending)
        return said, f"SELECT {kind.sql} {self._from} GROUP BY {kind.sql} {order} LIMIT 1"

    def _frequent(self) -> Asked:
        kind, descending = self._random.choice(self._sheet.kinds), self._random.random() < 0.7
        picked = self._picked() if self._random.random() < 0.3 else Picked()
        asked = "Who" if kind.said["values"] == "people" else f"Which {spoken(kind)}"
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
        lacks = self._say("have no {}|are missing a {}|have an empty {}|lack a {}", spoken(field))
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
            ways, spoken(amount), one, other
        ), f"SELECT {spread} {self._from} WHERE {test}"

    def _either(self) -> Asked:
        amount, (one, other) = self._amount(), self._random.sample(self._sheet.name.values, 2)
        descending, asked = (
            self._random.random() < 0.5,
            "Who" if self._sheet.is_of_people else "Which",
        )
        more = self._say("higher|greater|bigger" if descending else "lower|smaller")
        said = f"{asked} has the {more} {spoken(amount)}, {one} or {other}"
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

    def _ranked(self, noun: str) -> tuple[Field, bool, str]:
        key = self._random.choice([*self._sheet.amounts, *filter(None, [self._sheet.day])])
        descending = self._random.random() < 0.6
        own = key.said.get("most" if descending else "least")
        if own and (key is self._sheet.day or self._random.random() < 0.75):
            return key, descending, f"{self._say(own)} {noun}"
        return (
            key,
            descending,
            f"{noun} with the {'highest' if descending else 'lowest'} {spoken(key)}",
        )

    def _whose(self, field: Field, name: str) -> str:
        if "whose" in field.said and self._random.random() < 0.65:
            return self._say(field.said["whose"], name)
        return self._say("What is the {0} of {1}|What's the {0} for {1}", spoken(field), name)

    def _rows(self, picked: Picked) -> str:
        return f"{self._say('the|all')} {picked.before}{self._sheet.many}{picked.after}"


def _plural(field: Field) -> str:
    return spoken(field).removesuffix("y") + ("ies" if field.label[-1] == "y" else "s")


def _columns(fields: list[Field]) -> str:
    return ", ".join(field.sql for field in fields)


def _order(key: str, descending: bool) -> str:
    return f"ORDER BY {key}{' DESC' * descending}"
