"""An index in OpenSearch, as the rest of hopgraph uses it. No content is kept here."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from kb.errors import StoreError
from kb.index import removal, sync
from kb.index.changes import Additions, Changes
from kb.index.index import Generation
from kb.index.manifest import Manifest
from kb.index.targets import chosen_passages
from kb.opensearch.connection import Connection, Json, NoIndex
from kb.opensearch.corrections import RemoteCorrections
from kb.opensearch.documents import FORMAT, MANIFEST_LINES, MAPPINGS, SETTINGS, read_source, term
from kb.opensearch.draft import RemoteDraft, published_passages, sources_of
from kb.opensearch.header import Header, Headers
from kb.opensearch.stores import RemotePassages, RemoteThings
from kb.opensearch.vectors import create_with_vectors, warn_of_no_field
from kb.passage import Passage, in_order
from kb.rdf.names import NameSource
from kb.text.words import analyser_fingerprint
from kb.vectors import Embed, only_if_same

_warn_once = cache(logging.getLogger("hopgraph").warning)

_MOST_ENDPOINTS = 1000  # a search gives ten unless it is told


class OpenSearchIndex:
    def __init__(self, url: str, embed: Embed | None = None) -> None:
        self._connection, self._embed = Connection(url), embed
        self.corrections = RemoteCorrections(self._connection)
        self._headers = Headers(self._connection)
        self._checked = cache(only_if_same)

    def add(self, additions: Additions) -> Changes:
        manifest = self._latest_manifest() if additions.repair else self._manifest_or_new()
        with self._draft(manifest) as draft:
            changes = sync.add(draft, additions)
            if (header := self._make_writable(with_vectors=bool(self._embed))).takes_vectors:
                draft.allow_vectors(self._embed, additions.vectors)
            elif self._embed and additions.vectors is not False and draft.has_new_passages:
                warn_of_no_field(self._connection)
            self._publish(draft, header)
        changes.skipped += draft.rejected
        return changes

    def remove(self, targets: list[str]) -> Changes:
        with self._draft(self._latest_manifest()) as draft:
            changes = removal.remove(draft, targets)
            self._publish(draft, self._make_writable(with_vectors=False))
        changes.skipped += draft.rejected
        return changes

    def info(self) -> dict[str, int]:
        manifest = self._manifest()
        counts = {"vectors": manifest.count("vectors"), "format": self._headers.read().format}
        return manifest.summary() | counts

    def fingerprints(self) -> dict[str, str]:
        return self._manifest().fingerprints()

    def passages(self, targets: list[str], *, resolve: bool = True) -> Iterator[Passage]:
        def passages_in(source: str) -> list[Passage]:
            return in_order(published_passages(self._connection, source))

        holders = partial(sources_of, self._connection)
        return chosen_passages(self._manifest().sources, targets, passages_in, holders, resolve)

    def triples(self) -> Iterator[str]:
        return iter(())

    def current(self) -> Generation:
        self._check_stems(header := self._headers.read())
        embed = self._embed if header.takes_vectors else None

        def read(reply: Json) -> tuple[int, list[str]]:
            urls = [read_source(hit["_source"])[0] for hit in reply["hits"]["hits"]]
            return reply["hits"]["total"]["value"], urls

        passages = {"query": term("kind", "passage"), "size": 0, "track_total_hits": True}
        both: list[Json] = [passages, {"query": term("kind", "endpoint"), "size": _MOST_ENDPOINTS}]
        (size, _), (_, urls) = self._connection.search_each(both, read)
        names: dict[str, NameSource] = {url: RemoteThings(self._connection, url) for url in urls}
        return Generation(
            RemotePassages(self._connection, size, embed and self._checked(embed, header.model)),
            size,
            None,
            names,
        )

    def check(self) -> None:
        """The server sees to its own files."""

    def close(self) -> None:
        self._connection.client.close()

    @contextmanager
    def _draft(self, published: Manifest) -> Iterator[RemoteDraft]:
        with TemporaryDirectory(prefix="hopgraph-") as scratch:
            yield RemoteDraft(self._connection, Path(scratch), published)

    def _manifest(self) -> Manifest:
        self._headers.read()
        lines = self._connection.every(MANIFEST_LINES, read_source)
        return Manifest(sources=dict(lines))

    def _latest_manifest(self) -> Manifest:
        """With what a writer that was cut off left unrefreshed."""
        self._headers.read()
        self._connection.refresh()
        return self._manifest()

    def _manifest_or_new(self) -> Manifest:
        try:
            return self._latest_manifest()
        except NoIndex:
            return Manifest()

    def _publish(self, draft: RemoteDraft, header: Header) -> None:
        if (published := draft.publish(header)._replace(format=FORMAT)) != header:
            self._headers.write(published)

    def _make_writable(self, *, with_vectors: bool) -> Header:
        """Creates the index, or raises its format. Shards and replicas are left to the cluster."""
        connection, body = self._connection, {"settings": SETTINGS, "mappings": MAPPINGS}
        indices, meta = connection.client.indices, {"_meta": MAPPINGS["_meta"]}
        try:
            header = self._headers.read()
        except NoIndex:
            takes_vectors = with_vectors and create_with_vectors(connection, SETTINGS, MAPPINGS)
            if not takes_vectors:
                connection.call(lambda: indices.create(index=connection.name, body=body))
            self._headers.write(header := Header(FORMAT, takes_vectors, analyser_fingerprint()))
        if header.format < FORMAT:
            connection.call(lambda: indices.put_mapping(index=connection.name, body=meta))
        return header

    def _check_stems(self, header: Header) -> None:
        url, cure = self._connection.url, "`hopgraph add --repair` sends it again"
        if not header.analyser:
            _warn_once(
                f"{url} may miss words if tantivy has been upgraded since it was made; {cure}."
            )
        elif header.analyser != analyser_fingerprint():
            raise StoreError(
                f"{url} was made with a version of tantivy that stems otherwise; {cure}"
            )
