"""Generates chains that lack their first page, so that a sure last step proves nothing."""

from random import Random

from engine.training.reader.generators.names import record
from engine.training.reader.generators.world import RELATIONS, WORKS, entry, follow, invent

_ASKED = ("birthplace", "deathplace", "school", "employer", "spouse", "father")


def cut_off(number: int) -> dict[str, object]:
    random = Random(f"cut off {number}")
    kind, asked = random.choice([*WORKS, "company"]), random.choice(_ASKED)
    start, first = invent(kind, random), "head" if kind == "company" else "maker"
    person = follow(start, first, random)
    described = RELATIONS[kind][first].first_phrase(start.name)
    relation = RELATIONS["person"][asked]
    phrase = relation.first_phrase(described)
    question = random.choice(relation.questions.split("|")).format(s=described, phrase=phrase)
    page = {person.name: entry(person, [asked], random)[0]}
    return record(f"cut-off-{number}", question, "", page, supporting_facts=[[person.name, 0]])
