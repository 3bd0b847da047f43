"""Brings a draft generation into line with files, folders and records."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from hashlib import file_digest
from itertools import chain
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import TYPE_CHECKING

from pyoxigraph import Triple

from kb import readers
from kb.errors import InputError
from kb.index.archive import archive_names, archive_passages, archive_rdf_file, archive_triples
from kb.index.changes import Additions, Changes
from kb.index.generation import Draft
from kb.index.manifest import Source
from kb.index.targets import sources_within
from kb.progress import counted
from kb.rdf.backend import from_rdflib
from kb.rdf.files import is_rdf
from kb.rdf.names import gather_names
from kb.rdf.wikibase import detect_vocabulary
from kb.readers.decoding import stating
from kb.readers.files import list_files, read_file
from kb.readers.records import read_records

if TYPE_CHECKING:
    import rdflib

_GIVEN_DIRECTLY = ""  # the source of records that came from no file
_log = logging.getLogger("hopgraph")


def add(draft: Draft, additions: Additions) -> Changes:
    changes = Changes()
    _add_paths(draft, additions.paths, additions.encoding, changes)
    if additions.records:
        _add_records(draft, additions.records, changes)
    for graph in additions.graphs:
        _add_graph(draft, graph, changes)
    if additions.endpoint:
        _add_endpoint(draft, additions.endpoint, changes)
    return changes


def _add_paths(draft: Draft, paths: Sequence[Path], encoding: str | None, changes: Changes) -> None:
    """A bad file is skipped, and keeps its last good version. If it is all there is, it fails."""
    with stating(encoding):
        for path in (Path(os.path.realpath(path)) for path in paths):
            if path == draft.root:
                raise InputError(f"{path} is the index itself; keep documents in another folder")
            is_folder = S_ISDIR(_mode(path))
            files = list(list_files(path, passing_over=draft.root)) if is_folder else [path]
            for file in counted(files, "Reading", "files") if is_folder else files:
                try:
                    _add_file(draft, file, encoding, changes)
                except InputError as error:
                    if len(paths) == 1 and not is_folder:
                        raise
                    changes.skipped.append(str(error))
            _drop_missing(draft, path, set(map(str, files)), changes)


def _add_records(draft: Draft, records: Sequence[object], changes: Changes) -> None:
    """A record replaces an earlier one with its id."""
    new = list(read_records((f"document {n}", record) for n, record in enumerate(records, 1)))
    documents = dict.fromkeys(passage.document for passage in new)
    old = list(draft.passages(_GIVEN_DIRECTLY))
    kept = (passage for passage in old if passage.document not in documents)
    draft.sources[_GIVEN_DIRECTLY] = archive_passages(draft.root, chain(kept, new))
    known = {passage.document for passage in old}
    for document in documents:
        (changes.updated if document in known else changes.added).append(document)


def _add_graph(draft: Draft, graph: "rdflib.Graph", changes: Changes) -> None:
    """Copies the triples. The same graph, added again, replaces them."""
    name = f"rdflib:{graph.identifier}"
    draft.admit_triples(name)
    try:
        stated = graph.triples((None, None, None))
        triples = (Triple(*map(from_rdflib, triple)) for triple in stated)  # type: ignore[arg-type]
        _put(draft, name, archive_triples(draft.root, triples), changes)
    except (ValueError, TypeError) as error:
        raise InputError(f"the rdflib graph is not valid RDF: {error}") from error


def _add_endpoint(draft: Draft, url: str, changes: Changes) -> None:
    """Copies only what things are called. The facts stay on the server."""
    from kb.rdf.endpoint import Endpoint

    backend = Endpoint(url)
    things = gather_names(backend, detect_vocabulary(backend))
    _put(draft, url, archive_names(draft.root, things), changes)


def remove(draft: Draft, targets: Iterable[str], sources_of: Callable[[str], set[str]]) -> Changes:
    """Each target is a file, a folder or a document id, and must match something."""
    whole: set[str] = set()
    partly: dict[str, set[str]] = {}
    for target in targets:
        files = sources_within(draft.sources, Path(target).resolve()) if target else []
        files = [target] if target and target in draft.sources else files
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
        del draft.sources[source]
    for source in sorted(partly.keys() - whole):
        kept = (p for p in draft.passages(source) if p.document not in partly[source])
        draft.sources[source] = archive_passages(draft.root, kept)
        changes.removed += sorted(partly[source])
    return changes


def _drop_missing(draft: Draft, folder: Path, listed: set[str], changes: Changes) -> None:
    """A hidden file that was added by name is not listed, and stays."""
    arrivals = {draft.sources[name].fingerprint: name for name in changes.added}
    for source in sources_within(draft.sources, folder):
        if source not in listed and not os.path.isfile(source):
            if new_name := arrivals.pop(draft.sources.pop(source).fingerprint, None):
                changes.added.remove(new_name)
                changes.renamed.append(f"{source} -> {new_name}")
            else:
                changes.removed.append(source)


def _mode(path: Path) -> int:
    try:
        return path.stat().st_mode
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _add_file(draft: Draft, path: Path, encoding: str | None, changes: Changes) -> None:
    if not S_ISREG(_mode(path)):
        raise InputError(f"{path}: not an ordinary file")
    try:
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    name, known = str(path), draft.sources.get(str(path))
    if known and known.fingerprint.startswith(digest):
        # Without a stated encoding, a file keeps the one that it was read with.
        encoding = encoding or known.fingerprint.partition(" ")[2]
    fingerprint = f"{digest} {encoding or ''}".rstrip()
    is_current = known and (known.reader == readers.VERSION or is_rdf(path))
    if known and known.fingerprint == fingerprint and is_current:
        changes.unchanged.append(name)
        return
    source = _read_rdf(draft, path) if is_rdf(path) else _read_documents(draft, path, encoding)
    if source is None:
        _log.warning("%s: no text in it, so it was not added", path)
        changes.empty.append(name)
        changes.removed += [name] if draft.sources.pop(name, None) else []
        return
    _put(draft, name, replace(source, fingerprint=fingerprint, reader=readers.VERSION), changes)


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


def _put(draft: Draft, name: str, source: Source, changes: Changes) -> None:
    (changes.updated if name in draft.sources else changes.added).append(name)
    draft.sources[name] = source
