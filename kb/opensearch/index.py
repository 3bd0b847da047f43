"""An index in OpenSearch, as the rest of hopgraph uses it. Nothing is kept between questions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kb.errors import StoreError
from kb.index import sync
from kb.index.changes import Additions, Changes
from kb.index.index import Generation
from kb.index.manifest import Manifest
from kb.index.targets import chosen_passages
from kb.opensearch.connection import Connection, Json, NoIndex
from kb.opensearch.documents import FORMAT, MAPPINGS, SETTINGS, read_source, term
from kb.opensearch.draft import RemoteDraft, published_passages
from kb.opensearch.stores import RemotePassages, RemoteThings
from kb.passage import Passage
from kb.passage_store import digest, passage_from_json
from kb.rdf.names import NameSource


class OpenSearchIndex:
    def __init__(self, url: str) -> None:
        self._connection = Connection(url)

    def add(self, additions: Additions) -> Changes:
        with self._draft(self._manifest_or_new()) as draft:
            changes = sync.add(draft, additions)
            self._make_writable()
            draft.publish()
        changes.skipped += draft.rejected
        return changes

    def remove(self, targets: list[str]) -> Changes:
        with self._draft(self._latest_manifest()) as draft:
            changes = sync.remove(draft, targets, self._sources_of)
            self._make_writable()
            draft.publish()
        changes.skipped += draft.rejected
        return changes

    def info(self) -> dict[str, int]:
        return self._manifest().summary() | {"format": self._check()}

    def passages(self, targets: list[str]) -> Iterator[Passage]:
        def passages_in(source: str) -> list[Passage]:
            stored = published_passages(self._connection, source)
            return sorted(stored, key=lambda passage: (passage.document, passage.position))

        return chosen_passages(self._manifest().sources, targets, passages_in, self._sources_of)

    def current(self) -> Generation:
        self._check()

        def read(reply: Json) -> tuple[int, list[str]]:
            urls = [read_source(hit["_source"])[0] for hit in reply["hits"]["hits"]]
            return reply["hits"]["total"]["value"], urls

        passages = {"query": term("kind", "passage"), "size": 0, "track_total_hits": True}
        both: list[Json] = [passages, {"query": term("kind", "endpoint")}]
        (size, _), (_, urls) = self._connection.search_each(both, read)
        names: dict[str, NameSource] = {url: RemoteThings(self._connection, url) for url in urls}
        return Generation(RemotePassages(self._connection, size), size, None, names)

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

    def _make_writable(self) -> None:
        """Creates the index, or raises its format. Shards and replicas are left to the cluster."""
        connection, body = self._connection, {"settings": SETTINGS, "mappings": MAPPINGS}
        indices, meta = connection.client.indices, {"_meta": MAPPINGS["_meta"]}
        try:
            if self._check() < FORMAT:
                connection.call(lambda: indices.put_mapping(index=connection.name, body=meta))
        except NoIndex:
            connection.call(lambda: indices.create(index=connection.name, body=body))

    def _check(self) -> int:
        """Refuses an index that hopgraph did not make. Returns its format."""
        connection = self._connection

        def formats() -> list[int]:
            indexes = connection.client.indices.get_mapping(index=connection.name).values()
            return [int(i["mappings"].get("_meta", {}).get("hopgraph_format", 0)) for i in indexes]

        found = connection.call(formats)
        if len(found) != 1 or not found[0]:
            raise StoreError(f"{connection.url} is not a hopgraph index; choose another name")
        if found[0] > FORMAT:
            raise StoreError(f"{connection.url} has the newer format {found[0]}; upgrade hopgraph")
        return found[0]
