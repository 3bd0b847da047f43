"""Generates questions about several things: whether all are so, or which of them is the most."""

from random import Random

from engine.training.reader.generators.names import record
from engine.training.reader.generators.world import NATIONS, WORKS, Thing, entry, follow, invent

# Whether the latest date wins, and the questions.
_OF_PEOPLE = {
    False: "Who was born first, {}?|Who is the oldest: {}?|Who was born earliest, {}?",
    True: "Who was born last, {}?|Who is the youngest: {}?",
}
_OF_OTHERS = {
    False: "Which came first, {}?|Which is the oldest: {}?",
    True: "Which is the newest, {}?|Which is the most recent: {}?",
}
_SHARED = {
    "person": {
        "nation": "Are {things} {all} {value}?|Were {things} {all} {value}?",
        "birthplace": "Were {things} {all} born in {value}?",
        "employer": "Did {things} {all} work for {value}?",
    },
    "company": {
        "nation": "Are {things} {all} {value} companies?",
        "seat": "Are {things} {all} based in {value}?",
        "owner": "Are {things} {all} owned by {value}?",
    },
}


def several(number: int) -> dict[str, object]:
    random = Random(f"several {number}")
    things, stated, question, answer = (_choice if number % 2 else _each)(random)
    entries = {thing.name: entry(thing, stated, random) for thing in things}
    pages = {name: sentences for name, (sentences, _) in entries.items()}
    support = [[name, max(places.values(), default=0)] for name, (_, places) in entries.items()]
    labels = {"type": "comparison", "supporting_facts": support}
    return record(f"several-{number}", question, answer, pages, **labels)


def _choice(random: Random) -> tuple[list[Thing], list[str], str, str]:
    kind, is_latest = random.choice(["person", "person", "company", *WORKS]), random.random() < 0.5
    invented = (invent(kind, random) for _ in range(20))
    things = list({thing.years[0]: thing for thing in invented}.values())[
        : random.choice([3, 3, 4])
    ]
    wording = random.choice((_OF_PEOPLE if kind == "person" else _OF_OTHERS)[is_latest].split("|"))
    winner = (max if is_latest else min)(things, key=lambda thing: thing.years[0])
    return things, [], wording.format(_listed(things, "or")), winner.name


def _each(random: Random) -> tuple[list[Thing], list[str], str, str]:
    """Things that are alike may still not be what the question says they are."""
    kind = random.choice(list(_SHARED))
    trait, wordings = random.choice(list(_SHARED[kind].items()))
    things = [invent(kind, random) for _ in range(random.choice([2, 2, 3]))]
    model, stranger = invent(kind, random), invent(kind, random)
    stranger.nation = random.choice([nation for nation in NATIONS if nation != model.nation])
    odd = random.choice([[], [], [], things, *([thing] for thing in random.sample(things, 2))])
    for thing in things:
        like = stranger if thing in odd else model
        if trait == "nation":
            thing.nation = like.nation
        else:
            thing.links[trait] = follow(like, trait, random)
    question = random.choice(wordings.split("|")).format(
        things=_listed(things, "and"),
        all="both" if len(things) == 2 else "all",
        value=model.nation if trait == "nation" else follow(model, trait, random).name,
    )
    return things, [trait] * (trait != "nation"), question, "no" if odd else "yes"


def _listed(things: list[Thing], joint: str) -> str:
    return f"{', '.join(thing.name for thing in things[:-1])} {joint} {things[-1].name}"
