"""Generates questions about one short sentence, which the reader takes for an unfinished text."""

from collections.abc import Callable
from random import Random

from engine.training.reader.generators.names import date, person, word

_THINGS = (
    "bicycle kettle ladder sofa tent piano lamp printer trailer boat camera fence jacket heater "
    "mirror rug scooter shed suitcase telescope umbrella wardrobe watch canoe drill freezer "
    "guitar helmet mattress oven parcel radio router sledge stove table tractor trunk vase "
    "wallet whistle banner barrel bench blanket cabinet candle carpet crate curtain"
).split()
_VALUES: dict[str, Callable[[Random], str]] = {
    "colour": lambda random: random.choice(["red", "black", "white", "yellow", "brown", "grey"]),
    "date": lambda random: date(random, random.randint(1990, 2030)),
    "day": lambda random: random.choice(["Monday", "Wednesday", "Friday", "Sunday"]),
    "job": lambda random: random.choice(["nurse", "baker", "pilot", "teacher", "plumber"]),
    "number": lambda random: str(random.randint(2, 90)),
    "person": person,
    "place": word,
    "price": lambda random: f"${random.randint(5, 900)}",
}
# A sentence about {s} with the answer {o}, a question, and the kind of the answer.
_OF_THINGS = [
    ("The {s} is {o}.", "What colour is the {s}?", "colour"),
    ("The {s} costs {o}.", "How much is the {s}?", "price"),
    ("{o} has the {s}.", "Who has the {s}?", "person"),
    ("The {s} belongs to {o}.", "Whose is the {s}?", "person"),
    ("{o} fixed the {s}.", "Who fixed the {s}?", "person"),
    ("The {s} is in {o}.", "Where is the {s}?", "place"),
    ("The {s} arrives on {o}.", "When does the {s} arrive?", "day"),
    ("The {s} weighs {o} kg.", "How many kilos does the {s} weigh?", "number"),
]
_OF_PEOPLE = [
    ("{s} moved to {o}.", "Where did {s} move?", "place"),
    ("{s} works at {o}.", "Who employs {s}?", "place"),
    ("{s} is a {o}.", "What is {s}'s job?", "job"),
    ("{s} is {o}.", "What age is {s}?", "number"),
    ("{s} married {o}.", "Who is {s} married to?", "person"),
    ("{s} quit in {o}.", "When did {s} quit?", "date"),
    ("{o} called {s}.", "Who called {s}?", "person"),
    ("{s} is off on {o}.", "Which day is {s} off?", "day"),
    ("{o} paid {s}.", "Who paid {s}?", "person"),
]


def remark(number: int) -> dict[str, object]:
    """No two are about the same thing, so each has one answer even among all the others."""
    random, is_thing = Random(f"remark {number}"), number < len(_THINGS)
    sentence, question, kind = random.choice(_OF_THINGS if is_thing else _OF_PEOPLE)
    subject = _THINGS[number] if is_thing else random.choice([person, word])(random)
    answer = _VALUES[kind](random)
    return {
        "_id": f"remark-{number}",
        "question": question.format(s=subject),
        "answer": answer,
        "context": sentence.format(s=subject, o=answer),
    }
