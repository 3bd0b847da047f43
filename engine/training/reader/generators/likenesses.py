"""Generates questions about the dates, lives and origins of two things, also through bridges."""

from dataclasses import replace
from random import Random

from engine.training.reader.generators.names import date, on_or_in, record
from engine.training.reader.generators.world import RELATIONS, WORKS, Thing, entry, follow, invent

# What is compared, whether the larger value wins, and questions about {a} and {b}.
Traits = list[tuple[str, bool | None, str]]
_PEOPLE: Traits = [
    ("start", False, "Was {a} born before {b}?|Is {a} older than {b}?|Who is older, {a} or {b}?"),
    ("start", False, "Was {a} older than {b}?|Who was born earlier, {a} or {b}?"),
    ("start", True, "Was {a} born after {b}?|Is {a} younger than {b}?|Who is younger, {a} or {b}?"),
    ("end", False, "Did {a} die before {b}?|Who died first, {a} or {b}?"),
    ("end", False, "Did {a} die earlier than {b}?|Which of {a} and {b} passed away first?"),
    ("end", True, "Did {a} die after {b}?|Who died later, {a} or {b}?|Who died last: {a} or {b}?"),
    ("life", True, "Did {a} live longer than {b}?|Who lived longer, {a} or {b}?"),
    ("life", False, "Who died younger, {a} or {b}?|Who had the shorter life, {a} or {b}?"),
    ("nation", None, "Are {a} and {b} from the same country?|Were {a} and {b} of the same nation?"),
    ("birthplace", None, "Were {a} and {b} born in the same place?"),
    ("school", None, "Did {a} and {b} go to the same school?"),
    ("employer", None, "Did {a} and {b} work for the same company?"),
]
_WORKS: Traits = [
    (
        "start",
        False,
        "Did {a} come out before {b}?|Was {a} released before {b}?|Is {a} older than {b}?",
    ),
    ("start", True, "Did {a} come out after {b}?|Was {a} made after {b}?|Is {a} newer than {b}?"),
    (
        "start",
        None,
        "Were {a} and {b} released in the same year?|Are {a} and {b} of the same year?",
    ),
    ("start", None, "Did {a} come out in the same year as {b}?"),
    ("nation", None, "Are {a} and {b} from the same country?"),
    ("maker", None, "Were {a} and {b} made by the same person?|Have {a} and {b} the same {maker}?"),
]
_COMPANIES: Traits = [
    ("start", False, "Was {a} founded before {b}?|Is {a} older than {b}?"),
    ("start", True, "Was {a} founded after {b}?|Is {a} younger than {b}?"),
    ("start", None, "Were {a} and {b} founded in the same year?"),
    ("seat", None, "Are {a} and {b} based in the same town?|Is {a} in the same city as {b}?"),
    ("owner", None, "Do {a} and {b} have the same owner?"),
]
_MAKERS: Traits = [
    ("start", True, "Which {kind} has the younger {maker}, {a} or {b}?"),
    ("start", False, "Which {kind} has the older {maker}, {a} or {b}?"),
    ("start", False, "Whose {maker} was born first, that of {a} or that of {b}?"),
    ("start", False, "Is the {maker} of {a} older than the {maker} of {b}?"),
    ("end", False, "Which {kind}'s {maker} died first, {a} or {b}?"),
    ("end", True, "Which {kind} has the {maker} who died later, {a} or {b}?"),
    ("nation", None, "Are the {maker}s of {a} and {b} from the same country?"),
]
_EVENTS: Traits = [
    ("start", False, "Did {a} happen before {b}?|Was {a} before {b}?|Did {a} precede {b}?"),
    ("start", False, "Did {a} occur before {b}?|Which came first, {a} or {b}?"),
    ("start", True, "Did {a} take place after {b}?|Was {a} after {b}?|Was {a} later than {b}?"),
]
_OCCASIONS = (
    "inspection strike flood election wedding trial launch auction fire census festival siege "
    "takeover outage hearing retreat relocation parade"
).split()
_MAKER = {"film": "director", "novel": "author", "album": "performer", "opera": "composer"}


def likeness(number: int) -> dict[str, object]:
    random = Random(f"likeness {number}")
    work = random.choice(WORKS)
    kinds = [("person", _PEOPLE), (work, _WORKS), ("company", _COMPANIES), (work, _MAKERS)]
    [(kind, table)] = random.choices([*kinds, ("event", _EVENTS)], [8, 4, 2, 3, 3])
    trait, larger_wins, wordings = random.choice(table)
    named = _events(random) if kind == "event" else [invent(kind, random) for _ in range(2)]
    bridged = [follow(thing, "maker", random) for thing in named] if table is _MAKERS else []
    one, other = compared = bridged or named
    if larger_wins is None and random.random() < 0.5:
        _make_alike(one, other, trait, random)
    (first, first_text), (second, second_text) = (_value(x, trait, random) for x in compared)
    if larger_wins is None:
        holds = first == second
    elif abs(gap := int(first) - int(second)) >= 2:
        holds = (gap > 0) == larger_wins
    else:  # too near to call by the year
        return likeness(number + 1_000_000)
    a, b = (thing.name for thing in named)
    wording = random.choice(wordings.split("|"))
    is_choice = wording.startswith("Wh")
    answer = (a if holds else b) if is_choice else "yes" if holds else "no"

    pages, support = {}, []
    for thing in [*named, *bridged]:
        pages[thing.name], place = _page(thing, trait if thing in compared else "maker", random)
        support.append([thing.name, place])
    values = [*(maker.name for maker in bridged), first_text, second_text]
    labels = {
        "supporting_facts": support,
        "evidences": [["", "", value] for value in _ends(values)],
    }
    question = wording.format(a=a, b=b, kind=kind, maker=_MAKER.get(kind))
    return record(f"likeness-{number}", question, answer, pages, type="comparison", **labels)


def _events(random: Random) -> list[Thing]:
    names = (f"the {name}" for name in random.sample(_OCCASIONS, 2))
    events = (replace(invent("company", random), kind="event", name=name) for name in names)
    return [replace(event, dates=(date(random, event.years[0]), "")) for event in events]


def _make_alike(one: Thing, other: Thing, trait: str, random: Random) -> None:
    if trait == "start":
        other.years, other.dates = one.years, one.dates
    elif trait == "nation":
        other.nation = one.nation
    else:
        other.links[trait] = follow(one, trait, random)


def _value(thing: Thing, trait: str, random: Random) -> tuple[int | str, str]:
    """What to compare by, and how the text has it."""
    if trait in ("start", "end"):
        return thing.years[trait == "end"], thing.dates[trait == "end"]
    if trait == "life":
        return thing.years[1] - thing.years[0], "|".join(thing.dates)
    name = thing.nation if trait == "nation" else follow(thing, trait, random).name
    return name, name


def _ends(values: list[str]) -> list[str]:
    """A life is listed as its two dates."""
    return [end for value in values for end in value.split("|")]


def _page(thing: Thing, trait: str, random: Random) -> tuple[list[str], int]:
    if thing.kind == "event":
        verb = random.choice(["took place", "was", "happened", "began"])
        return [f"{thing.name.capitalize()} {verb} {on_or_in(thing.dates[0])}."], 0
    known = list(RELATIONS[thing.kind])
    stated = [trait] * (trait in known) + random.sample(known, random.choice([0, 1, 1]))
    sentences, places = entry(thing, stated, random)
    return sentences, places.get(trait, 0)
