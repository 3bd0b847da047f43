"""Questions about invented organisations, with their answers and, for the planner, their SQL."""

# ruff: noqa: E501 (each row of the table below is one line)

from pathlib import Path
from typing import Any

from pyoxigraph import serialize

from engine.training.parser.generators.organisation_graphs import RELATIONS, WOMEN, Term, World

# A question, whose {0} and {1} are things; the routes from those, which must meet; and what is
# then done. A route is a kind of thing, and steps.
QUESTIONS = [
    ("Which {unit} is {0} in?|In what {unit} does {0} work?|What is the {unit} of {0}?", "person unit", ""),
    ("Who is the {head} of {0}?|Who is {0}'s {head}?|Which {head} does {0} report to?", "person head", ""),
    ("What is the phone number of {0}?|How can I call {0}?", "person phone", ""),
    ("What is the phone number of {0}'s {head}?", "person head phone", ""),
    ("Who works in {0}?|Which {person}s are in the {0} {unit}?|List the {person}s of {0}.", "unit ~unit", ""),
    ("Who is the {head} of the {0} {unit}?|Who leads the {0} {unit}?|Which {head} runs {0}?", "unit ~unit head", ""),
    ("How many {person}s does the {0} {unit} have?|How many people work in {0}?", "unit ~unit", "count"),
    ("Which {item}s does the {0} {unit} handle?|What is {0} in charge of?", "unit keeps", ""),
    ("Who knows about {0}?|Who are our {0} specialists?|Which {person}s are skilled in {0}?|Who has experience with {0}s?", "topic ~skill", ""),
    ("Which {unit}s have {0} specialists?|In which {unit}s do {person}s skilled in {0} work?", "topic ~skill unit", ""),
    ("Who in {1} knows about {0}?|Which {0} specialists work in the {1} {unit}?", "topic ~skill & unit ~unit", ""),
    ("Which {0} {item}s are there?|Show me every {0} that we have.", "topic ~topic", ""),
    ("How many {0} {item}s do we have?|How many {0}s are there?", "topic ~topic", "count"),
    ("Which {firm}s provide {0}s?|From which {firm}s can we get a {0}?", "topic ~topic firm", ""),
    ("Which {0} is the {most}?|What is the {most} {0} that we have?", "topic ~topic", "order"),
    ("Which {firm} provides the {most} {0}?|What {firm} does the {most} {0} come from?", "topic ~topic", "order firm"),
    ("What is the code of the {most} {0}?", "topic ~topic", "order code"),
    ("Which {item} is the {most}?|What is our {most} {item}?", "kind ~type", "order"),
    ("What is the {most} {0} from a {firm} in {1}?|Of the {0}s that {firm}s in {1} have, which is the {most}?", "topic ~topic & country ~country ~firm", "order"),
    ("Which is the {most} {0} that {people} {firm}s have?|Find the {most} {0} from a {people} {firm}.", "topic ~topic & countries ~country ~firm", "order"),
    ("Which {0}s come from {people} {firm}s?|List the {0}s with a {people} {firm}.", "topic ~topic & countries ~country ~firm", ""),
    ("Which {0}s have a {limit}?|Show me the {0}s with a {limit}.", "topic ~topic", "limit"),
    ("What is the {most} {0} with a {limit}?|Which {0} with a {limit} is the {most}?", "topic ~topic", "limit order"),
    ("Who provides {0}?|Which {firm} does {0} come from?", "item firm", ""),
    ("In which country is the {firm} of {0}?", "item firm country", ""),
    ("Which {unit} is in charge of {0}?|What {unit} handles the {0}?", "item ~keeps", ""),
    ("Which {item}s from {firm}s in {1} can replace {0}?|What is there like {0} from a {firm} in {1}?", "item like & country ~country ~firm", ""),
    ("Which {firm}s are there in {0}?|What {firm}s do we use in {0}?", "town ~town", ""),
    ("How many {firm}s are based in {0}?|How many {firm}s are there in {0}?", "country ~country", "count"),
    ("Which {item}s come from {firm}s in {0}?", "country ~country ~firm", ""),
    ("What {item}s do we get from {0}?|Which {item}s does {0} provide?", "firm ~firm", ""),
    ("Which {unit}s handle {item}s from {firm}s in {0}?", "country ~country ~firm ~keeps", ""),
    ("Who works in the {unit}s that handle {item}s from {firm}s in {0}?", "town ~town ~firm ~keeps ~unit", ""),
    ("In which countries are the {firm}s of the {item}s that {0}'s {unit} handles?", "person unit keeps firm country", ""),
    ("Which {item}s are in {0}?|What does the {kit} {0} consist of?", "kit line part", ""),
    ("Which {kit}s have a {0} in them?|List the {kit}s that use any {0}.", "topic ~topic ~part ~line", ""),
    ("Which {kit}s have something from a {people} {firm}?|List every {kit} with an entry from a {people} {firm}.", "countries ~country ~firm ~part ~line", ""),
    ("Is there a {kit} with something from {0}?|Does any {kit} use {item}s that come from {0}?", "country ~country ~firm ~part", "any"),
    ("Do we get any {0} from a {firm} in {1}?|Is there a {0} that comes from {1}?", "topic ~topic & country ~country ~firm", "any"),
    ("Is anyone in {1} skilled in {0}?|Does the {1} {unit} have any {0} specialist?", "topic ~skill & unit ~unit", "any"),
]  # fmt: skip
_PEOPLES = {"Norway": "Norwegian", "Chile": "Chilean", "Kenya": "Kenyan", "Japan": "Japanese", "Italy": "Italian", "Sweden": "Swedish", "Spain": "Spanish", "China": "Chinese"}  # fmt: skip
_LIMITS = {"<": "below|of less than|under", ">": "above|of more than|that exceeds"}


def organisation(seed: int, questions: int, folder: Path) -> list[dict[str, Any]]:
    """Writes its `graph` into the folder. `answers` are IRIs, and `labels` their names."""
    world, name = World(seed), f"organisation-{seed}.nt"
    serialize(world.triples(), folder / name)
    asked = (_Question(world).record() for _ in range(questions))
    return [record | {"graph": name} for record in asked if record["answers"]]


class _Question:
    """It is walked through the world, and written as SQL on the way. Joins are left unsaid."""

    def __init__(self, world: World) -> None:
        self._world, self._random = world, world.random
        self._names, self._words = list[str](), dict(world.words)
        self._tests, self._classes, self._shown, self._order = list[str](), list[str](), "", ""

    def record(self) -> dict[str, Any]:
        wordings, routes, ending = self._random.choice(QUESTIONS)
        found = set.intersection(*(self._route(*own.split()) for own in routes.split(" & ")))
        for action in ending.split():
            found = self._act(action, found)
        values, labels = [term.value for term in found], list(map(self._world.name_of, found))
        if ending in ("count", "any"):
            labels, verdict = [str(len(found))], ["yes" if found else "no"]
            values = verdict if ending == "any" else labels * bool(found)
            self._shown = f"COUNT({self._shown.partition('.')[0]}.*)"
        text = self._random.choice(wordings.split("|")).format(*self._names, **self._words)
        has_sql = "like" not in routes and "head phone" not in routes
        stated = {"question": text, "answers": sorted(values), "labels": sorted(labels)}
        return stated | ({"sql": self._sql()} if has_sql else {})

    def _route(self, kind: str, *steps: str) -> set[Term]:
        world, count = self._world, 1 + (kind == "countries" and self._random.random() < 0.4)
        starts = self._random.sample(
            world.things["country" if kind == "countries" else kind], count
        )
        names = list(map(world.name_of, starts))
        self._names.append(self._politely(names[0]) if kind == "person" else names[0])
        self._words["people"] = " or ".join(_PEOPLES.get(name, "") for name in names)
        if kind == "kind":
            self._shown = self._column("item", "name")
        else:
            tested = self._stepped(steps[0]) if "~" in steps[0] else self._column(kind, "name")
            self._tests.append(" OR ".join(f"{tested} = '{name}'" for name in names))
            *_, last = map(self._stepped, steps)
            ending = f"{last.partition('.')[0]}.`name`" if "~" in steps[-1] else last
            self._shown = self._shown or ending
        return world.walk(set(starts), steps)

    def _act(self, action: str, found: set[Term]) -> set[Term]:
        if action in RELATIONS:
            self._shown = self._stepped(action)
            return self._world.walk(found, [action])
        if action not in ("order", "limit"):
            return found
        (measure, *adjectives), least = self._random.choice(self._world.measures), self._toss()
        sizes = {item: self._world.size_of(item, measure) for item in found}
        is_wrapped = measure in self._world.wrapped
        key = self._stepped("amount") if is_wrapped else self._column("item", measure)
        if action == "order":
            self._order = f" ORDER BY {key}{' DESC' * (not least)} LIMIT 1"
            self._words["most"] = adjectives[least]
            best = (min if least else max)(sizes.values(), default=0)
            return {item for item in found if sizes[item] == best}
        sign, limit = "<" if least else ">", 100 * self._random.randint(20, 70)
        self._words["limit"] = f"{measure} {self._random.choice(_LIMITS[sign].split('|'))} {limit}"
        self._tests.append(f"{key} {sign} {limit}")
        return {item for item in found if sizes[item] != limit and (sizes[item] < limit) == least}

    def _politely(self, name: str) -> str:
        given, surname = name.split()
        title = self._random.choice(["Ms.", "Mrs", "Miss"] if given in WOMEN else ["Mr", "Mr."])
        return f"{title} {surname}" if self._toss() else name

    def _stepped(self, step: str) -> str:
        relation = step.lstrip("~")
        return self._column(RELATIONS[relation][0], self._world.wordings[relation])

    def _column(self, kind: str, label: str) -> str:
        self._classes.append(class_ := f"`{self._world.words[kind]}`")
        return f"{class_}.`{label}`"

    def _sql(self) -> str:
        tables = " JOIN ".join(dict.fromkeys(self._classes))
        tests = " AND ".join(f"({test})" for test in self._tests)
        return f"SELECT {self._shown} FROM {tables}{f' WHERE {tests}' * bool(tests)}{self._order}"

    def _toss(self) -> bool:
        return self._random.random() < 0.5
