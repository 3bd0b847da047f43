"""Takes files, folders and documents out of a draft."""

import os
from collections.abc import Iterable
from dataclasses import replace

from kb.errors import InputError
from kb.index.changes import Changes
from kb.index.draft import Draft
from kb.index.targets import Names, real_path


def remove(draft: Draft, targets: Iterable[str]) -> Changes:
    """Each target is a file, a folder or a document id, and must match something."""
    whole: set[str] = set()
    partly: dict[str, set[str]] = {}
    names = Names(draft.sources)
    by_given = {draft.meant(own.given): name for name, own in draft.sources.items() if own.given}
    givens = Names(by_given)
    for target in targets:
        files, holders = names.meant_by(target), draft.sources_of(target)
        if not files and not holders and _passes_a_link(target):  # it may have led elsewhere
            files = [by_given[given] for given in givens.within(os.path.abspath(target))]
        if not files and not holders:
            raise InputError(f"the index has no file, folder or document id {target!r}")
        if holders and os.path.isdir(target) and not target.endswith(("/", "\\")):
            files = []  # an id that happens to name a folder too must not take the folder along
        whole.update(files)
        for source in holders:
            partly.setdefault(source, set()).add(target)
    changes = Changes(removed=sorted(whole))
    for source in whole:
        del draft.sources[source]
    for source in sorted(partly.keys() - whole):
        left = draft.without(source, partly[source])
        draft.sources[source] = replace(left, given=draft.sources[source].given)
        changes.removed += sorted(partly[source])
    return changes


def _passes_a_link(target: str) -> bool:
    return str(real_path(target)) != os.path.abspath(target)
