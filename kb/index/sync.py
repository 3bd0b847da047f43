"""Brings a draft generation into line with files, folders and records."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import file_digest
from itertools import chain
from pathlib import Path

from kb.errors import InputError
from kb.index.generation import Draft
from kb.readers.files import list_files, read_file
from kb.readers.records import read_records

_GIVEN_DIRECTLY = ""  # the source of records that came from no file


@dataclass
class Changes:
    """What `add` or `remove` did, by file path or document id."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # one message each, with file and cause


def add_paths(draft: Draft, paths: Iterable[Path], changes: Changes) -> None:
    """A bad file inside a folder is skipped; one that was asked for by name is an error."""
    for path in (path.resolve() for path in paths):
        if not path.is_dir():
            _add_file(draft, path, changes)
            continue
        if path == draft.root:
            raise InputError(f"{path} is the index itself; keep documents in another folder")
        for file in list_files(path, passing_over=draft.root):
            try:
                _add_file(draft, file, changes)
            except InputError as error:
                changes.skipped.append(str(error))
        for source in _sources_within(draft, path):
            if not Path(source).is_file():
                draft.drop(source)
                changes.removed.append(source)


def add_records(draft: Draft, records: Sequence[object], changes: Changes) -> None:
    """A record replaces an earlier one with its id."""
    new = list(read_records((f"document {n}", record) for n, record in enumerate(records, 1)))
    documents = dict.fromkeys(passage.document for passage in new)
    old = list(draft.passages(_GIVEN_DIRECTLY))
    draft.put(_GIVEN_DIRECTLY, chain((p for p in old if p.document not in documents), new))
    known = {passage.document for passage in old}
    for document in documents:
        (changes.updated if document in known else changes.added).append(document)


def remove(draft: Draft, targets: Iterable[str], sources_of: Callable[[str], set[str]]) -> Changes:
    """Each target is a file, a folder or a document id, and must match something."""
    whole: set[str] = set()
    partly: dict[str, set[str]] = {}
    for target in targets:
        files = _sources_within(draft, Path(target).resolve()) if target else []
        holders = sources_of(target)
        if not files and not holders:
            raise InputError(f"the index has no file, folder or document id {target!r}")
        if holders and Path(target).is_dir() and not target.endswith(("/", "\\")):
            files = []  # an id that happens to name a folder too must not take the folder along
        whole.update(files)
        for source in holders:
            partly.setdefault(source, set()).add(target)
    changes = Changes(removed=sorted(whole))
    for source in whole:
        draft.drop(source)
    for source in sorted(partly.keys() - whole):
        draft.put(source, (p for p in draft.passages(source) if p.document not in partly[source]))
        changes.removed += sorted(partly[source])
    return changes


def _add_file(draft: Draft, path: Path, changes: Changes) -> None:
    try:
        with path.open("rb") as file:
            fingerprint = file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    known = draft.sources.get(str(path))
    if known and known.fingerprint == fingerprint:
        changes.unchanged.append(str(path))
    else:
        draft.put(str(path), read_file(path), fingerprint)
        (changes.updated if known else changes.added).append(str(path))


def _sources_within(draft: Draft, path: Path) -> list[str]:
    return [source for source in draft.sources if source and Path(source).is_relative_to(path)]
