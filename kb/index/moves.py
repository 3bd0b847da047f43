"""Recognises vanished files among new ones, even where a moved folder was edited as well."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kb.index.draft import Draft
from kb.index.targets import Names
from kb.index.vanished import folders_above
from kb.text.words import words

Fates = dict[str, str | None]  # the file that takes each one's place; None for a deleted one
_MOST_TRIED, _NAMESAKES = 20, 3  # moves of folders; new files that one name may point to
_COMPARED, _FEW_WORDS, _SMALL_SHARE = 200, 8, 0.1  # passages; what an edit may change


def moved(
    draft: Draft, vanished: list[str], arrivals: list[str], synced: set[str], met: set[str]
) -> Fates:
    """A folder has moved if at least half of its files are found again, at most a little edited."""
    if not (vanished and arrivals):
        return {}
    fates, names, new = Fates(), Names(vanished), set(arrivals)
    copies = {draft.sources[name].fingerprint: name for name in arrivals}

    def is_found(name: str, there: str) -> bool:
        is_copied = draft.sources[name].fingerprint in copies
        return is_copied or (there in new and _is_edit(draft, name, there))

    for origin, goal in _likely_moves(vanished, arrivals):
        places = {n: os.path.join(goal, os.path.relpath(n, origin)) for n in names.within(origin)}
        seen = {
            name: there
            for name, there in places.items()
            if name not in fates and (there in met or synced.intersection(folders_above(there)))
        }
        is_lone = len(seen) == 1 and synced.isdisjoint(folders_above(*seen.values()))
        if not is_lone and 2 * sum(map(is_found, seen, seen.values())) >= len(seen):
            fates |= {name: there if there in met else None for name, there in seen.items()}
    taken = set(fates.values())
    for name in (name for name in vanished if not fates.get(name)):
        if (copy := copies.get(draft.sources[name].fingerprint)) and copy not in taken:
            fates[name] = copy
            taken.add(copy)
    return fates


def _likely_moves(vanished: list[str], arrivals: list[str]) -> list[tuple[str, str]]:
    """Pairs of folders below which old and new files have the same paths."""
    goals: dict[str, list[str]] = {}
    for name in arrivals:
        for folder, rest in _cuts(name):
            goals.setdefault(rest, []).append(folder)
    votes = Counter[tuple[str, str]]()
    for name in vanished:
        if shared := [(folder, rest) for folder, rest in _cuts(name) if rest in goals]:
            origin, rest = shared[-1]
            votes.update((origin, goal) for goal in goals[rest][:_NAMESAKES])
    return [move for move, _ in votes.most_common(_MOST_TRIED)]


def _cuts(path: str) -> Iterator[tuple[str, str]]:
    return ((folder, path[len(folder) :].lstrip(os.sep)) for folder in folders_above(path))


def _is_edit(draft: Draft, old: str, new: str) -> bool:
    before, after = _words(draft, old), _words(draft, new)
    changed, total = (before - after).total() + (after - before).total(), (before + after).total()
    return changed <= max(_SMALL_SHARE * total, min(_FEW_WORDS, 2 * total / 3))


def _words(draft: Draft, name: str) -> Counter[str]:
    return Counter(w for p in islice(draft.passages(name), _COMPARED) for w in words(p.text))
