"""Makes new questions about a Wikibase from its facts and from one-edge questions.

The public sets have few chains, counts and attributes of an extreme that the graph can answer.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from random import Random
from typing import Any

from engine.training.parser.generators.superlatives import attribute_of_extreme
from engine.training.parser.gold import answers_of
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Term, number_of, with_prefixes

Question = dict[str, Any]

_ONE_EDGE = re.compile(r"SELECT \?x WHERE \{ wd:(Q\d+) wdt:P\d+ \?x \}")
_MOST_ANSWERS = 30
# What the object of each property is to its subject.
_ROLES = {
    "P22": "father", "P25": "mother", "P26": "spouse|wife or husband", "P40": "child|children",
    "P3373": "sibling", "P57": "director", "P50": "author|writer", "P175": "performer|singer",
    "P36": "capital", "P19": "birthplace|home town", "P112": "founder", "P17": "country",
    "P6": "head of government|leader", "P35": "head of state", "P161": "actors|cast members",
    "P86": "composer", "P170": "creator", "P108": "employer", "P54": "team|club",
    "P123": "publisher", "P178": "developer", "P69": "school|alma mater", "P162": "producer",
    "P127": "owner", "P159": "headquarters city", "P58": "screenwriter", "P264": "record label",
    "P20": "place of death", "P495": "country of origin", "P286": "coach", "P184": "advisor",
}  # fmt: skip
# {0} is the subject in the first, and the object in the second.
_COUNTED = {
    "P40": "How many children does {0} have?|",
    "P26": "How many times was {0} married?|",
    "P166": "How many awards has {0} won?|How many people have received the {0}?",
    "P47": "How many neighbours does {0} have?|",
    "P37": "How many official languages has {0}?|In how many places is {0} official?",
    "P161": "How many actors are in {0}?|How many films has {0} appeared in?",
    "P57": "|How many movies did {0} direct?",
    "P50": "How many authors does {0} have?|How many books did {0} write?",
    "P69": "How many schools did {0} attend?|How many people studied at {0}?",
    "P463": "How many organisations is {0} in?|How many members does {0} have?",
    "P54": "For how many teams has {0} played?|How many players have played for {0}?",
    "P527": "How many parts does {0} have?|",
    "P19": "|How many people were born in {0}?",
    "P112": "How many founders does {0} have?|How many things did {0} found?",
    "P136": "How many genres does {0} have?|",
    "P175": "|How many records did {0} release?",
}
_MEASURES = (
    "P1082 P2046 P2044 P2048 P2043 P1128 P2047 P2139 P1083 P2067 P1113 P2130 P1081 P2250 P2196"
).split()
_TESTS = {
    "=": "equal to|exactly|the same as",
    "<": "less than|below|under|lower than|smaller than",
    ">": "more than|greater than|above|over|higher than",
}
_TESTING = (
    "Is the {0} of {1} {2} {3}?|Is it true that the {0} of {1} is {2} {3}?|"
    "Does {1} have a {0} {2} {3}?|Is {1}'s {0} {2} {3}?"
)
_STRANGERS = "Valdoria|Quentin Marsh|Oslund|Tamsin Okoro|Kessarine|Dravik Holt|Ulmenia|Yorvane"


def recombined(one_edge: list[Question], real: list[Question], facts: Facts) -> Iterator[Question]:
    maker = _Maker(facts, Random(0))
    kinds = (
        (map(maker.chain, one_edge), 420),
        (map(maker.count, one_edge[::-1]), 90),
        ((maker.answered(attribute_of_extreme(number)) for number in range(400)), 90),
        (map(maker.test, _MEASURES * 20), 150),
        (map(maker.about_a_stranger, real), 130),
    )
    for made, count in kinds:
        yield from (question for _, question in zip(range(count), filter(None, made), strict=False))


class _Maker:
    def __init__(self, facts: Facts, random: Random) -> None:
        self._facts, self._random = facts, random

    def chain(self, asked: Question) -> Question | None:
        """The thing that is asked about is described, and not named."""
        match = _ONE_EDGE.fullmatch(asked["sparql"])
        name = match and self._name(match[1], asked["question"])
        if not match or not name:
            return None
        roles = " ".join(f"wdt:{property}" for property in _ROLES)
        rows = self._rows(f"SELECT * {{ VALUES ?p {{ {roles} }} ?s ?p wd:{match[1]} }} LIMIT 20")
        if not rows:
            return None
        row = self._random.choice(rows)
        property, owner = _id(row["p"]), self._facts.names([row["s"]])[row["s"]][0]
        role = self._random.choice(_ROLES[property].split("|"))
        described = self._random.choice([f"the {role} of {owner}"] * 2 + [f"{owner}'s {role}"])
        first = f"wd:{_id(row['s'])} wdt:{property} ?y . ?y"
        question = re.sub(
            rf"(the )?{name.pattern}", lambda _: described, asked["question"], flags=re.I
        )
        return self.answered(
            {"question": question, "sparql": asked["sparql"].replace(f"wd:{match[1]}", first)}
        )

    def count(self, asked: Question) -> Question | None:
        property, is_object = self._random.choice([*_COUNTED]), self._random.random() < 0.5
        wording, thing = _COUNTED[property].split("|")[is_object], f"wd:{asked['entities'][0]}"
        edge = f"?x wdt:{property} {thing}" if is_object else f"{thing} wdt:{property} ?x"
        if (
            not wording
            or len(rows := self._rows(f"SELECT * {{ {edge} BIND({thing} AS ?s) }} LIMIT 2")) < 2
        ):
            return None
        question = wording.format(self._facts.names([rows[0]["s"]])[rows[0]["s"]][0])
        return self.answered(
            {"question": question, "sparql": f"SELECT (COUNT(?x) AS ?n) WHERE {{ {edge} }}"}
        )

    def test(self, property: str) -> Question | None:
        rows = self._rows(
            f"SELECT * {{ ?s wdt:{property} ?n BIND(wd:{property} AS ?p) }} LIMIT 300"
        )
        if not rows or not (number := number_of((row := self._random.choice(rows))["n"])):
            return None
        names, sign = self._facts.names([row["p"], row["s"]]), self._random.choice([*_TESTS])
        number *= Decimal(self._random.choice(["1", "1", "2"] if sign == "=" else ["0.5", "2"]))
        words = (
            names[row["p"]][0],
            names[row["s"]][0],
            self._random.choice(_TESTS[sign].split("|")),
        )
        pattern = f"wd:{_id(row['s'])} wdt:{property} ?n FILTER(?n {sign} {number:f})"
        question = self._random.choice(_TESTING.split("|")).format(*words, f"{number:f}")
        return self.answered({"question": question, "sparql": f"ASK {{ {pattern} }}"})

    def about_a_stranger(self, asked: Question) -> Question | None:
        """The graph has no such name, so nothing that it has is the answer."""
        is_open = asked.get("answers") and asked["shape"] not in ("ask", "count")
        things = re.findall(r"wd:(Q\d+)", asked["sparql"]) if is_open else []
        names = filter(None, (self._name(thing, asked["question"]) for thing in things))
        if not (name := next((own for own in names if own.pattern[2].isupper()), None)):
            return None
        stranger = self._random.choice(_STRANGERS.split("|"))
        return {"question": name.sub(stranger, asked["question"]), "answers": []}

    def answered(self, asked: Question) -> Question | None:
        values = answers_of(asked["sparql"], self._facts)
        return asked | {"answers": sorted(values)} if 0 < len(values) <= _MOST_ANSWERS else None

    def _name(self, thing: str, question: str) -> re.Pattern[str] | None:
        [row] = self._rows(f"SELECT ?s {{ BIND(wd:{thing} AS ?s) }}")
        label = self._facts.names([row["s"]])[row["s"]][0]
        name = re.compile(rf"\b{re.escape(label)}(?!\w)", re.IGNORECASE)
        return name if name.search(question) else None

    def _rows(self, query: str) -> list[dict[str, Term]]:
        return self._facts.backend.select(with_prefixes(query, self._facts.vocabulary.prefixes))


def _id(term: Term) -> str:
    return term.value.rpartition("/")[2]
