"""Which of an index's content a user means by a file, a folder or an id."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from kb.errors import InputError
from kb.passage import Passage


def real_path(target: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(target.replace("\0", ""))))


def sources_within(sources: Iterable[str], path: Path) -> list[str]:
    folder = os.path.join(path, "")
    return [name for name in sources if name == str(path) or name.startswith(folder)]


def chosen_passages(
    sources: Collection[str],
    targets: list[str],
    passages_in: Callable[[str], Iterable[Passage]],
    sources_of: Callable[[str], set[str]],
    resolve: bool = True,
) -> Iterator[Passage]:
    """Every target must match something. With none, it is the whole index."""

    def of(target: str) -> Iterable[Passage]:
        path = real_path(target) if resolve else Path(target)
        files = [target] if target in sources else sources_within(sources, path)
        for name in (target, str(path)):  # an id of a file's passage may be relative too
            holders = sources_of(name) | sources_of(re.sub(r"#\d+$", "", name))
            read = (passage for holder in sorted(holders) for passage in passages_in(holder))
            if by_id := [passage for passage in read if name in (passage.id, passage.document)]:
                return by_id
        if not (files and target):
            raise InputError(f"the index has no file, folder or document id {target!r}")
        return (passage for name in sorted(files) for passage in passages_in(name))

    groups = [of(target) for target in targets] if targets else map(passages_in, sorted(sources))
    return (passage for group in groups for passage in group if not passage.redirect)
