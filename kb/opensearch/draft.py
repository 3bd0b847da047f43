"""Applies a sync to OpenSearch, in an order that the next `add` can complete if it is cut off."""

import logging
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from kb.errors import InputError, ServiceError
from kb.http import Busy
from kb.index.archive import archive_passages, read_names
from kb.index.draft import Draft
from kb.index.manifest import Manifest, Source
from kb.index.vector_stores import Plan, plan_vectors
from kb.opensearch import documents
from kb.opensearch.connection import Connection, Json
from kb.opensearch.documents import term
from kb.opensearch.header import Header
from kb.opensearch.vectors import stored_vectors, vector_fields
from kb.passage import Passage
from kb.passage_store import digest, passage_from_json
from kb.progress import counted
from kb.rdf.name_index import named_from_json
from kb.rdf.names import Named
from kb.text.words import analyser_fingerprint
from kb.vector_store import has_meaning
from kb.vectors import VectorLog, embedded_text, no_model

_PER_REQUEST, _SOURCES_PER_DELETE, _DELETES = 500, 200, 20_000
_log = logging.getLogger("hopgraph")


class RemoteDraft(Draft):
    """`root` is a scratch folder, where new content waits until it is published."""

    def __init__(self, connection: Connection, root: Path, published: Manifest) -> None:
        super().__init__(root, published, connection.url)
        self._connection = connection
        self.rejected: list[str] = []  # one message for each item that the server refused
        self._log: VectorLog | None = None
        self._keeps_vectors = True

    @property
    def has_new_passages(self) -> bool:
        return bool(Manifest(sources=self.sources).changes_since(self._published, "passages")[1])

    def admit_triples(self, name: str) -> None:
        raise InputError(f"{name}: OpenSearch holds no RDF; load it into a SPARQL server")

    def sources_of(self, document: str) -> set[str]:
        return sources_of(self._connection, document)

    def passages(self, source: str) -> Iterator[Passage]:
        if self._is_only_published(source):
            return published_passages(self._connection, source)
        return super().passages(source)

    def without(self, source: str, documents: Collection[str]) -> Source:
        kept = (passage for passage in self.passages(source) if passage.document not in documents)
        return archive_passages(self.root, kept)

    def publish(self, header: Header) -> Header:
        """A source has no fingerprint while it changes, so that a cut-off change is made again."""
        plan = self._plan_vectors(header.model)
        is_restemmed = header.analyser != analyser_fingerprint()
        if is_restemmed:
            _log.warning("Sending the whole index again, as this version of tantivy stems it.")
        old, new = self._published.sources, self.sources
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        self._record({n: replace(old.get(n) or new[n], fingerprint="") for n in changed})
        sent = list(old | new) if is_restemmed or (plan and plan.is_anew) else changed
        content = ((name, d) for name in sent if name in new for d in self._documents(name))
        refused = self._write(counted(content, "Sending", "passages"))
        done = [name for name in changed if name not in refused]
        for start in range(0, len(done), _SOURCES_PER_DELETE):
            self._delete_outdated(done[start : start + _SOURCES_PER_DELETE])
        alike = (name for name in new if old.get(name) == new[name])
        respelled = [name for name in alike if old[name].given != new[name].given]
        self._record({name: new.get(name) for name in done + respelled})
        if refused.difference(changed):  # only the header can have these sent again
            return header
        return header._replace(
            analyser=analyser_fingerprint(), model=plan.model if plan else header.model
        )

    def _plan_vectors(self, made_by: str) -> Plan | None:
        """A source whose counts gain "vectors" has changed, and so is sent, with them."""
        new = Manifest(sources=self.sources)
        lacking = {n: s for n, s in new.holding("passages").items() if "vectors" not in s.counts}
        total = new.count("passages")
        missing = max(total - self._published.count("vectors"), 1) if lacking else 0
        if not (plan := plan_vectors(self._embed, self._vectors_asked, made_by, missing, total)):
            return None
        sent = [name for name in lacking if name in self._published.sources and not plan.is_anew]
        starts = range(0, len(sent), _SOURCES_PER_DELETE)
        groups = (sent[start : start + _SOURCES_PER_DELETE] for start in starts)
        known = [stored_vectors(self._connection, group) for group in groups]
        self._log, self._keeps_vectors = VectorLog(None, plan.embed, known), not plan.is_anew
        for source in lacking.values():
            source.counts["vectors"] = source.counts["passages"]
        return plan

    def _passage_documents(self, name: str) -> Iterator[Json]:
        left, log, source = self.passages(name), self._log, self.sources[name]
        if "vectors" not in source.counts:
            log = None
        elif self._keeps_vectors and source == self._published.sources.get(name):
            log = VectorLog(None, no_model, [stored_vectors(self._connection, [name])])
        while batch := list(islice(left, _PER_REQUEST)):
            wanted = list(filter(has_meaning, batch)) if log else []
            records = log(list(map(embedded_text, wanted))) if log else ()
            fields = dict(zip((p.key for p in wanted), map(vector_fields, records), strict=True))
            yield from (documents.passage_document(p) | fields.get(p.key, {}) for p in batch)

    def _documents(self, name: str) -> Iterator[Json]:
        source = self.sources[name]
        made = self._passage_documents(name)
        if "names" in source.counts:
            made = (documents.thing_document(name, thing) for thing in self._things(name))
        return (d | {"source": digest(name), "version": source.archive} for d in made)

    def _things(self, url: str) -> Iterable[Named]:
        if not self._is_only_published(url):
            return read_names(self.root, self.sources[url])
        own = term("source", digest(url))
        return self._connection.every(own, lambda fields: named_from_json(fields["payload"]))

    def _is_only_published(self, source: str) -> bool:
        published, own = self._published.sources.get(source), self.sources.get(source)
        return bool(published and own and published.archive == own.archive)

    def _record(self, sources: dict[str, Source | None]) -> None:
        """Writes these lines of the manifest, or deletes them."""
        lines = (
            (name, documents.source_document(name, s) if s else {"_id": documents.source_id(name)})
            for name, s in sources.items()
        )
        if self._write(lines):
            raise ServiceError(f"{self._connection.url} cannot be written: {self.rejected[-1]}")

    def _write(self, items: Iterable[tuple[str, Json]]) -> set[str]:
        """Returns the sources that had an item refused. An item with only an id is deleted."""
        connection, refused, left = self._connection, set(), iter(items)
        for batch in iter(lambda: list(islice(left, _PER_REQUEST)), []):
            errors = connection.call(lambda: self._bulk([item for _, item in batch]))  # noqa: B023
            for (source, item), error in zip(batch, errors, strict=True):
                if error:
                    refused.add(source)
                    self.rejected.append(f"{_described(source, item)}: {error}")
        connection.refresh()
        return refused

    def _bulk(self, items: list[Json]) -> list[str | None]:
        """Sending a batch twice does no harm, since every item has its id."""
        lines: list[Json] = []
        for item in items:
            fields, place = {k: v for k, v in item.items() if k != "_id"}, {"_id": item["_id"]}
            lines += [{"index": place}, fields] if fields else [{"delete": place}]
        reply = self._connection.client.bulk(body=lines, index=self._connection.name)
        results = [result for item in reply["items"] for result in item.values()]
        for result in results:
            self._connection.refuse_if_blocked(result.get("error", {}))
        if any(result["status"] == 429 for result in results):
            raise Busy("HTTP 429", None)
        errors = (result.get("error") for result, _ in zip(results, items, strict=True))
        return [error and f"{error['type']}, {error.get('reason', '')[:200]}" for error in errors]

    def _delete_outdated(self, names: list[str]) -> None:
        current = [self.sources[name].archive for name in names if name in self.sources]
        own, kept = {"terms": {"source": list(map(digest, names))}}, {"terms": {"version": current}}
        body = {"query": {"bool": {"filter": own, "must_not": kept}}, "max_docs": _DELETES}
        client, index = self._connection.client, self._connection.name

        def delete_some() -> int:
            return int(client.delete_by_query(index=index, body=body, refresh=True)["deleted"])

        while self._connection.call(delete_some) == _DELETES:  # in steps that fit the time-out
            pass


def published_passages(connection: Connection, source: str) -> Iterator[Passage]:
    own = {"bool": {"filter": [term("kind", "passage"), term("source", digest(source))]}}
    return connection.every(own, lambda f: passage_from_json(f["payload"]))


def sources_of(connection: Connection, document: str) -> set[str]:
    own = term("document", digest(document))
    return set(connection.every(own, lambda f: passage_from_json(f["payload"]).source))


def _described(source: str, item: Json) -> str:
    if item.get("kind") != "passage":
        return source
    return f"{source or 'a document'}, passage {passage_from_json(item['payload']).id}"
