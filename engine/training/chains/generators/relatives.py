"""Generates questions about people who are a relation or two away from what is named."""

from random import Random

from engine.training.reader.generators.chains import KIN
from engine.training.reader.generators.names import record
from engine.training.reader.generators.world import RELATIONS, WORKS, Thing, entry, follow, invent

_COMMON_KIN = list(KIN.items())[:8]
_ASKING = ("Who is {name}'s {kin}?", "Who is the {kin} of {name}?", "Who was the {kin} of {name}?")
# Whether the later birth wins, and the questions.
_OLDER = {
    False: "Who was born first, {} or {}?|Who is older, {} or {}?",
    True: "Who was born later, {} or {}?|Who is younger: {} or {}?",
}
Page = tuple[Thing, list[str], str | None]  # its subject, what it states, and which is needed


def relative(number: int) -> dict[str, object]:
    random = Random(f"relative {number}")
    pages, question, answer = (_kin if number % 3 else _older)(random)
    texts, support = {}, []
    for thing, stated, needed in pages:
        texts[thing.name], places = entry(thing, stated, random)
        support.append([thing.name, places[needed] if needed else 0])
    return record(f"relative-{number}", question, answer, texts, supporting_facts=support)


def _kin(random: Random) -> tuple[list[Page], str, str]:
    """The relation that the word ends in is stated of both people, so the nearer one tempts."""
    (kin, (first, second)), start = random.choice(_COMMON_KIN), invent("person", random)
    between = follow(start, first, random)
    pages: list[Page] = [(start, [first, second], first), (between, [second, "school"], second)]
    question = random.choice(_ASKING).format(name=start.name, kin=kin)
    return pages, question, follow(between, second, random).name


def _older(random: Random) -> tuple[list[Page], str, str]:
    kind, is_later = random.choice([*WORKS, "company"]), random.random() < 0.5
    relation = "founder" if kind == "company" else "maker"
    works = [invent(kind, random) for _ in range(2)]
    makers = [follow(work, relation, random) for work in works]
    if makers[0].years[0] == makers[1].years[0]:
        return _older(random)
    phrases = [RELATIONS[kind][relation].first_phrase(work.name) for work in works]
    wording = random.choice(_OLDER[is_later].split("|"))
    pages: list[Page] = [(work, [relation], relation) for work in works]
    pages += [(maker, [], None) for maker in makers]
    winner = (max if is_later else min)(makers, key=lambda maker: maker.years[0])
    return pages, wording.format(*phrases), winner.name
