"""An index in OpenSearch, as the rest of hopgraph uses it. Nothing is kept between questions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kb.errors import StoreError
from kb.index import sync
from kb.index.changes import Additions, Changes
from kb.index.index import Generation
from kb.index.manifest import Manifest
from kb.index.targets import chosen_passages
from kb.opensearch.connection import Connection, Json, NoIndex
from kb.opensearch.corrections import RemoteCorrections
from kb.opensearch.documents import FORMAT, MAPPINGS, SETTINGS, read_source, term
from kb.opensearch.draft import RemoteDraft, published_passages
from kb.opensearch.stores import RemotePassages, RemoteThings
from kb.opensearch.vectors import FIELD, create_with_vectors, warn_of_no_field
from kb.passage import Passage
from kb.passage_store import digest, passage_from_json
from kb.rdf.names import NameSource
from kb.vectors import Embed


class _Mapped(NamedTuple):
    format: int
    takes_vectors: bool


class OpenSearchIndex:
    def __init__(self, url: str, embed: Embed | None = None) -> None:
        self._connection, self._embed = Connection(url), embed
        self.corrections = RemoteCorrections(self._connection)

    def add(self, additions: Additions) -> Changes:
        with self._draft(self._manifest_or_new()) as draft:
            changes = sync.add(draft, additions)
            if self._make_writable(with_vectors=bool(self._embed)):
                draft.allow_vectors(self._embed, additions.vectors)
            elif self._embed and additions.vectors is not False and draft.has_new_passages:
                warn_of_no_field(self._connection)
            draft.publish()
        changes.skipped += draft.rejected
        return changes

    def remove(self, targets: list[str]) -> Changes:
        with self._draft(self._latest_manifest()) as draft:
            changes = sync.remove(draft, targets, self._sources_of)
            self._make_writable(with_vectors=False)
            draft.publish()
        changes.skipped += draft.rejected
        return changes

    def info(self) -> dict[str, int]:
        manifest = self._manifest()
        counts = {"vectors": manifest.count("vectors"), "format": self._check().format}
        return manifest.summary() | counts

    def fingerprints(self) -> dict[str, str]:
        return self._manifest().fingerprints()

    def passages(self, targets: list[str], *, resolve: bool = True) -> Iterator[Passage]:
        def passages_in(source: str) -> list[Passage]:
            stored = published_passages(self._connection, source)
            return sorted(stored, key=lambda passage: (passage.document, passage.position))

        return chosen_passages(
            self._manifest().sources, targets, passages_in, self._sources_of, resolve
        )

    def triples(self) -> Iterator[str]:
        return iter(())

    def current(self) -> Generation:
        embed = self._embed if self._check().takes_vectors else None

        def read(reply: Json) -> tuple[int, list[str]]:
            urls = [read_source(hit["_source"])[0] for hit in reply["hits"]["hits"]]
            return reply["hits"]["total"]["value"], urls

        passages = {"query": term("kind", "passage"), "size": 0, "track_total_hits": True}
        both: list[Json] = [passages, {"query": term("kind", "endpoint")}]
        (size, _), (_, urls) = self._connection.search_each(both, read)
        names: dict[str, NameSource] = {url: RemoteThings(self._connection, url) for url in urls}
        return Generation(RemotePassages(self._connection, size, embed), size, None, names)

    def close(self) -> None:
        self._connection.client.close()

    @contextmanager
    def _draft(self, published: Manifest) -> Iterator[RemoteDraft]:
        with TemporaryDirectory(prefix="hopgraph-") as scratch:
            yield RemoteDraft(self._connection, Path(scratch), published)

    def _manifest(self) -> Manifest:
        self._check()
        lines = self._connection.every({"terms": {"kind": ["file", "endpoint"]}}, read_source)
        return Manifest(sources=dict(lines))

    def _latest_manifest(self) -> Manifest:
        """With what a writer that was cut off left unrefreshed."""
        self._check()
        self._connection.refresh()
        return self._manifest()

    def _manifest_or_new(self) -> Manifest:
        try:
            return self._latest_manifest()
        except NoIndex:
            return Manifest()

    def _sources_of(self, document: str) -> set[str]:
        own = term("document", digest(document))
        return set(self._connection.every(own, lambda f: passage_from_json(f["payload"]).source))

    def _make_writable(self, *, with_vectors: bool) -> bool:
        """Creates the index, or raises its format, and says whether it takes vectors.

        Shards and replicas are left to the cluster.
        """
        connection, body = self._connection, {"settings": SETTINGS, "mappings": MAPPINGS}
        indices, meta = connection.client.indices, {"_meta": MAPPINGS["_meta"]}
        try:
            if (found := self._check()).format < FORMAT:
                connection.call(lambda: indices.put_mapping(index=connection.name, body=meta))
            return found.takes_vectors
        except NoIndex:
            if with_vectors and create_with_vectors(connection, SETTINGS, MAPPINGS):
                return True
            connection.call(lambda: indices.create(index=connection.name, body=body))
            return False

    def _check(self) -> _Mapped:
        """Refuses an index that hopgraph did not make."""
        connection = self._connection

        def read(mappings: Json) -> _Mapped:
            version = int(mappings.get("_meta", {}).get("hopgraph_format", 0))
            return _Mapped(version, FIELD in mappings.get("properties", ()))

        def mapped() -> list[_Mapped]:
            indexes = connection.client.indices.get_mapping(index=connection.name).values()
            return [read(index["mappings"]) for index in indexes]

        found = connection.call(mapped)
        if len(found) != 1 or not found[0].format:
            raise StoreError(f"{connection.url} is not a hopgraph index; choose another name")
        if (version := found[0].format) > FORMAT:
            raise StoreError(f"{connection.url} has the newer format {version}; upgrade hopgraph")
        return found[0]
