"""Generates questions about one short sentence, which the reader takes for an unfinished text."""

from collections.abc import Callable, Iterator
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
_DEEDS = (
    "resigned retired phoned won objected complained arrived apologised volunteered graduated "
    "fainted withdrew emigrated returned lost spoke agreed refused signed overslept testified "
    "qualified enrolled cancelled replied voted cooked drove sang stayed expanded merged closed "
    "relocated appealed paused applied declined finished waited "
    "changed switched started stopped grew shrank failed passed opened joined travelled shifted "
    "migrated transferred upgraded helped asked answered paid called visited escaped vanished "
    "recovered succeeded settled relented intervened hesitated departed landed sailed flew came "
    "went fell rose led played danced worked trained studied lectured performed competed restarted "
    "rebranded downsized reopened folded collapsed split diversified exported advertised hired"
).split()
_CIRCUMSTANCES = {"on {}": "day", "in {}": "place", "after {}": "person", "near {}": "place"}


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


def curt_remarks() -> Iterator[dict[str, object]]:
    """Questions of two words, which in a folder would be too vague to answer."""
    for deed in _DEEDS:
        random = Random(deed)
        who = random.choice([person, word])(random)
        wording, kind = random.choice(list(_CIRCUMSTANCES.items()))
        sentence = f"{who} {deed} {wording.format(_VALUES[kind](random))}."
        yield {"_id": deed, "question": f"Who {deed}?", "answer": who, "context": sentence}
