"""`add`, `remove`, `info` and `show`. Only the making of vectors imports torch."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from engine.api import Engine
from engine.cli.options import AsJson, Endpoint, Index, IndexToChange
from engine.cli.terminal import show_changes, show_passages, warn_of_vanished
from kb.index.changes import Changes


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
    watch: Annotated[bool, Option("--watch", help="Stay, and sync after every change.")] = False,
    repair: Annotated[
        bool, Option("--repair", help="Needs no PATH. Gives up what is damaged and has no copy.")
    ] = False,
) -> None:
    """Add documents and RDF, or an endpoint's labels. Run it again to sync."""
    if not paths and not endpoint and not repair:
        raise BadParameter("give a file, a folder, --endpoint or --repair")
    if watch and (endpoint or not paths):
        raise BadParameter("--watch takes files and folders, and no endpoint")
    with Engine(index) as qa:
        sync = partial(qa.add, endpoint=endpoint, encoding=encoding, vectors=vectors, repair=repair)
        if paths and watch:
            from engine.cli.watching import keep_in_step

            keep_in_step(qa, sync, paths, index)
        else:
            _report(qa, sync(paths or ()))


def remove(
    targets: Annotated[list[str], Argument(metavar="PATH_OR_ID...")], index: IndexToChange
) -> None:
    """Remove files, folders or document ids from an index."""
    with Engine(index) as qa:
        _report(qa, qa.remove(*targets))


def info(index: Index = None, as_json: AsJson = False) -> None:
    """Count what an index holds, and name the files that have vanished."""
    with Engine(index) as qa:
        counts = qa.info()
        vanished = qa.vanished()
    counts["vanished"] = len(vanished)
    warn_of_vanished(vanished)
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
    show_changes(changes, qa.info())
    if changes.skipped:
        raise Exit(1)
