"""Tells which of some files and folders have changed, once a burst of changes is over."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import watchfiles

from kb.readers.files import is_visible

_QUIET, _LONGEST_BURST, _PULSE = 500, 10_000, 1000  # milliseconds


def changes_to(paths: Sequence[Path], passing_over: Path) -> Iterator[set[Path]]:
    """All of them first, when the watch has begun. Then at least one set a second, if empty."""
    while True:
        identities = list(map(_identity, paths))
        # An editor saves by replacing a file, which would end a watch on the file itself.
        folders = {path if path.is_dir() else path.parent for path in paths}
        bursts = watchfiles.watch(
            *filter(Path.is_dir, folders),
            watch_filter=None,
            step=_QUIET,
            debounce=_LONGEST_BURST,
            rust_timeout=_PULSE,
            yield_on_timeout=True,
            recursive=any(map(Path.is_dir, paths)),
            ignore_permission_denied=True,
        )
        for number, burst in enumerate(bursts):
            if identities != list(map(_identity, paths)):
                break  # a folder was replaced, and the watch is on the old one
            changed = (Path(name) for _, name in burst)
            yield _touched(paths, changed, passing_over) if number else set(paths)


def _touched(paths: Sequence[Path], changed: Iterable[Path], passing_over: Path) -> set[Path]:
    watched = set(paths)
    return {
        path
        for file in changed
        if not file.is_relative_to(passing_over)
        for path in watched.intersection([file, *file.parents])
        if all(map(is_visible, file.relative_to(path).parts))
    }


def _identity(path: Path) -> tuple[int, int] | None:
    """Of the folder that is watched for it."""
    try:
        status = os.stat(path if path.is_dir() else path.parent)
    except OSError:
        return None
    return status.st_dev, status.st_ino
