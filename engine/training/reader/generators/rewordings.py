"""Questions as people type them, and questions about something that the text does not mention."""

import re
from random import Random
from typing import Any

from engine.training.reader.generators.names import person, word
from kb.text.names import proper_names
from kb.text.sentences import split_sentences

Record = dict[str, Any]
_OPENING = re.compile(r"^what (?:is|was|are|were) (?:the )?")
_MENTIONS = (
    "{0} is known for work on {1}, and also on {2}.",
    "{0} was an engineer. His firm gave its name to {1} and had a part in {2}.",
    "{0} wrote a book about {1} and another about {2}.",
    "{0} left {1} for {2} in later life.",
)


def hurried(question: str, random: Random) -> str:
    """In lower case and with no question mark, and at times without its "what is the"."""
    typed = question.lower().rstrip("? ")
    return _OPENING.sub("", typed) if random.random() < 0.5 else typed


def renamed(question: str, text: str, names: list[str], random: Random) -> str | None:
    """With another name in the place of its longest. None, if the text has not got that one."""
    own = (span for span in proper_names(question) if span.start and span.of(question) in text)
    span = max(own, key=lambda span: span.end - span.start, default=None)
    invented = person(random) if span and " " in span.of(question) else word(random)
    name = random.choice([invented, random.choice(names), random.choice(names)])
    if span is None or any(part in text for part in name.split()):
        return None
    return question[: span.start] + name + question[span.end :]


def falsely_bridged(paragraph: Record, names: list[str], random: Random) -> Record | None:
    """The question is about another thing, which a page mentions beside the paragraph's own."""
    [qa], title = paragraph["qas"], (paragraph["title"] or "").replace("_", " ")
    question = renamed(qa["question"], f"{title} {paragraph['context']}", names, random)
    before, after = (names_in([text or ""]) for text in (qa["question"], question))
    both = [
        name
        for own, other in ((before, after), (after, before))
        for name in own
        if name not in other
    ]
    if question is None or len(both) != 2:
        return None
    who, page = person(random), random.choice(_MENTIONS)
    said = [page.format(who, *random.sample(both, 2))]
    context = [[who, said], [title, split_sentences(paragraph["context"])]]
    return {"_id": f"{qa['id']}+", "question": question, "answer": "", "context": context}


def names_in(questions: list[str]) -> list[str]:
    return [span.of(text) for text in questions for span in proper_names(text) if span.start]
