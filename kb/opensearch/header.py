"""What an index in OpenSearch says of itself: in its mapping, and in a document.

The document is for the standard `read` role, which may not see a mapping.
"""

import json
from typing import NamedTuple

from kb.errors import StoreError
from kb.opensearch.connection import Connection, Forbidden, Json
from kb.opensearch.documents import FORMAT, MANIFEST_LINES, term
from kb.opensearch.vectors import FIELD

_KIND = "hopgraph"


class Header(NamedTuple):
    format: int
    takes_vectors: bool
    analyser: str = ""  # the fingerprints of what made its stems and its vectors, where known
    model: str = ""


class Headers:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._may_see_mapping = connection, True

    def read(self) -> Header:
        """Refuses an index that hopgraph did not make."""
        url, mapped = self._connection.url, self._mapped()
        header = mapped if mapped and not 0 < mapped.format <= FORMAT else self._stored()
        if mapped:
            header = header._replace(format=mapped.format, takes_vectors=mapped.takes_vectors)
        if not header.format:
            raise StoreError(f"{url} is not a hopgraph index; choose another name")
        if header.format > FORMAT:
            raise StoreError(f"{url} has the newer format {header.format}; upgrade hopgraph")
        return header

    def write(self, header: Header) -> None:
        to, body = self._connection, {"kind": _KIND, "payload": json.dumps(header._asdict())}
        to.call(lambda: to.client.index(index=to.name, id=_KIND, body=body, refresh=True))

    def _mapped(self) -> Header | None:
        def read(mappings: Json) -> Header:
            version = int(mappings.get("_meta", {}).get("hopgraph_format", 0))
            return Header(version, FIELD in mappings.get("properties", ()))

        def request() -> Header:
            indexes = self._connection.client.indices.get_mapping(index=self._connection.name)
            found = [read(index["mappings"]) for index in indexes.values()]
            return found[0] if len(found) == 1 else Header(0, False)

        try:
            return self._connection.call(request) if self._may_see_mapping else None
        except Forbidden:
            self._may_see_mapping = False
            return None

    def _stored(self) -> Header:
        """Format 1 has no such document, and is known by the lines of its manifest."""
        own = {"query": term("kind", _KIND), "size": 1}
        line = {"query": MANIFEST_LINES, "size": 1}
        headers, lines = self._connection.search_each(
            [own, line],
            lambda reply: [json.loads(hit["_source"]["payload"]) for hit in reply["hits"]["hits"]],
        )
        if not headers:
            return Header(1 if lines else 0, False)
        return Header(**{name: headers[0][name] for name in Header._fields if name in headers[0]})
