"""Generates folders of look-alike files, where only a file's opening says whom it is about."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from engine.training.reader.generators.names import date, person, word

_TITLES = ["Agreement", "Supplier notes", "Contract", "Account", "Summary", "Service terms"]
_TRADES = ["repairs the lifts", "delivers paper", "does our payroll", "guards the site", "caters"]
# A heading, a sentence with the answer {o}, a question about {s}, and a maker of the answer.
_SECTIONS: list[tuple[str, str, str, Callable[[Random], str]]] = [
    ("People", "Our account manager is {o}.", "Who is our account manager at {s}?", person),
    ("Faults", "Report faults to {o}.", "Who do I report faults to at {s}?", person),
    ("Delivery", "Goods come from the depot in {o}.", "Where is the depot of {s}?", word),
    (
        "Term",
        "The contract ends on {o}.",
        "When does the {s} contract end?",
        lambda random: date(random, random.randint(2024, 2034)),
    ),
    (
        "Fees",
        "We pay {o} a month.",
        "How much do we pay {s}?",
        lambda random: f"${random.randint(40, 990)}",
    ),
    (
        "Leaving",
        "The notice period is {o}.",
        "What is the notice period with {s}?",
        lambda random: f"{random.randint(2, 12)} weeks",
    ),
]


def dossiers(folder: Path) -> Iterator[dict[str, object]]:
    """Writes the files. A firm is asked about one thing that it has, and one that it lacks."""
    random = Random(folder.name)
    folder.mkdir(exist_ok=True)
    sections = random.sample(_SECTIONS, 3)
    for number in range(random.choice([2, 2, 3])):
        firm, (had, lacked, spare) = word(random), sections[number:] + sections[:number]
        text = f"# {random.choice(_TITLES)}\n\n{firm} {random.choice(_TRADES)}.\n"
        answers = {}
        for heading, sentence, _, make in [had, spare][: random.choice([1, 2])]:
            answers[heading] = make(random)
            text += f"\n## {heading}\n\n{sentence.format(o=answers[heading])}\n"
        (folder / f"{number}.md").write_text(text)
        for heading, sentence, question, _ in (had, lacked):
            answer = answers.get(heading, "")
            yield {
                "_id": f"{folder.name}-{number}-{heading}",
                "question": question.format(s=firm),
                "source": folder.name,
                "type": "single" if answer else "unanswerable",
                "answer": answer,
                "quotes": [sentence.format(o=answer)] if answer else [],
            }
