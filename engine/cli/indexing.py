"""`add`, `remove`, `info` and `show`. Only the making of vectors imports torch."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from engine.api import Engine
from engine.cli.options import AsJson, Endpoint, Index, IndexToChange
from engine.cli.terminal import show_passages
from kb.index.changes import Changes
from kb.text.printable import printable

_MOST_LISTED = 20  # of one kind; beyond that, the count is enough


def add(
    index: IndexToChange,
    paths: Annotated[
        list[Path] | None, Argument(metavar="PATH...", help="Files and folders.")
    ] = None,
    endpoint: Endpoint = None,
    encoding: Annotated[
        str | None,
        Option(metavar="E", help="Of text files that are not UTF-8, UTF-16 or Windows-1252."),
    ] = None,
    vectors: Annotated[
        bool | None,
        Option(help="For search by meaning. By default, for up to 50,000 passages."),
    ] = None,
) -> None:
    """Add documents and RDF, or an endpoint's labels. Run it again to sync."""
    if not paths and not endpoint:
        raise BadParameter("give a file, a folder or --endpoint")
    with Engine(index) as qa:
        _report(qa, qa.add(paths or (), endpoint=endpoint, encoding=encoding, vectors=vectors))


def remove(
    targets: Annotated[list[str], Argument(metavar="PATH_OR_ID...")], index: IndexToChange
) -> None:
    """Remove files, folders or document ids from an index."""
    with Engine(index) as qa:
        _report(qa, qa.remove(*targets))


def info(index: Index = None, as_json: AsJson = False) -> None:
    """Count what an index holds."""
    with Engine(index) as qa:
        counts = qa.info()
    print(json.dumps(counts) if as_json else "\n".join(f"{k}: {n:,}" for k, n in counts.items()))


def show(
    targets: Annotated[list[str] | None, Argument(metavar="PATH_OR_ID")] = None,
    index: Index = None,
    as_json: AsJson = False,
    triples: Annotated[bool, Option("--triples", help="All tables, as N-Triples.")] = False,
) -> None:
    """Print what was read from files, folders or ids; by default, from all."""
    if triples and (targets or as_json):
        raise BadParameter("--triples takes no path, no id and no --json")
    with Engine(index) as qa:
        passages = qa.iter_show(targets or ())
        if triples:
            # N-Triples is UTF-8, whatever the terminal is.
            sys.stdout.buffer.writelines(f"{line}\n".encode() for line in qa.triples())
        elif as_json:
            sys.stdout.writelines(f"{json.dumps(passage)}\n" for passage in passages)
        else:
            show_passages(passages)


def _report(qa: Engine, changes: Changes) -> None:
    for reason in changes.skipped:
        print(f"hopgraph: skipped {printable(reason)}", file=sys.stderr)
    for what in ("added", "updated", "renamed", "removed"):
        names = getattr(changes, what)
        for name in names if len(names) <= _MOST_LISTED else ():
            print(f"{what}: {printable(name)}")
    done = [f"{len(names):,} {what}" for what, names in asdict(changes).items() if names]
    counts = qa.info()
    held = ", ".join(f"{what}: {counts[what]:,}" for what in ("documents", "passages", "triples"))
    print(f"{', '.join(done) or 'Nothing to do'}. Now in the index, {held}.")
    if changes.skipped:
        raise Exit(1)
