"""Answers, passages and changes, for a person. A document's text is never taken as markup."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import count, groupby, islice
from typing import TYPE_CHECKING, Any

from engine.answers import Answer, Evidence, Fact
from engine.listing import place_of
from kb.index.changes import Changes
from kb.index.vanished import by_place
from kb.text.printable import printable

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

_LONGEST_SENTENCE = 400
_MOST_LISTED = 20  # changes of one kind; beyond that, the count is enough
_log = logging.getLogger("hopgraph")


def show_answer(answer: Answer) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    rating = f"(confidence {answer.confidence:.2f})" if answer.text else ""
    rating = "(a correction)" if answer.source == "correction" else rating
    if answer.kind == "list":
        for value in answer.values:
            console.print(Text(printable(f"- {value.label}"), "bold green"))
        console.print(Text(rating, "dim"))
    elif answer.rows:
        console.print(_table(answer), Text(rating, "dim"))
    else:
        said = printable(f"“{answer}”" if answer.kind == "quote" else str(answer))
        console.print(Text.assemble((said, "bold green"), (f"  {rating}".rstrip(), "dim")))
    if answer.truncated:
        console.print(Text(f"Only the first {len(answer.values):,} values are shown.", "dim"))
    for side in answer.compared:
        if side.value:
            console.print(Text(printable(f"  {side.option}: {side.value}")))
    if answer.evidence:
        console.print(Text("" if answer.text else "\nThe nearest that was found:"))
    for line in _evidence_lines(answer, console.is_terminal):
        console.print(line)
    if answer.text is None and answer.alternatives:
        guess = answer.alternatives[0]
        said = f"\nBest guess: {printable(guess.answer)} (confidence {guess.confidence:.2f})"
        console.print(Text(said, "dim"))


def show_passages(passages: Iterable[dict[str, Any]]) -> None:
    for (document, title), own in groupby(passages, key=lambda p: (p["document"], p["title"])):
        print(printable(f"{title} ({document})" if title not in ("", document) else document))
        for number, passage in enumerate(own, 1):
            label = passage["id"].removeprefix(document) or f"part {number}"
            print(printable(f"  [{label}] {place_of(passage)}").rstrip())
            for line in passage["text"].split("\n"):
                print(f"    {printable(line)}")
        print()


def show_hits(hits: Iterable[dict[str, Any]], query: str) -> None:
    from rich.console import Console
    from rich.text import Text

    from kb.text.words import terms

    console, wanted = Console(soft_wrap=True), set(terms(query))
    for number, hit in enumerate(hits, 1):
        cited = printable(", ".join(filter(None, (hit["id"], place_of(hit)))))
        console.print(
            Text.assemble(f"{number}. ", (cited, "bold"), (f"  {hit['score']:.2f}", "dim"))
        )
        for line in hit["text"].split("\n"):
            text = Text(f"   {printable(line)}")
            for word in re.finditer(r"\w+", text.plain):
                if wanted.intersection(terms(word[0])):
                    text.stylize("cyan", *word.span())
            console.print(text)
        console.print()


def show_changes(changes: Changes, counts: dict[str, int]) -> None:
    for reason in changes.skipped:
        print(f"hopgraph: skipped {printable(reason)}", file=sys.stderr)
    warn_of_vanished(changes.vanished)
    for what in ("repaired", "added", "updated", "renamed", "removed"):
        names = getattr(changes, what)
        for name in names if len(names) <= _MOST_LISTED else ():
            print(f"{what}: {printable(name)}")
    done = [f"{len(names):,} {what}" for what, names in asdict(changes).items() if names]
    held = ", ".join(f"{what}: {counts[what]:,}" for what in ("documents", "passages", "triples"))
    print(f"{', '.join(done) or 'Nothing to do'}. Now in the index, {held}.", flush=True)


def warn_of_vanished(files: list[str]) -> None:
    places = by_place(files)
    for place, own in islice(places.items(), _MOST_LISTED):
        what = own[0] if len(own) == 1 else f"{place}, with {len(own):,} files,"
        _log.warning(
            "hopgraph: %s has vanished and still answers; `hopgraph remove` drops it", what
        )
    if len(places) > _MOST_LISTED:
        _log.warning("hopgraph: and %s more have vanished", f"{len(places) - _MOST_LISTED:,}")


def _table(answer: Answer) -> "Table":
    from rich.table import Column, Table
    from rich.text import Text

    headings = (Column(Text(printable(name)), overflow="fold") for name in answer.columns)
    table = Table(*headings, box=None, pad_edge=False)
    for row in answer.rows:
        table.add_row(*(Text(printable(value.label), "green") for value in row))
    return table


def _evidence_lines(answer: Answer, in_colour: bool) -> Iterator["Text"]:
    """Where there were steps, each one's question and answer head its own evidence."""
    from rich.text import Text

    numbers = count(1)
    for step in answer.steps or (None,):
        evidence = [answer.evidence[n] for n in step.evidence] if step else answer.evidence
        if step:
            yield Text.assemble(printable(f"{step.question} → "), (printable(step.answer), "cyan"))
        for citation, items in _by_place(evidence):
            yield Text.assemble(
                f"{next(numbers)}. ", (printable(citation), "bold" if items else "")
            )
            yield from (Text.assemble("   ", _marked(item, answer, in_colour)) for item in items)


def _by_place(evidence: list[Evidence | Fact]) -> list[tuple[str, list[Evidence]]]:
    """Sentences in a row from one place are cited once. A fact is its own citation."""
    places: list[tuple[str, list[Evidence]]] = []
    for item in evidence:
        if isinstance(item, Fact):
            places += [(item.text, [])] if places[-1:] != [(item.text, [])] else []
            continue
        if not places or places[-1][0] != _citation(item):
            places.append((_citation(item), []))
        if all(item.text != other.text for other in places[-1][1]):
            places[-1][1].append(item)
    return places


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
    if not marked or not (before or after):
        return Text(marked or after.lstrip())
    if answer.kind == "list" and item.text[start:end] in (answer.text or ""):
        return Text(f"{before}{marked}{after}")
    style = "bold green" if item.text[start:end] == answer.text else "bold cyan"
    return Text.assemble(before, (marked if in_colour else f"[{marked}]", style), after)
