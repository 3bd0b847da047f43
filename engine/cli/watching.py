"""`add --watch`."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from engine.api import Engine
from engine.cli.terminal import show_changes
from kb.errors import HopgraphError, InputError
from kb.index.changes import Changes
from kb.index.targets import real_path
from kb.index.watching import changes_to

Sync = Callable[[list[Path]], Changes]
_RETRY = 3  # seconds
_log = logging.getLogger("hopgraph")


def keep_in_step(qa: Engine, add: Sync, given: list[Path], index: str) -> None:
    """Only the first sync may fail. After it, one that fails is told of and tried again."""
    spellings = {real_path(str(path)): path for path in given}

    def sync(some: list[Path]) -> Changes:
        return add([spellings[path] for path in some])  # the index notes the links on the way

    paths = list(spellings)
    files = set(filter(Path.is_file, paths))
    bursts = changes_to(paths, passing_over=real_path(index))
    with _telling_once() as told, suppress(KeyboardInterrupt):
        next(bursts)  # so that nothing is missed that changes during the first sync
        show_changes(first := sync(paths), qa.info())
        told.update(f"hopgraph: skipped {reason}" for reason in first.skipped)
        _log.info("Watching for changes. Ctrl-C ends.")
        waiting, not_before = set[Path](), 0.0
        for touched in bursts:
            waiting |= touched
            if waiting and time.monotonic() >= not_before:
                try:
                    _follow(qa, sync, sorted(waiting), files)
                    waiting.clear()
                except HopgraphError as error:
                    _log.warning("hopgraph: %s (the sync will be tried again)", error)
                    not_before = time.monotonic() + _RETRY


def _follow(qa: Engine, sync: Sync, paths: list[Path], files: set[Path]) -> None:
    """A folder that has vanished keeps its documents, since it may be a share that will be back."""
    for path in (path for path in paths if not path.exists()):
        if path in files and path.parent.is_dir():
            with suppress(InputError):  # the index never had it
                _tell(qa, qa.remove(path))
        else:
            _log.warning("hopgraph: %s is gone, and its documents are kept", path)
    if present := list(filter(Path.exists, paths)):
        try:
            _tell(qa, sync(present))
        except InputError as error:
            if not files.issuperset(present):
                raise
            _log.warning("hopgraph: skipped %s", error)  # only a further change can mend it


def _tell(qa: Engine, changes: Changes) -> None:
    for reason in changes.skipped:
        _log.warning("hopgraph: skipped %s", reason)
    if changes.added or changes.updated or changes.renamed or changes.removed or changes.repaired:
        show_changes(replace(changes, skipped=[], unchanged=[], empty=[]), qa.info())


@contextmanager
def _telling_once() -> Iterator[set[str]]:
    """Every sync meets the same unreadable files."""
    told: set[str] = set()

    def is_news(record: logging.LogRecord) -> bool:
        was_told = record.getMessage() in told
        told.add(record.getMessage())
        return not was_told

    _log.addFilter(is_news)
    try:
        yield told
    finally:
        _log.removeFilter(is_news)
