"""The indexed files that are no longer on the disk."""

import os
from collections.abc import Iterable, Iterator
from stat import S_ISREG


def vanished_among(names: Iterable[str]) -> list[str]:
    return [name for name in names if os.path.isabs(name) and _has_vanished(name)]


def by_place(vanished: Iterable[str]) -> dict[str, list[str]]:
    """Under the outermost folder that has gone with them, or else under their own names."""
    places: dict[str, list[str]] = {}
    for name in vanished:
        gone = [folder for folder in folders_above(name) if not os.path.exists(folder)]
        places.setdefault(gone[-1] if gone else name, []).append(name)
    return places


def folders_above(path: str) -> Iterator[str]:
    """The nearest first."""
    while (folder := os.path.dirname(path)) != path:
        yield (path := folder)


def _has_vanished(name: str) -> bool:
    try:
        return not S_ISREG(os.stat(name).st_mode)
    except PermissionError:  # whoever serves an index need not see its files
        return False
    except OSError:
        return True
