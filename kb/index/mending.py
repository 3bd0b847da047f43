"""Makes a damaged archive anew, from a store that holds the same or else from its file."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kb.errors import InputError, StoreError
from kb.index.archive import archive_names, archive_passages, archive_triples
from kb.index.changes import Changes
from kb.index.draft import Draft
from kb.index.files import add_file
from kb.index.manifest import GIVEN_DIRECTLY, Manifest, Source
from kb.index.triple_files import opened_store, triples_from
from kb.passage_store import PassageStore
from kb.rdf.name_index import NameIndex


def mend(draft: Draft, sound: Manifest, name: str) -> bool:
    """`sound` names only stores that are whole. False where there is no other copy."""
    damaged = sound.sources[name]
    try:
        copy = _from_store(draft.root, sound, name)
    except (StoreError, OSError, RuntimeError, ValueError):  # format 1 has no checksums to warn
        copy = None
    if copy and (copy.counts == damaged.counts or "triples" in copy.counts):
        draft.sources[name] = replace(damaged, archive=copy.archive)
    elif Path(name).is_absolute():
        with suppress(InputError):
            add_file(draft, Path(name), None, Changes(), anew=True)
    return draft.sources.get(name) != damaged


def described(name: str) -> str:
    return "the documents that were given directly" if name == GIVEN_DIRECTLY else name


def _from_store(root: Path, sound: Manifest, name: str) -> Source | None:
    counts, folders = sound.sources[name].counts, {n: s.folder for n, s in sound.stores.items()}
    if "passages" in counts and "passages" in folders:
        return archive_passages(root, PassageStore.open(root / folders["passages"]).of_source(name))
    if "names" in counts and name in folders:
        return archive_names(root, NameIndex.open(root / folders[name]).things())
    if "triples" in counts and "triples" in folders:
        triples = triples_from(opened_store(root / folders["triples"]), name)
        return archive_triples(root, triples) if triples else None
    return None
