"""Finds an index's manifest. Where that is lost: its spare, or else what the archives tell."""

import logging
import os
from functools import cache
from itertools import chain
from pathlib import Path

from kb.errors import StoreError
from kb.index.manifest import ARCHIVES, MANIFEST, SPARE, Manifest, Source, replace_file

UNCLAIMED = "unclaimed"  # archives that no manifest names, and that may be an only copy
_ARCHIVE = f"{ARCHIVES}/{'[0-9a-f]' * 32}.*.gz"
_log = logging.getLogger("hopgraph")
_warn_once = cache(_log.warning)


def published(root: Path) -> Manifest:
    """For a reader, which changes nothing."""
    if manifest := Manifest.read(root / MANIFEST):
        return manifest
    spare = Manifest.read(root / SPARE)
    if spare and spare.generation:
        if manifest := Manifest.read(root / MANIFEST):  # a first `add` has just ended
            return manifest
        _warn_once(f"{_loss(root)}, so its spare is used; `hopgraph add --repair` restores it.")
        return spare
    if spare or not root.exists():
        raise StoreError(f"there is no index at {root}; `hopgraph add` makes one")
    if archives_in(root):
        raise StoreError(f"{_loss(root)}; `hopgraph add --repair` makes it anew from the archives")
    if (root / MANIFEST).exists():
        raise StoreError(f"{root / MANIFEST} is damaged, or is not hopgraph's")
    raise StoreError(f"{root} is not a hopgraph index: no {MANIFEST} in it")


def has_remains(root: Path) -> bool:
    """Whether the folder was an index, even if its manifest is lost."""
    return bool(Manifest.read(root / SPARE)) or bool(archives_in(root))


def restored(root: Path) -> tuple[Manifest, list[str]]:
    """For the writer: a manifest that accounts for every archive, and the files that it mended.

    A new index gets an empty spare before its first archive. So what a killed first `add` leaves
    is never taken for an index that has lost its manifest, nor the other way round.
    """
    manifest, spare = Manifest.read(root / MANIFEST), Manifest.read(root / SPARE)
    if manifest and not _has_its_archives(root, manifest):  # it may be an old one, from a backup
        if spare and spare.generation > manifest.generation and _has_its_archives(root, spare):
            manifest = None
        else:
            _set_aside_others(root, manifest)
    if manifest:
        if spare != manifest:
            replace_file(root / SPARE, manifest.encoded())
        return manifest, []
    manifest = spare or _from_archives(root)
    if not manifest.generation:
        replace_file(root / SPARE, manifest.encoded())
        return manifest, []
    _log.warning("%s, and is made anew from %s.", _loss(root), SPARE if spare else ARCHIVES)
    _set_aside_others(root, manifest)
    manifest.publish(root)
    return manifest, [str(root / MANIFEST)]


def set_aside(root: Path, archive: Path) -> Path:
    (root / UNCLAIMED).mkdir(exist_ok=True)
    return archive.replace(root / UNCLAIMED / archive.name)


def archives_in(root: Path) -> list[Path]:
    return list(root.glob(_ARCHIVE))


def _has_its_archives(root: Path, manifest: Manifest) -> bool:
    return all(os.path.exists(f"{root}/{source.archive}") for source in manifest.sources.values())


def _set_aside_others(root: Path, manifest: Manifest) -> None:
    named = {root / source.archive for source in manifest.sources.values()}
    if moved := [set_aside(root, archive) for archive in set(archives_in(root)) - named]:
        _log.warning(
            "%d archives do not say where they belong, and are kept in %s. If RDF, an endpoint or "
            "a document is missing now, add it again.",
            len(moved),
            root / UNCLAIMED,
        )


def _from_archives(root: Path) -> Manifest:
    """Passages name their source. Of two archives of one source, the later is taken."""
    from kb.index.archive import passage_counts, read_passages

    archives = sorted(archives_in(root), key=lambda path: path.stat().st_mtime_ns)
    manifest = Manifest(generation=1 if archives else 0)
    for archive in (path for path in archives if path.name.endswith(".jsonl.gz")):
        source = Source(f"{ARCHIVES}/{archive.name}", {"passages": 0})
        try:
            if first := next(passages := read_passages(root, source), None):
                source.counts = passage_counts(chain([first], passages))
                manifest.sources[first.source] = source
        except StoreError:
            continue  # it is damaged, or holds an endpoint's names
    return manifest


def _loss(root: Path) -> str:
    return f"{root / MANIFEST} is {'damaged' if (root / MANIFEST).exists() else 'missing'}"
