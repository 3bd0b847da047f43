"""`correct`."""

import json
import sys
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from engine.answers import UNKNOWN
from engine.api import Engine
from engine.cli.options import AsJson, IndexToChange
from engine.cli.terminal import show_answer
from kb.text.printable import printable


def correct(
    index: IndexToChange,
    question: Annotated[str | None, Argument()] = None,
    answer: Annotated[str | None, Argument(help=f'In the source\'s words, or "{UNKNOWN}".')] = None,
    source: Annotated[
        str | None, Option(metavar="PATH_OR_ID", help="The file or the passage that it rests on.")
    ] = None,
    withdraw: Annotated[bool, Option("--withdraw", help="Delete the question's.")] = False,
    as_list: Annotated[bool, Option("--list", help="Print all corrections.")] = False,
    labels: Annotated[
        bool, Option("--labels", help="Print those that hold, for `eval` and `train`.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Put an answer right, until the passage behind it changes."""
    given = (question is not None, answer is not None, withdraw, as_list + labels)
    is_correction = given == (True, True, False, 0)
    is_other = given in ((True, False, True, 0), (False, False, False, 1)) and source is None
    if not is_correction and not is_other:
        raise BadParameter("give QUESTION ANSWER, or --withdraw QUESTION, or --list, or --labels")
    with Engine(index) as qa:
        if question is None:
            _show_all(qa.corrections(as_labels=labels), as_json or labels)
        elif withdraw:
            qa.withdraw(question)
            print("Withdrawn.", file=sys.stderr)
        elif as_json:
            print(json.dumps(qa.correct(question, answer, source=source).to_dict()))
        else:
            show_answer(qa.correct(question, answer, source=source))


def _show_all(corrections: list[dict[str, Any]], as_json: bool) -> None:
    if not corrections:
        print("There are no corrections.", file=sys.stderr)
    for own in corrections:
        if as_json:
            print(json.dumps(own))
            continue
        state = "" if own["holds"] else "lapsed, since its source has changed"
        print(printable(f"{own['question']} → {own['answer'] or UNKNOWN}"))
        print(printable(f"  {', '.join(filter(None, [own['made'], *own['documents'], state]))}"))
