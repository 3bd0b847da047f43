"""Reads one file into a draft, unless the draft has it as it is."""

import logging
from hashlib import file_digest
from itertools import chain
from pathlib import Path
from stat import S_ISREG

from kb import readers
from kb.errors import InputError
from kb.index.archive import archive_passages, archive_rdf_file
from kb.index.changes import Changes
from kb.index.draft import Draft
from kb.index.manifest import Source
from kb.rdf.files import is_rdf
from kb.readers.decoding import stating
from kb.readers.files import read_file

_log = logging.getLogger("hopgraph")


def add_file(
    draft: Draft, path: Path, encoding: str | None, changes: Changes, *, anew: bool = False
) -> None:
    if not S_ISREG(mode_of(path)):
        raise InputError(f"{path}: not an ordinary file")
    try:
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    name, known = str(path), draft.sources.get(str(path))
    # Without a stated encoding, a file keeps the one that it was read with, even if it has moved.
    if known and known.fingerprint.startswith(digest):
        encoding = encoding or known.fingerprint.partition(" ")[2]
    else:
        encoding = encoding or draft.encodings.get(digest)
    fingerprint = f"{digest} {encoding or ''}".rstrip()
    is_current = known and not anew and (known.reader == readers.VERSION or is_rdf(path))
    if known and known.fingerprint == fingerprint and is_current:
        changes.unchanged.append(name)
        return
    source = _read_rdf(draft, path) if is_rdf(path) else _read_documents(draft, path, encoding)
    if source is None:
        _log.warning("%s: no text in it, so it was not added", path)
        changes.empty.append(name)
        changes.removed += [name] if draft.sources.pop(name, None) else []
        return
    source.fingerprint, source.reader = fingerprint, readers.VERSION
    source.given = known.given if known else ""
    put(draft, name, source, changes)


def put(draft: Draft, name: str, source: Source, changes: Changes) -> None:
    (changes.updated if name in draft.sources else changes.added).append(name)
    draft.sources[name] = source


def mode_of(path: Path) -> int:
    try:
        return path.stat().st_mode
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _read_rdf(draft: Draft, path: Path) -> Source:
    draft.admit_triples(str(path))
    return archive_rdf_file(draft.root, path)


def _read_documents(draft: Draft, path: Path, encoding: str | None) -> Source | None:
    with stating(encoding or None):
        passages = read_file(path)
        opening = []
        for passage in passages:
            opening.append(passage)
            if passage.text or passage.redirect:
                return archive_passages(draft.root, chain(opening, passages))
    return None
