"""Each source's content, gzipped in a plain form: the copy that outlives any store's library."""

import gzip
import os
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedWriter
from pathlib import Path
from typing import IO
from uuid import uuid4

import orjson
from pyoxigraph import RdfFormat, Triple, parse, serialize

from kb.errors import StoreError, gist
from kb.index.manifest import ARCHIVES, Source
from kb.passage import Passage
from kb.passage_store import passage_from_json, passage_to_json
from kb.progress import counted
from kb.rdf.files import blaming, opened_rdf, rdf_format
from kb.rdf.name_index import named_from_json, named_to_json
from kb.rdf.names import Named
from kb.readers.compression import opened


def archive_passages(root: Path, passages: Iterable[Passage]) -> Source:
    with _new_archive(root, "jsonl") as (name, lines):
        written = (p for p in passages if lines.write(passage_to_json(p) + b"\n"))
        return Source(name, passage_counts(written))


def archive_without(root: Path, source: Source, documents: Collection[str]) -> Source:
    """A copy. Its lines are not made into passages, which would take most of the time."""
    gone = []
    with _new_archive(root, "jsonl") as (name, copy):
        for line in _lines(root / source.archive):
            if orjson.loads(line)["document"] in documents:
                gone.append(passage_from_json(line))
            else:
                copy.write(line)
    return Source(name, {what: source.counts[what] - n for what, n in passage_counts(gone).items()})


def passage_counts(passages: Iterable[Passage]) -> dict[str, int]:
    counts = {"documents": 0, "passages": 0}
    for passage in passages:
        counts["documents"] += passage.position == 0 and not passage.redirect
        counts["passages"] += not passage.redirect
    return counts


def archive_names(root: Path, things: Iterable[Named]) -> Source:
    with _new_archive(root, "jsonl") as (name, lines):
        written = sum(bool(lines.write(named_to_json(thing) + b"\n")) for thing in things)
    return Source(name, {"names": written})


def archive_triples(root: Path, triples: Iterable[Triple]) -> Source:
    counts = {"triples": 0}

    def counting() -> Iterator[Triple]:
        for counts["triples"], triple in enumerate(triples, 1):
            yield triple

    with _new_archive(root, "nt") as (name, file):
        serialize(counting(), file, RdfFormat.N_TRIPLES)
    return Source(name, counts)


def archive_rdf_file(root: Path, path: Path) -> Source:
    """Checks the whole file first. Turtle is kept as it is, which is far quicker to load."""
    if rdf_format(path) != RdfFormat.TURTLE:
        return archive_triples(root, _triples(path))
    with _new_archive(root, "ttl") as (name, file):
        for block in _blocks(path):
            file.write(block)
    with blaming(path), opened(root / name) as copy:
        quads = parse(copy, RdfFormat.TURTLE, base_iri=path.as_uri())
        return Source(name, {"triples": sum(1 for _ in counted(quads, path.name, "triples"))})


def read_passages(root: Path, source: Source) -> Iterator[Passage]:
    if "passages" in source.counts:
        with reading(root / source.archive) as lines:
            yield from map(passage_from_json, lines)


def passages_only_in(root: Path, source: Source, other: Source | None) -> Iterator[Passage]:
    """Those that the other version of a source lacks. The rest are not even parsed."""
    shared = set(map(hash, _lines(root / other.archive))) if other else set()
    with reading(root / source.archive) as lines:
        yield from (passage_from_json(line) for line in lines if hash(line) not in shared)


def read_rows(root: Path, source: Source) -> Iterator[Passage]:
    """The passages that are rows of tables. The others are not even parsed."""
    with reading(root / source.archive) as lines:
        yield from (passage_from_json(line) for line in lines if b'"row":' in line)


def read_names(root: Path, source: Source) -> Iterator[Named]:
    with reading(root / source.archive) as lines:
        yield from map(named_from_json, lines)


@contextmanager
def reading(archive: Path) -> Iterator[IO[bytes]]:
    try:
        if not archive.stat().st_size:  # gzip takes that for an archive of nothing
            raise EOFError("it is empty")
        with opened(archive) as file:
            yield file
    except PermissionError as error:
        raise StoreError(f"cannot read {archive}: {error.strerror}") from error
    except FileNotFoundError as error:
        raise StoreError.of_damage(archive, "it is missing") from error
    except (OSError, EOFError, zlib.error, ValueError, TypeError, SyntaxError) as error:
        raise StoreError.of_damage(archive, gist(error)) from error


def _lines(archive: Path) -> Iterator[bytes]:
    with reading(archive) as lines:
        yield from lines


def _triples(path: Path) -> Iterator[Triple]:
    """Named graphs are merged into one."""
    with blaming(path), opened_rdf(path) as file:
        quads = parse(file, rdf_format(path), base_iri=path.as_uri())
        yield from (quad.triple for quad in counted(quads, path.name, "triples"))


def _blocks(path: Path) -> Iterator[bytes]:
    with blaming(path), opened_rdf(path) as file:
        yield from iter(lambda: file.read(1 << 20), b"")


@contextmanager
def _new_archive(root: Path, form: str) -> Iterator[tuple[str, IO[bytes]]]:
    name = f"{ARCHIVES}/{uuid4().hex}.{form}.gz"
    (root / ARCHIVES).mkdir(exist_ok=True)
    with (root / name).open("wb") as file:
        with (
            gzip.open(file, "wb", compresslevel=1) as packed,
            BufferedWriter(packed, 1 << 18) as buffer,
        ):
            yield name, buffer
        file.flush()
        os.fsync(file.fileno())
