"""Answers and passages as text for a person. A document's text is never taken as markup."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from engine.answers import Answer, Evidence, Fact
from kb.text.printable import printable

if TYPE_CHECKING:
    from rich.text import Text

_LONGEST_SENTENCE = 400


def show_answer(answer: Answer) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    rating = f"  (confidence {answer.confidence:.2f})" if answer.text else ""
    console.print(Text.assemble((printable(str(answer)), "bold green"), (rating, "dim")))
    if answer.truncated:
        console.print(Text(f"Only the first {len(answer.values):,} values are shown.", "dim"))
    for side in answer.compared:
        if side.value:
            console.print(Text(printable(f"  {side.option}: {side.value}")))
    if answer.evidence:
        console.print(Text("" if answer.text else "\nThe chain got this far:"))
    for number, item in enumerate(answer.evidence, 1):
        if isinstance(item, Fact):
            console.print(Text(printable(f"{number}. {item.text}")))
            continue
        console.print(Text.assemble(f"{number}. ", (printable(_citation(item)), "bold")))
        console.print(Text.assemble("   ", _marked(item, answer, console.is_terminal)))
    if answer.text is None and answer.alternatives:
        guess = answer.alternatives[0]
        said = f"\nBest guess: {printable(guess.answer)} (confidence {guess.confidence:.2f})"
        console.print(Text(said, "dim"))


def show_passages(passages: Iterable[dict[str, Any]]) -> None:
    for (document, title), own in groupby(passages, key=lambda p: (p["document"], p["title"])):
        print(printable(f"{title} ({document})" if title not in ("", document) else document))
        for number, passage in enumerate(own, 1):
            places = (f"{name} {passage[name]}" for name in ("page", "row") if passage[name])
            place = ", ".join(filter(None, [" > ".join(passage["headings"]), *places]))
            label = passage["id"].removeprefix(document) or f"part {number}"
            print(printable(f"  [{label}] {place}").rstrip())
            for line in passage["text"].split("\n"):
                print(f"    {printable(line)}")
        print()


def _citation(item: Evidence) -> str:
    is_file = item.passage != item.document
    parts = [
        item.document if is_file or not item.title else item.title,
        " > ".join(item.headings) or item.heading,
        item.page and f"page {item.page}",
        item.row and f"row {item.row}",
        item.revision and f"revision {item.revision}",
    ]
    return ", ".join(dict.fromkeys(part for part in parts if part))


def _marked(item: Evidence, answer: Answer, in_colour: bool) -> "Text":
    """The sentence with its hop or answer highlighted; without colour, in brackets."""
    from rich.text import Text

    text = printable(item.text)
    start, end = item.span or (0, 0)
    before, marked, after = text[:start].lstrip(), text[start:end], text[end:].rstrip()
    if len(before) > _LONGEST_SENTENCE:
        before = f"…{before[-_LONGEST_SENTENCE:]}"
    if len(after) > _LONGEST_SENTENCE:
        after = f"{after[:_LONGEST_SENTENCE]}…"
    if not marked:
        return Text(after.lstrip())
    style = "bold green" if item.text[start:end] == answer.text else "bold cyan"
    return Text.assemble(before, (marked if in_colour else f"[{marked}]", style), after)
