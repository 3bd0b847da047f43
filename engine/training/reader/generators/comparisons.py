"""Generates comparisons of sizes, prices and dates; the public sets compare little but births."""

from random import Random
from typing import NamedTuple

from engine.training.reader.generators.names import date, on_or_in, person, record, word


class Trait(NamedTuple):
    statements: str  # alternatives are separated by bars, here and below
    more: str  # predicates that the larger value satisfies
    less: str
    low: int
    high: int
    units: tuple[tuple[str, float], ...] = (("{}", 1),)  # none for a date


_METRES = (("{} m", 1), ("{} metres", 1), ("{} feet", 0.3048), ("{} ft", 0.3048))
_KILOMETRES = (("{} km", 1), ("{} kilometers", 1), ("{} miles", 1.609))
_KILOS = (("{} kg", 1), ("{} pounds", 0.4536), ("{} kilograms", 1))
_MONEY = (("${}", 1), ("{} dollars", 1))
_MINUTES = (("{} minutes", 1), ("{} hours", 60))
_AREA = (("{} square kilometres", 1), ("{} sq mi", 2.59), ("{} km2", 1))


def _count(
    statements: str, things: str, low: int, high: int, more: str = "", less: str = ""
) -> Trait:
    larger = f"has more {things}|has the most {things}|has the larger number of {things}{more}"
    return Trait(statements, larger, f"has fewer {things}|has the fewest {things}{less}", low, high)


def _event(statements: str, did: str, later: str = "", earlier: str = "") -> Trait:
    more = f"{did} later|{did} more recently|{did} last|{did} most recently{later}"
    return Trait(
        statements, more, f"{did} first|{did} earlier|{did} sooner{earlier}", 1850, 2030, ()
    )


_HEIGHT = Trait(
    "is {} tall|rises to {}|has a height of {}",
    "is taller|is higher|is the tallest",
    "is shorter|is lower",
    40,
    900,
    _METRES,
)
_LENGTH = Trait(
    "is {} long|runs for {}|has a length of {}",
    "is longer|runs farther|is the longest",
    "is shorter|is the shortest",
    8,
    900,
    _KILOMETRES,
)
_DEPTH = Trait("is {} deep|reaches a depth of {}", "is deeper", "is shallower", 8, 400, _METRES)
_SIZE = Trait(
    "covers {}|has an area of {}",
    "is larger|is bigger|covers more area",
    "is smaller|covers less area",
    9,
    5000,
    _AREA,
)
_WEIGHT = Trait(
    "weighs {}|has a mass of {}", "is heavier|weighs more", "is lighter|weighs less", 3, 900, _KILOS
)
_PRICE = Trait(
    "costs {}|is priced at {}|sells for {}",
    "is more expensive|costs more|is dearer",
    "is cheaper|costs less|is less expensive|has the lower price",
    9,
    9000,
    _MONEY,
)
_BUDGET = Trait(
    "has a budget of {}|was given {}",
    "has the larger budget|has the higher budget",
    "has the smaller budget|has the lower budget",
    9000,
    900000,
    _MONEY,
)
_DURATION = Trait(
    "lasts {}|takes {}",
    "lasts longer|takes longer|takes more time",
    "is shorter|is quicker|takes less time",
    60,
    900,
    _MINUTES,
)
_SPEED = Trait(
    "has a top speed of {}|reaches {}",
    "is faster|has the higher top speed",
    "is slower",
    20,
    400,
    (("{} km/h", 1), ("{} mph", 1.609)),
)
_AGE = Trait("is {} years old|is aged {}", "is older|is the elder", "is younger", 18, 90)
_NEW, _OLD = "|is newer|is younger|is more recent", "|is older|is the oldest|has existed longer"
_FOUNDED = _event("was founded {}|was established {}|was set up {}", "was founded", _NEW, _OLD)
_OPENED = _event("opened {}|was completed {}|was built {}", "opened", _NEW, _OLD)
_RELEASED = _event("was released {}|was launched {}|came out {}", "came out", _NEW, _OLD)
_PEOPLE = _count(
    "has a population of {}|is home to {} people",
    "inhabitants",
    900,
    900000,
    "|is more populous|has the larger population",
    "|has the smaller population",
)
_SUBJECTS = {
    "tower": [_HEIGHT, _OPENED, _count("has {} floors|has {} storeys", "floors", 5, 120)],
    "river": [_LENGTH, _DEPTH, _count("is crossed by {} bridges", "bridges", 2, 40)],
    "lake": [_SIZE, _DEPTH, _count("contains {} islands", "islands", 2, 60)],
    "town": [_PEOPLE, _SIZE, _FOUNDED],
    "company": [
        _count("employs {} people|has a staff of {}", "employees", 9, 9000),
        _FOUNDED,
        _count("runs {} stores|operates {} shops", "stores", 2, 500),
    ],
    "machine": [_PRICE, _WEIGHT, _SPEED, _RELEASED],
    "course": [_PRICE, _DURATION, _event("starts {}|begins {}", "starts")],
    "project": [
        _BUDGET,
        _event("started {}|began {}", "started"),
        _event("ended {}|was finished {}", "ended"),
    ],
    "contract": [_PRICE, _event("was signed {}", "was signed"), _event("expires {}", "expires")],
    "band": [
        _count("has {} members|consists of {} musicians", "members", 2, 12),
        _FOUNDED,
        _count("has released {} albums|recorded {} studio albums", "albums", 2, 30),
    ],
    "genus": [
        _count("contains about {} species|comprises {} species", "species", 2, 900),
        _event("was first described {}", "was described"),
    ],
    "school": [_count("enrols {} students|teaches {} pupils", "students", 90, 40000), _FOUNDED],
    "person": [
        _AGE,
        _event("joined the firm {}|was hired {}", "joined the firm"),
        _count("has won {} awards|received {} prizes", "awards", 2, 30),
    ],
}
_FRAMES = [
    "Which {noun} {predicate}, {a} or {b}?",
    "Which {predicate}: {a} or {b}?",
    "Of {a} and {b}, which {predicate}?",
    "Between {a} and {b}, which one {predicate}?",
    "{a} or {b}: which {noun} {predicate}?",
]


def comparison(number: int) -> dict[str, object]:
    random = Random(f"comparison {number}")
    noun, traits = random.choice(list(_SUBJECTS.items()))
    asked, larger = random.choice(traits), random.random() < 0.55
    predicate = random.choice((asked.more if larger else asked.less).split("|"))
    suffix = random.choice(["", f" {noun.title()}"])
    a, b = (person(random) if noun == "person" else word(random) + suffix for _ in range(2))
    amounts = _far_apart(asked, random)
    pages, facts, triples = {}, [], []
    for name, amount in zip((a, b), amounts, strict=True):
        pages[name] = [f"{name} is a {noun.replace('person', 'designer')} from {word(random)}."]
        for trait in random.sample(traits, len(traits)):
            value = amount if trait is asked else random.randint(trait.low, trait.high)
            said, spelled = _statement(trait, value, random)
            if trait is asked:
                facts.append([name, len(pages[name])])
                triples.append([name, "value", spelled])
            pages[name].append(f"{name.split()[-1] if noun == 'person' else 'It'} {said}.")
    first_wins = (amounts[0] > amounts[1]) == larger
    question = random.choice(_FRAMES).format(noun=noun, predicate=predicate, a=a, b=b)
    answer = a if first_wins else b
    if noun == "person":
        question = question.replace("hich person", "ho").replace("hich one", "ho")
    if random.random() < 0.45 and (closed := _yes_or_no(predicate, a, b)):
        question, answer = closed, "yes" if first_wins else "no"
    labels = {"supporting_facts": facts, "evidences": triples, "type": "comparison"}
    return record(f"comparison-{number}", question, answer, pages, **labels)


def _far_apart(trait: Trait, random: Random) -> list[int]:
    """Two values whose order survives rounding into other units."""
    while True:
        pair = random.sample(range(trait.low, trait.high + 1), 2)
        if abs(pair[0] - pair[1]) > max((size for _, size in trait.units), default=0):
            return pair


def _statement(trait: Trait, amount: int, random: Random) -> tuple[str, str]:
    template = random.choice(trait.statements.split("|"))
    if not trait.units:
        spelled = date(random, amount)
        return template.format(on_or_in(spelled)), spelled
    unit, size = random.choice(trait.units)
    spelled = unit.format(f"{round(amount / size):,}")
    return template.format(spelled), spelled


def _yes_or_no(predicate: str, a: str, b: str) -> str | None:
    verb, _, rest = predicate.partition(" ")
    if any(mark in f" {rest}" for mark in (" the ", " first", " last", " most", " existed")):
        return None
    if verb in ("is", "was"):
        return f"{verb.title()} {a} {rest} than {b}?"
    stem = {"has": "have", "came": "come", "expires": "expire"}.get(verb)
    stem = stem or verb.removesuffix("ed").removesuffix("s")
    return f"{'Does' if verb.endswith('s') else 'Did'} {a} {stem} {rest} than {b}?"
