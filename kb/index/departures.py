"""What becomes of the indexed files that a sync did not meet: moved, deleted, or only away."""

import os
from collections import Counter
from functools import cache
from typing import NamedTuple

from kb.index.changes import Changes
from kb.index.draft import Draft
from kb.index.moves import Fates, moved
from kb.index.vanished import folders_above, vanished_among


class Walk(NamedTuple):
    """One path that `add` was given."""

    given: str  # absolute, with its links as they are
    real: str
    files: list[str]
    is_folder: bool

    def as_given(self, file: str) -> str:
        return os.path.normpath(f"{self.given}{os.sep}{file.removeprefix(self.real)}")


def settle(draft: Draft, walks: list[Walk], changes: Changes) -> None:
    """Only a synced folder, or a move into one, is proof that a file has been deleted."""
    met = {file for walk in walks for file in walk.files}
    others = [name for name in draft.sources if os.path.isabs(name) and name not in met]
    folders = {walk.real for walk in walks if walk.is_folder}
    fates = _superseded(draft, walks, others, met)
    vanished = vanished_among(name for name in others if name not in fates)
    arrivals = sorted(set(changes.added).difference(fates.values()))
    fates |= moved(draft, vanished, arrivals, folders, met)
    filled = _with_those_above({os.path.dirname(file) for file in met})
    emptied = Counter[str]()
    for name in (name for name in vanished if name not in fates):
        if folders.isdisjoint([name, *folders_above(name)]):
            changes.vanished.append(name)
        elif folder := _emptied_folder(name, folders, filled):
            emptied[folder] += 1
        else:
            fates[name] = None
    for folder, count in emptied.items():
        changes.skipped.append(
            f"{folder}: it is empty now, and may be a share that is not mounted, so the index "
            f"keeps what it had ({count:,} files); if that is gone, run "
            f"{draft.removal_command(folder)}"
        )
    _apply(draft, fates, changes)


def _superseded(draft: Draft, walks: list[Walk], others: list[str], met: set[str]) -> Fates:
    """Files whose path now leads elsewhere: a link has changed, or a project has been copied."""
    if not walks:
        return {}
    by_given = {walk.given: walk for walk in walks if walk.files}
    successors = {walk.as_given(file): file for walk in walks for file in walk.files}
    real_folder, fates = cache(os.path.realpath), Fates()
    displaced: dict[str, Fates] = {}
    for name in others:
        folder, last = os.path.split(name)
        given = draft.meant(draft.sources[name].given or name)
        within = next(filter(by_given.__contains__, [given, *folders_above(given)]), None)
        if (same := os.path.join(real_folder(folder), last)) in met:
            fates[name] = same
        elif within and given != name and (given in successors or _lead_apart(given, name)):
            displaced.setdefault(within, {})[name] = successors.get(given)
    for within, own in displaced.items():
        # With no link, it may be only the index that has moved, and to beside other files.
        is_link = within != by_given[within].real
        if is_link or 2 * sum(map(bool, own.values())) >= len(own):
            fates |= own
    return fates


def _lead_apart(one: str, other: str) -> bool:
    return os.path.realpath(one) != os.path.realpath(other)


def _with_those_above(folders: set[str]) -> set[str]:
    return folders.union(*map(folders_above, folders))


def _emptied_folder(name: str, synced: set[str], filled: set[str]) -> str | None:
    """The outermost one above the file that is still there, and has no file anywhere in it."""
    found = None
    for folder in folders_above(name):
        if folder not in filled and os.path.isdir(folder):
            found = folder
        if folder in synced:
            break
    return found


def _apply(draft: Draft, fates: Fates, changes: Changes) -> None:
    empty = set(changes.empty)
    for name, successor in fates.items():
        if successor in draft.sources:
            changes.renamed.append(f"{name} -> {successor}")
        elif successor is None or successor in empty:
            changes.removed.append(name)
        else:
            continue  # it could not be read, and so keeps its last good version
        del draft.sources[name]
    successors = set(fates.values())
    changes.added = [name for name in changes.added if name not in successors]
