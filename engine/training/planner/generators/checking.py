"""Questions for a yes or a no about a generated spreadsheet. Each one's SQL counts its matches."""

from collections.abc import Iterator

from engine.training.planner.generators.picking import AS_NOUN, Picker


class Checker(Picker):
    def questions(self, count: int) -> Iterator[tuple[str, str]]:
        ways = self._random.choices([self._of_any, self._of_one, self._of_one], k=count)
        for question, test in filter(None, (way() for way in ways)):
            rows = f"`{self._sheet.file}`.*"
            yield (
                f"{self._with_nouns(question)}?",
                f"SELECT COUNT({rows}) {self._from} WHERE {test}",
            )

    def _of_any(self) -> tuple[str, str]:
        after, test, before = self._picked(needed=True)
        ways = "Are there any {0}{1}{3}|Do we have any {0}{1}{3}|Is there any {0}{2}{3}"
        ways += "|Do we have a {0}{2}{3}|Were there {0}{1}{3}"
        return self._say(ways, before, self._sheet.many, self._sheet.one, after), test

    def _of_one(self) -> tuple[str, str] | None:
        way = self._random.choice([self._of_kind, self._of_kind, self._of_amount, self._of_day])
        (after, test, before), name = way(), self._name()
        said = (
            f" {before.removesuffix(AS_NOUN).strip()}"
            if before
            else after.removeprefix(" that are")
        )
        if said.split()[0] in ("that", "who", "whose", "except", ","):
            return None
        has = said.startswith(" with ") and way == self._of_amount
        question = (
            f"Does {name} have a{said[5:]}" if has else f"{self._say('Is|Is|Was')} {name}{said}"
        )
        return question, f"{self._is(name)} AND ({test})"
