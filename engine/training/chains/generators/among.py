"""Generates questions whose first hop fits several things, until a year tells them apart."""

from random import Random

from engine.training.reader.generators.names import record
from engine.training.reader.generators.world import RELATIONS, WORKS, entry, follow, invent

# How a town's page lists the works, and how a question describes one.
_TIES = {
    "It is the setting of {works}.": "set in {town}",
    "Many works were made there, including {works}.": "made in {town}",
    "{works} had their first showing there.": "that was first shown in {town}",
}


def among(number: int) -> dict[str, object]:
    random = Random(f"among {number}")
    kind, town = random.choice(WORKS), invent("town", random)
    works = list({w.years[0]: w for w in (invent(kind, random) for _ in range(4))}.values())
    (listing, tie), wanted = random.choice(list(_TIES.items())), random.choice(works)
    pages = {work.name: entry(work, ["maker"], random)[0] for work in works}
    names = f"{', '.join(work.name for work in works[:-1])} and {works[-1].name}"
    pages[town.name] = [*entry(town, [], random)[0], listing.format(works=names)]
    described = f"the {wanted.years[0]} {kind} {tie.format(town=town.name)}"
    phrase = RELATIONS[kind]["maker"].first_phrase(described)
    support = [[town.name, 1], [wanted.name, len(pages[wanted.name]) - 1]]
    answer = follow(wanted, "maker", random).name
    return record(f"among-{number}", f"Who is {phrase}?", answer, pages, supporting_facts=support)
