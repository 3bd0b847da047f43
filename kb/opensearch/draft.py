"""Applies a sync to OpenSearch, in an order that the next `add` can complete if it is cut off."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from kb.errors import InputError, ServiceError
from kb.http import Busy
from kb.index.archive import read_names
from kb.index.generation import Draft
from kb.index.manifest import Manifest, Source
from kb.opensearch import documents
from kb.opensearch.connection import Connection, Json
from kb.opensearch.documents import term
from kb.passage import Passage
from kb.passage_store import digest, passage_from_json
from kb.progress import counted

_PER_REQUEST, _SOURCES_PER_DELETE, _DELETES = 500, 200, 20_000


class RemoteDraft(Draft):
    """`root` is a scratch folder, where new content waits until it is published."""

    def __init__(self, connection: Connection, root: Path, published: Manifest) -> None:
        super().__init__(root, published)
        self._connection = connection
        self.rejected: list[str] = []  # one message for each item that the server refused

    def admit_triples(self, name: str) -> None:
        raise InputError(f"{name}: OpenSearch holds no RDF; load it into a SPARQL server")

    def passages(self, source: str) -> Iterator[Passage]:
        published = self._published.sources.get(source)
        if not published or published != self.sources.get(source):
            return super().passages(source)
        return published_passages(self._connection, source)

    def publish(self) -> None:
        """A source has no fingerprint while it changes, so that a cut-off change is made again."""
        old, new = self._published.sources, self.sources
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        self._record({n: replace(old.get(n) or new[n], fingerprint="") for n in changed})
        content = ((name, d) for name in changed if name in new for d in self._documents(name))
        refused = self._write(counted(content, "Sending", "passages"))
        done = [name for name in changed if name not in refused]
        for start in range(0, len(done), _SOURCES_PER_DELETE):
            self._delete_outdated(done[start : start + _SOURCES_PER_DELETE])
        self._record({name: new.get(name) for name in done})

    def _documents(self, name: str) -> Iterator[Json]:
        source = self.sources[name]
        made = map(documents.passage_document, self.passages(name))
        if "names" in source.counts:
            things = read_names(self.root, source)
            made = (documents.thing_document(name, thing) for thing in things)  # type: ignore[assignment]
        return (d | {"source": digest(name), "version": source.archive} for d in made)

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
    return iter(connection.every(own, lambda f: passage_from_json(f["payload"])))


def _described(source: str, item: Json) -> str:
    if item.get("kind") != "passage":
        return source
    return f"{source or 'a document'}, passage {passage_from_json(item['payload']).id}"
