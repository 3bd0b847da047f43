"""Joins real paragraphs into chains, by giving a name in one to something in the next.

The last paragraph is then seldom about the bridge, and only mentions it, as in most documents.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from engine.evaluation.question_files import paragraph_passage
from engine.training.reader.generators.cues import PERSON, WORK, Page, Stated, stated
from kb.text.names import proper_names
from kb.text.sentences import split_sentences

Record = dict[str, Any]
_LONGER, _INVERSE, _WITH_ORIGINAL = 0.3, 0.3, 0.5
_LONGEST_QUESTION, _LONGEST_ANSWER = 14, 6  # words
# The name must not qualify a noun, as in "the {} mayor", where a description would not be English.
_WHOLE_PHRASE = re.compile(
    r"[^{]* (?:(?:did|does|was|is|has) {} [a-z][^{]*|{} ?\?"
    r"|{} (?:of|in|to|by|for|from|with|at|on|\w+ed)\b[^{]*)"
)


class Ending(NamedTuple):
    """A one-hop question about a name, whose place in it is `{}`."""

    page: Page
    kind: str
    name: str
    question: str
    answer: str


def compositions(records: list[Record], paragraphs: list[Record], count: int) -> Iterator[Record]:
    """Takes questions in HotpotQA's shape, for their pages, and paragraphs in SQuAD's."""
    random = Random(count)
    around = {
        Page(title, tuple(text)): record["context"]
        for record in records
        for title, text in record["context"]
    }
    relations = [relation for page in around for relation in stated(page)]
    asked, inverse = list(_asked(paragraphs, relations)), list(_inverses(relations, random))
    while count:
        ending = random.choice(inverse if random.random() < _INVERSE else asked)
        steps = [_draw(relations, ending.kind, random)]
        while len(steps) < 3 and random.random() < _LONGER and steps[0].cue.subject != WORK:
            steps.insert(0, _draw(relations, steps[0].cue.subject, random))
        others = [Page(title, tuple(text)) for title, text in around[steps[0].page][:6]]
        others += [ending.page] * (random.random() < _WITH_ORIGINAL)
        if record := _joined(steps, ending, others, random):
            count -= 1
            yield record


def _asked(paragraphs: list[Record], relations: list[Stated]) -> Iterator[Ending]:
    """The questions that name something whose kind the relations show."""
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for relation in relations:
        kinds[relation.name][relation.cue.kind] += 1
        kinds[relation.subject][relation.cue.subject] += 1
    given = {relation.name.split()[0] for relation in relations if relation.cue.kind == PERSON}
    given -= {name.split()[0] for name, seen in kinds.items() if PERSON not in seen}
    for paragraph in paragraphs:
        title, text = (paragraph["title"] or "").replace("_", " "), paragraph["context"]
        page = Page(title, tuple(split_sentences(text)))
        for qa in paragraph["qas"]:
            question, answer = qa["question"].strip(), qa["answers"][0]["text"]
            if len(question.split()) > _LONGEST_QUESTION or len(answer.split()) > _LONGEST_ANSWER:
                continue
            for span in proper_names(question):
                name = span.of(question)
                is_person = len(name.split()) == 2 and name.split()[0] in given
                usual = max(kinds[name], key=kinds[name].__getitem__, default="")
                kind = PERSON if is_person else usual
                blank = re.sub(rf"(?:\bthe )?{re.escape(name)}(?=[ ?])", "{}", question)
                if kind not in ("", WORK) and name in text and _WHOLE_PHRASE.fullmatch(blank):
                    yield Ending(page, kind, name, blank, answer)


def _inverses(relations: list[Stated], random: Random) -> Iterator[Ending]:
    for relation in _evenly([r for r in relations if r.cue.inverses], 60, random):
        question = random.choice(relation.cue.inverses.split("|"))
        yield Ending(relation.page, relation.cue.kind, relation.name, question, relation.subject)


def _evenly(relations: list[Stated], most: int, random: Random) -> list[Stated]:
    """At most so many for each cue, since most pages are about films."""
    groups = defaultdict(list)
    for relation in relations:
        groups[relation.cue].append(relation)
    return [r for group in groups.values() for r in random.sample(group, min(most, len(group)))]


def _draw(relations: list[Stated], kind: str, random: Random) -> Stated:
    return random.choice(_evenly([r for r in relations if r.cue.kind == kind], 40, random))


def _joined(
    steps: list[Stated], ending: Ending, others: list[Page], random: Random
) -> Record | None:
    described, pages = steps[0].subject, [steps[0].page]
    for before, step in pairwise(steps):
        pages.append(_renamed(step.page, step.subject, before.name))
    pages.append(_renamed(ending.page, ending.name, steps[-1].name))
    for step in steps:
        described = random.choice(step.cue.phrases.split("|")).replace("{}", described)
    question, bridges = ending.question.replace("{}", described), [step.name for step in steps]
    texts = [" ".join(page.sentences) for page in pages]
    linked = all(name in texts[n] and name in texts[n + 1] for n, name in enumerate(bridges))
    holders = [ending.answer in text for text in texts]
    if not linked or not holders[-1] or any(holders[:-1]) or any(b in question for b in bridges):
        return None
    return {
        "_id": f"composed-{question}",
        "question": question[0].upper() + question[1:],
        "answer": ending.answer,
        "context": list(dict.fromkeys(pages + others)),
        "gold_passages": [paragraph_passage(t, list(text), hashed=True).id for t, text in pages],
        "question_decomposition": [{"answer": name} for name in (*bridges, ending.answer)],
    }


def _renamed(page: Page, old: str, new: str) -> Page:
    """A surname alone is changed too."""
    forms = {old: new}
    if len(old.split()) == 2 and old.istitle():
        forms[old.split()[1]] = new.split()[-1]
    pattern = re.compile("|".join(rf"(?<!\w){re.escape(form)}(?!\w)" for form in forms))
    title, *sentences = (
        pattern.sub(lambda found: forms[found[0]], text) for text in (page.title, *page.sentences)
    )
    return Page(title, tuple(sentences))
