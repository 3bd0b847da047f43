"""Which of an index's content a user means by a file, a folder or an id."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from kb.errors import InputError
from kb.passage import Passage


class Names:
    """Sorted, so that those in a folder are found without going through them all."""

    def __init__(self, names: Iterable[str]) -> None:
        self._sorted = sorted(names)

    def within(self, path: str) -> list[str]:
        """The path itself, and whatever is below it."""
        folder = os.path.join(path, "")
        beyond = folder[:-1] + chr(ord(os.sep) + 1)
        return self._between(path, f"{path}\0") + self._between(folder, beyond)

    def meant_by(self, target: str, *, resolve: bool = True) -> list[str]:
        """A link that is indexed under its own name goes before what it leads to."""
        if not target or self._between(target, f"{target}\0"):
            return [target] if target else []
        if not resolve:
            return self.within(str(Path(target)))
        absolute = os.path.abspath(_usable(target))
        paths = (in_real_folder(absolute), str(real_path(target)), absolute)
        return next(filter(None, map(self.within, paths)), [])

    def _between(self, first: str, beyond: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, first) : bisect_left(self._sorted, beyond)]


def real_path(target: str) -> Path:
    return Path(os.path.realpath(_usable(target)))


def in_real_folder(path: str) -> str:
    """With every link resolved but the last part."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def chosen_passages(
    sources: Collection[str],
    targets: list[str],
    passages_in: Callable[[str], Iterable[Passage]],
    sources_of: Callable[[str], set[str]],
    resolve: bool = True,
) -> Iterator[Passage]:
    """Every target must match something. With none, it is the whole index."""
    names = Names(sources)

    def of(target: str) -> Iterable[Passage]:
        path = real_path(target) if resolve else Path(target)
        for name in (target, str(path)):  # an id of a file's passage may be relative too
            holders = sources_of(name) | sources_of(re.sub(r"#\d+$", "", name))
            read = (passage for holder in sorted(holders) for passage in passages_in(holder))
            if by_id := [passage for passage in read if name in (passage.id, passage.document)]:
                return by_id
        if not (files := names.meant_by(target, resolve=resolve)):
            raise InputError(f"the index has no file, folder or document id {target!r}")
        return (passage for name in files for passage in passages_in(name))

    groups = [of(target) for target in targets] if targets else map(passages_in, sorted(sources))
    return (passage for group in groups for passage in group if not passage.redirect)


def _usable(target: str) -> str:
    return os.path.expanduser(target.replace("\0", ""))
