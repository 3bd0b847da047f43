"""Which of an index's stores and archives can be trusted."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from kb.errors import StoreError, gist
from kb.index.archive import reading
from kb.index.checksums import bytes_in, damaged_file
from kb.index.manifest import Manifest
from kb.index.triple_files import opened_store
from kb.tantivy_folders import META, Searcher, is_by_this_tantivy
from kb.text.words import analyser_fingerprint

_WITHOUT_STEMS = ("triples", "vectors")
_NO_SCHEMA = 0  # a store with it is rebuilt from the archives
_CHECKED_ON_OPENING = 100_000_000  # bytes; a larger store is checked once reading it has failed
_log = logging.getLogger("hopgraph")


def for_reading(root: Path, manifest: Manifest, *, thorough: bool = False) -> Manifest:
    """Raises for a damaged store. One that is sound but of no use is left to be rebuilt."""
    useless = {}
    for name, store in manifest.stores.items():
        if not (folder := root / store.folder).is_dir():
            continue
        if (folder / META).exists() and not os.access(folder / META, os.R_OK):
            useless[name] = f"{folder / META} is its owner's alone"
            continue
        is_checked = thorough or bytes_in(folder) <= _CHECKED_ON_OPENING
        if is_checked and (file := damaged_file(root, manifest, store.folder)):
            raise StoreError.of_damage(file, "it has changed" if Path(file).exists() else "missing")
        if name not in _WITHOUT_STEMS and not _has_our_stems(folder, manifest):
            useless[name] = "the index was made with another version of tantivy"
    if useless:
        _log.warning(
            "Searching a copy in memory, since %s. `hopgraph add --repair` spares that wait.",
            min(useless.values()),
        )
    stores = {
        name: replace(store, schema=_NO_SCHEMA) if name in useless else store
        for name, store in manifest.stores.items()
    }
    return replace(manifest, stores=stores)


def damaged_stores(root: Path, manifest: Manifest) -> dict[str, str]:
    """For each, the file to blame. One that is whole may be of a format that cannot be opened."""
    found = {}
    for name, store in manifest.stores.items():
        if blamed := damaged_file(root, manifest, store.folder):
            found[name] = blamed
        elif not _opens(root / store.folder):
            found[name] = str(root / store.folder)
    return found


def outdated_stores(manifest: Manifest) -> set[str]:
    """Those with other stems, and those that have no checksums to show that they are whole."""
    is_restemmed = manifest.analyser != analyser_fingerprint()
    return {
        name
        for name, store in manifest.stores.items()
        if store.folder not in manifest.checksums or (is_restemmed and name not in _WITHOUT_STEMS)
    }


def damaged_archives(root: Path, manifest: Manifest) -> list[str]:
    """The sources that they belong to."""
    return [
        name
        for name, source in manifest.sources.items()
        if not _is_whole(root, manifest, source.archive)
    ]


def unopenable(root: Path, error: Exception) -> StoreError:
    if isinstance(error, PermissionError):
        return StoreError(f"cannot read {error.filename or root}: {error.strerror or error}")
    return StoreError.of_damage(f"the index at {root}", gist(error))


def _has_our_stems(folder: Path, manifest: Manifest) -> bool:
    if manifest.analyser:
        return manifest.analyser == analyser_fingerprint()
    return is_by_this_tantivy(folder)


def _opens(folder: Path) -> bool:
    try:
        if (folder / META).exists():
            Searcher.open(folder)
        for marker in folder.rglob("CURRENT"):  # RocksDB's
            opened_store(marker.parent)
    except (StoreError, OSError, RuntimeError):
        return False
    return True


def _is_whole(root: Path, manifest: Manifest, archive: str) -> bool:
    if archive in manifest.checksums:
        return not damaged_file(root, manifest, archive)
    try:
        with reading(root / archive) as file:  # gzip has a checksum of its own, at the end
            while file.read(1 << 20):
                pass
    except StoreError as error:
        if isinstance(error.__cause__, PermissionError):
            raise
        return False
    return True
