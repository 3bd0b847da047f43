"""Invented people, works, bodies and places, and short encyclopaedia entries about them."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from engine.training.reader.generators.names import date, word


class Relation(NamedTuple):
    """Alternatives are separated by bars. {s} is the subject, and {o} the object."""

    leads_to: str
    statements: str  # what follows "He", "She" or "It"
    phrases: str  # that describe the object
    questions: str = "Who is {phrase}?|Who was {phrase}?"

    def first_phrase(self, subject: str) -> str:
        return self.phrases.partition("|")[0].format(s=subject)


def _made(verb: str, maker: str, statement: str) -> Relation:
    phrases = f"the {maker} of {{s}}|{{s}}'s {maker}|the person by whom {{s}} was {verb}"
    return Relation("person", f"was {verb} by {{o}}|{statement}", phrases)


def _noun(name: str, leads_to: str, statements: str) -> Relation:
    return Relation(leads_to, statements, f"the {name} of {{s}}|{{s}}'s {name}")


_OF_PEOPLE = {
    "father": _noun(
        "father", "man", "is a child of {o}|was the {son} of {o}|had {o} as {his} father"
    ),
    "mother": _noun("mother", "woman", "was raised by {his} mother, {o}|was the {son} of {o}"),
    "spouse": _noun("spouse", "partner", "married {o}|was the {husband} of {o}|was married to {o}"),
    "child": _noun("child", "person", "was the {father} of {o}|had one child, {o}"),
    "brother": _noun("brother", "man", "had a brother, {o}|was the younger {brother} of {o}"),
    "sister": _noun("sister", "woman", "had a sister, {o}|was the elder {brother} of {o}"),
    "teacher": _noun("teacher", "person", "studied under {o}|was a pupil of {o}|was taught by {o}"),
    "birthplace": Relation(
        "town",
        "was born in {o}|was a native of {o}|was born and raised in {o}",
        "the birthplace of {s}|the town where {s} was born|{s}'s place of birth",
        "Where was {s} born?|What is {phrase}?",
    ),
    "deathplace": Relation(
        "town",
        "died in {o}|spent {his} last years in {o}, and died there",
        "the place where {s} died|{s}'s place of death",
        "Where did {s} die?|What is {phrase}?",
    ),
    "school": Relation(
        "school",
        "graduated from {o}|was educated at {o}|took a degree at {o}",
        "the school that {s} attended|{s}'s alma mater|the place where {s} studied",
        "Where did {s} study?|Where was {s} educated?",
    ),
    "employer": Relation(
        "company",
        "worked for {o}|spent twenty years at {o}|was hired by {o}",
        "the employer of {s}|the company that {s} worked for|{s}'s employer",
        "Who employed {s}?|Which company did {s} work for?",
    ),
    "prize": Relation(
        "prize", "won the {o}|was awarded the {o}", "", "What award did {s} receive?"
    ),
}
_OF_BODIES = {
    "founder": _made("founded", "founder", "was set up by {o}"),
    "head": Relation(
        "person",
        "is led by {o}|has {o} as its chief executive|is now run by {o}",
        "the head of {s}|the leader of {s}|the chief executive of {s}|the CEO of {s}",
    ),
    "seat": Relation(
        "town",
        "is based in {o}|has its headquarters in {o}|is located in {o}",
        "the town where {s} is based|the seat of {s}|the city that has {s}",
        "Where is {s} based?|In which town is {s}?",
    ),
    "owner": Relation(
        "company",
        "is owned by {o}|is a subsidiary of {o}|was bought by {o}",
        "the owner of {s}|the company that owns {s}",
        "Who owns {s}?|Which company is {s} part of?",
    ),
}
_PUBLISHER = Relation(
    "company",
    "was released by {o}|came out with {o}",
    "the company that released {s}|the publisher of {s}",
    "Which company released {s}?",
)
_NEIGHBOUR = ("borders {o}|lies next to {o}", "", "What does {s} border?|What is next to {s}?")
RELATIONS = {
    "person": _OF_PEOPLE,
    "company": _OF_BODIES,
    "school": {name: _OF_BODIES[name] for name in ("founder", "head", "seat")},
    "film": {
        "maker": _made("directed", "director", "is the work of the director {o}"),
        "writer": _made("written", "screenwriter", "has a script by {o}"),
        "star": Relation("person", "stars {o}|features {o}", "the star of {s}|the actor in {s}"),
        "publisher": _PUBLISHER,
    },
    "novel": {
        "maker": _made("written", "author", "is the third book by {o}"),
        "publisher": _PUBLISHER,
    },
    "album": {
        "maker": _made("recorded", "performer", "is the debut of {o}"),
        "publisher": _PUBLISHER,
    },
    "opera": {
        "maker": _made("composed", "composer", "has music by {o}"),
        "writer": _noun("librettist", "person", "has a libretto by {o}"),
    },
    "town": {
        "county": Relation(
            "county",
            "lies in {o}|belongs to {o}|is part of {o}",
            "the county that {s} is in|the county containing {s}",
            "In which county is {s}?|What county is {s} located in?",
        ),
        "mayor": _noun("mayor", "person", "is governed by Mayor {o}|has {o} as its mayor"),
        "river": Relation("river", "stands on the {o}", "", "Which river flows through {s}?"),
    },
    "county": {
        "capital": Relation(
            "town",
            "is administered from {o}|has its capital at {o}",
            "the capital of {s}",
            "What is {phrase}?",
        ),
        "neighbour": Relation("county", *_NEIGHBOUR),
    },
}
WORKS = ("film", "novel", "album", "opera")
NATIONS = (
    "American British French German Italian Indian Japanese Polish Swedish Canadian Mexican Irish "
    "Spanish Dutch Brazilian Turkish"
).split()
_JOBS = "painter writer engineer politician actor composer merchant judge filmmaker singer".split()
_MEN = "Adam Boris Carl Diego Emil Felix George Henry Ivan John Karim Louis Omar Peter Raj".split()
_WOMEN = "Alice Bea Clara Dora Emma Fatima Grace Helen Ines Julia Lucy Maria Nora Olga Sara".split()
_SHAPES = {
    "company": ["{}", "{} Group", "{} Records", "{} Ltd"],
    "school": ["{} College", "University of {}", "{} Academy"],
    "county": ["{} County"],
    "prize": ["{} Prize", "{} Medal"],
    "town": ["{}", "{}", "Port {}"],
    "river": ["{}"],
    **dict.fromkeys(WORKS, ("{}", "The Last {}", "Road to {}", "{} Nights", "The House of {}")),
}
_WORDS = {  # for a man, and for a woman
    "his": ("his", "her"),
    "son": ("son", "daughter"),
    "husband": ("husband", "wife"),
    "father": ("father", "mother"),
    "brother": ("brother", "sister"),
}


@dataclass
class Thing:
    kind: str
    name: str
    is_woman: bool
    nation: str
    years: tuple[int, int]  # of its beginning and, for a person, of the end
    dates: tuple[str, str]
    links: dict[str, "Thing"] = field(default_factory=dict)


def invent(kind: str, random: Random, *, is_woman: bool | None = None) -> Thing:
    is_woman = random.random() < 0.45 if is_woman is None else is_woman
    if kind == "person":
        name = f"{random.choice(_WOMEN if is_woman else _MEN)} {word(random)}"
    else:
        name = random.choice(_SHAPES[kind]).format(word(random))
    start = random.randint(1860, 1935) + (0 if kind == "person" else 70)
    years = start, start + random.randint(30, 85)
    spelling = random.random()  # the same for both dates
    first, last = (date(random, year, Random(spelling)) for year in years)
    dates = (first if kind == "person" else str(start)), last
    return Thing(kind, name, is_woman, random.choice(NATIONS), years, dates)


def follow(thing: Thing, name: str, random: Random) -> Thing:
    """What a relation leads to, which is invented on first use."""
    if name not in thing.links:
        kind = RELATIONS[thing.kind][name].leads_to
        sexes = {"man": False, "woman": True, "partner": not thing.is_woman}
        thing.links[name] = invent(
            "person" if kind in sexes else kind, random, is_woman=sexes.get(kind)
        )
    return thing.links[name]


def entry(thing: Thing, stated: list[str], random: Random) -> tuple[list[str], dict[str, int]]:
    """The sentences, and which of them states each relation."""
    sentences, places = [_opening(thing, random)], {}
    words = {key: forms[thing.is_woman] for key, forms in _WORDS.items()}
    left = random.sample(list(dict.fromkeys(stated)), len(set(stated)))
    if {"father", "mother"} <= set(left) and random.random() < 0.7:
        left = [name for name in left if name not in ("father", "mother")]
        father, mother = (follow(thing, name, random).name for name in ("father", "mother"))
        both = random.choice(["and", "and his wife", "and"])
        sentences.append(
            f"{_subject(thing, random)} was the {words['son']} of {father} {both} {mother}."
        )
        places = {"father": 1, "mother": 1}
    for name in left:
        statement = random.choice(RELATIONS[thing.kind][name].statements.split("|"))
        said = statement.format(o=follow(thing, name, random).name, **words)
        if random.random() < 0.3 and sentences[-1].count(" and ") == 0:
            sentences[-1] = f"{sentences[-1][:-1]}, and {said}."
        else:
            sentences.append(f"{_subject(thing, random)} {said}.")
        places[name] = len(sentences) - 1
    return sentences, places


def _subject(thing: Thing, random: Random) -> str:
    if thing.kind != "person":
        return random.choice(["It", f"The {thing.kind}", thing.name])
    return random.choice([["He", "She"][thing.is_woman]] * 2 + [thing.name.split()[-1]])


def _opening(thing: Thing, random: Random) -> str:
    name, kind, (first, last) = thing.name, thing.kind, thing.dates
    sort = f"{'an' if thing.nation[0] in 'AI' else 'a'} {thing.nation}"
    if kind == "person":
        life = random.choice([f"{first} \u2013 {last}"] * 3 + [f"born {first}, died {last}"])
        return f"{name} ({life}) was {sort} {random.choice(_JOBS)}."
    if kind in WORKS:
        forms = [
            f"is a {first} {thing.nation} {kind}",
            f"is {sort} {kind} that came out in {first}",
        ]
        return f"{name} {random.choice(forms)}."
    return f"{name} is {sort} {kind}{f', founded in {first}' * (kind not in ('town', 'county'))}."
