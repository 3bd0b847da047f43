"""Generates chains of one to four relations, where each page tempts with a wrong answer."""

from random import Random

from engine.training.reader.generators.names import record
from engine.training.reader.generators.world import RELATIONS, WORKS, Thing, entry, follow, invent

# One word for two relations.
KIN = {
    "paternal grandfather": ("father", "father"),
    "paternal grandmother": ("father", "mother"),
    "maternal grandfather": ("mother", "father"),
    "maternal grandmother": ("mother", "mother"),
    "father-in-law": ("spouse", "father"),
    "mother-in-law": ("spouse", "mother"),
    "grandchild": ("child", "child"),
    "uncle": ("father", "brother"),
    "aunt": ("mother", "sister"),
    "child-in-law": ("child", "spouse"),
    "sibling-in-law": ("spouse", "brother"),
}
_STARTS = ["person"] * 4 + ["company"] * 3 + [*WORKS, "film", "town"]


def chain(number: int) -> dict[str, object]:
    random = Random(f"chain {number}")
    if random.random() < 0.25:
        things, steps, question = _kinship(random)
    else:
        things, steps, question = _walk(random.choice([1, 2, 2, 2, 2, 3, 3, 4]), random)
    pages, support, rivals = {}, [], {}
    for thing, step in zip(things, steps, strict=False):
        pages[thing.name], places = entry(thing, _stated(thing, step, steps, random), random)
        support.append([thing.name, places[step]])
        rival = invent(thing.kind, random)
        rivals[rival.name], _ = entry(rival, _stated(rival, step, steps, random), random)
    name, answer = f"chain-{number}", things[-1].name
    if len(steps) <= 2 and random.random() < 0.4:
        return _as_one_text(name, question, answer, [*pages.values()], [*rivals.values()], random)
    hops = [{"answer": thing.name} for thing in things[1:]]
    return record(
        name,
        question,
        answer,
        pages | rivals,
        supporting_facts=support,
        question_decomposition=hops,
    )


def _kinship(random: Random) -> tuple[list[Thing], tuple[str, ...], str]:
    kin, steps = random.choice([*KIN.items(), *list(KIN.items())[:6]])
    things = [invent("person", random)]
    for step in steps:
        things.append(follow(things[-1], step, random))
    name = things[0].name
    asked = random.choice([f"the {kin} of {name}", f"{name}'s {kin}"])
    return things, steps, f"Who {random.choice(['is', 'was'])} {asked}?"


def _walk(length: int, random: Random) -> tuple[list[Thing], tuple[str, ...], str]:
    things, steps = [invent(random.choice(_STARTS), random)], tuple[str, ...]()
    described = things[0].name
    while True:
        is_last = len(steps) == length - 1
        known = RELATIONS[things[-1].kind]
        step = random.choice([name for name in known if is_last or known[name].phrases])
        things, steps = [*things, follow(things[-1], step, random)], (*steps, step)
        phrases = known[step].phrases.split("|")
        # "The town where she was born's mayor" is not English.
        fitting = [p for p in phrases if "{s}'s" not in p or len(described.split()) <= 3]
        phrase = random.choice(fitting).format(s=described)
        if is_last:
            question = random.choice(known[step].questions.split("|"))
            return things, steps, question.format(s=described, phrase=phrase)
        described = phrase


def _stated(thing: Thing, step: str, steps: tuple[str, ...], random: Random) -> list[str]:
    """The relation that is needed, often the chain's last one too, and maybe some other."""
    known = list(RELATIONS[thing.kind])
    tempting = [steps[-1]] if steps[-1] in known and random.random() < 0.6 else []
    parents = ["father", "mother"] if step in ("father", "mother") and random.random() < 0.6 else []
    return [step, *tempting, *parents, *random.sample(known, random.choice([0, 1, 1]))]


def _as_one_text(
    name: str,
    question: str,
    answer: str,
    pages: list[list[str]],
    rivals: list[list[str]],
    random: Random,
) -> dict[str, object]:
    """Without titles. Some texts say of something else what the question wants to know."""
    is_whole, swapped = random.random() < 0.55, random.randrange(len(pages))
    shown = [page for n, page in enumerate(pages) if is_whole or n != swapped]
    if not is_whole or random.random() < 0.6:
        shown.insert(random.randint(0, len(shown)), rivals[swapped])
    text = " ".join(sentence for page in shown for sentence in page)
    return {
        "_id": name,
        "question": question,
        "answer": answer if is_whole else None,
        "context": text,
    }
