"""`ask`, `search`, `sparql` and `graph`."""

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option

from engine.answers import Answer
from engine.api import Engine
from engine.cli import options
from engine.cli.resident.client import Resident
from engine.cli.terminal import show_answer, show_hits
from engine.questions import MAX_HITS
from engine.settings import Format, GraphName
from kb.errors import InputError
from kb.readers.jsonl import numbered_lines, parse_object
from kb.text.printable import printable


@options.with_engines
def ask(
    make: partial[Engine],
    question: Annotated[str | None, Argument(help="Leave it out for a prompt.")] = None,
    batch: Annotated[
        Path | None, Option(metavar="FILE", help='JSON Lines of {"id", "question", "context"?}.')
    ] = None,
    as_json: options.AsJson = False,
    resident: options.IsResident = False,
) -> None:
    """Answer a question, and show the evidence."""
    if batch and question is not None:
        raise BadParameter("give a question or --batch, not both")
    if question is not None:
        with _asked_once(make, resident) as asked:
            _show(asked.answer(question), as_json)
    elif batch:
        with make() as qa:
            _answer_batch(qa, batch, as_json)
    else:
        with make() as qa:
            _prompt(qa, as_json)


@options.with_searching_engines
def search(
    make: partial[Engine],
    query: Annotated[str, Argument(help="Some words, or a question.")],
    limit: Annotated[int, Option(min=1, max=MAX_HITS, metavar="N", help="How many.")] = 10,
    as_json: options.AsJson = False,
    resident: options.IsResident = False,
) -> None:
    """Find the best passages, by their words and their meaning."""
    with _asked_once(make, resident) as asked:
        hits = asked.search(query, limit)
    if not hits:
        print("No passage matches.", file=sys.stderr)
    if as_json:
        sys.stdout.writelines(f"{json.dumps(hit)}\n" for hit in hits)
    else:
        show_hits(hits, query)


@options.with_engine
def sparql(qa: Engine, question: str) -> None:
    """Print the SPARQL query that answers a question from the facts."""
    answer = qa.answer(question, for_graph=GraphName.SEMANTIC)
    if answer.sparql:
        print(answer.sparql)
    else:
        print(
            f"I don't know (confidence {answer.confidence:.2f}), so there is no query.",
            file=sys.stderr,
        )


@options.with_engine
def graph(
    qa: Engine,
    name: Annotated[GraphName, Argument(help="Which graph.")],
    question: str,
    form: Annotated[Format, Option("--format")] = Format.TEXT,
) -> None:
    """Print a graph that was used to answer a question."""
    print(qa.answer(question, for_graph=name).export(name, form))


def _asked_once(make: partial[Engine], resident: bool) -> AbstractContextManager[Engine | Resident]:
    return nullcontext(Resident(make.keywords)) if resident else make()


def _show(answer: Answer, as_json: bool) -> None:
    if as_json:
        print(json.dumps(answer.to_dict()), flush=True)
    else:
        show_answer(answer)


def _answer_batch(qa: Engine, path: Path, as_json: bool) -> None:
    failed = False
    for number, raw in numbered_lines(path):
        line: dict[str, Any] = {}
        try:
            line = parse_object(raw)
            result = qa.answer_many([line])[0].to_dict()
        except InputError as error:
            result = {"id": line.get("id"), "error": f"{path}, line {number}: {error}"}
            print(f"hopgraph: {printable(result['error'])}", file=sys.stderr)
            failed = True
        print(json.dumps(result) if as_json else _one_line(result, number), flush=True)
    if failed:
        raise Exit(1)


def _one_line(result: dict[str, Any], number: int) -> str:
    name = number if result["id"] is None else result["id"]
    if "error" in result:
        fields = [name, f"error: {result['error']}"]
    else:
        fields = [name, result["answer"] or "I don't know", f"{result['confidence']:.2f}"]
    return "\t".join(printable(str(field)) for field in fields)


def _prompt(qa: Engine, as_json: bool) -> None:
    for question in _typed_questions():
        try:
            _show(qa.answer(question), as_json)
        except InputError as error:
            print(f"hopgraph: {printable(str(error))}", file=sys.stderr)


def _typed_questions() -> Iterator[str]:
    if interactive := sys.stdin.isatty():
        print("Ask a question. Ctrl-D or `quit` ends.", file=sys.stderr)
    while True:
        if interactive:
            print("\n? ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip() in ("quit", "exit"):
            return
        if line.strip():
            yield line.strip()
