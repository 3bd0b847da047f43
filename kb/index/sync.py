"""Brings a draft into line with files, folders and records."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from stat import S_ISDIR
from typing import TYPE_CHECKING

from pyoxigraph import Triple

from kb.errors import InputError
from kb.index.archive import archive_names, archive_passages, archive_triples
from kb.index.changes import Additions, Changes
from kb.index.departures import Walk, settle
from kb.index.draft import Draft
from kb.index.files import add_file, mode_of, put
from kb.index.manifest import GIVEN_DIRECTLY
from kb.index.targets import in_real_folder
from kb.progress import counted
from kb.rdf.backend import from_rdflib
from kb.rdf.names import gather_names
from kb.rdf.wikibase import detect_vocabulary
from kb.readers.decoding import stating
from kb.readers.files import list_files
from kb.readers.records import read_records

if TYPE_CHECKING:
    import rdflib


def add(draft: Draft, additions: Additions) -> Changes:
    changes = Changes()
    with stating(additions.encoding):
        walks = [_walk(draft, path) for path in additions.paths]
        _add_files(draft, walks, additions.encoding, changes)
    settle(draft, walks, changes)
    if additions.records:
        _add_records(draft, additions.records, changes)
    for graph in additions.graphs:
        _add_graph(draft, graph, changes)
    if additions.endpoint:
        _add_endpoint(draft, additions.endpoint, changes)
    return changes


def _walk(draft: Draft, path: Path) -> Walk:
    given, real = os.path.abspath(path), os.path.realpath(path)
    if real == str(draft.root):
        raise InputError(f"{real} is the index itself; keep documents in another folder")
    if S_ISDIR(mode_of(Path(real))):
        files = list_files(Path(real), passing_over=draft.root)
        return Walk(given, real, list(map(str, files)), is_folder=True)
    if given != real and (link := in_real_folder(given)) in draft.sources:
        real = link  # a folder's sync has it under the link's name
    return Walk(given, real, [real], is_folder=False)


def _add_files(draft: Draft, walks: list[Walk], encoding: str | None, changes: Changes) -> None:
    """A bad file is skipped, and keeps its last good version. If it is all there is, it fails."""
    files = {file: walk for walk in walks for file in walk.files}
    is_lone = len(walks) == 1 and not walks[0].is_folder
    for name in files if is_lone else counted(files, "Reading", "files"):
        try:
            add_file(draft, Path(name), encoding, changes)
        except InputError as error:
            if is_lone:
                raise
            changes.skipped.append(str(error))
        if name in draft.sources:
            draft.sources[name].given = draft.spelled(files[name].as_given(name))


def _add_records(draft: Draft, records: Sequence[object], changes: Changes) -> None:
    """A record replaces an earlier one with its id."""
    new = list(read_records((f"document {n}", record) for n, record in enumerate(records, 1)))
    documents = dict.fromkeys(passage.document for passage in new)
    old = list(draft.passages(GIVEN_DIRECTLY))
    kept = (passage for passage in old if passage.document not in documents)
    draft.sources[GIVEN_DIRECTLY] = archive_passages(draft.root, chain(kept, new))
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
        put(draft, name, archive_triples(draft.root, triples), changes)
    except (ValueError, TypeError) as error:
        raise InputError(f"the rdflib graph is not valid RDF: {error}") from error


def _add_endpoint(draft: Draft, url: str, changes: Changes) -> None:
    """Copies only what things are called. The facts stay on the server."""
    from kb.rdf.endpoint import Endpoint

    backend = Endpoint(url)
    things = gather_names(backend, detect_vocabulary(backend))
    put(draft, url, archive_names(draft.root, things), changes)
