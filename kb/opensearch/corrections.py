"""The corrections of an index in OpenSearch. They have no source, so no sync drops them."""

import json
from dataclasses import asdict

from kb.corrections import FORMAT, Correction, check_format, question_key
from kb.opensearch.connection import Connection, Json
from kb.opensearch.documents import term
from kb.passage_store import digest


class RemoteCorrections:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, question: str) -> Correction | None:
        [found] = self._connection.search_each(
            [{"query": term("key", _id_of(question)), "size": 1}],
            lambda reply: [self._read(hit["_source"]) for hit in reply["hits"]["hits"]],
        )
        return next(iter(found), None)

    def every(self) -> list[Correction]:
        return list(self._connection.every(term("kind", "correction"), self._read))

    def put(self, correction: Correction) -> None:
        name, payload = _id_of(correction.question), json.dumps([FORMAT, asdict(correction)])
        body, to = {"kind": "correction", "key": name, "payload": payload}, self._connection
        to.call(lambda: to.client.index(index=to.name, id=name, body=body, refresh=True))

    def delete(self, question: str) -> None:
        name, to = _id_of(question), self._connection
        to.call(lambda: to.client.delete(index=to.name, id=name, refresh=True, ignore=404))

    def _read(self, fields: Json) -> Correction:
        version, stated = json.loads(fields["payload"])
        check_format(version, self._connection.url)
        return Correction.read(stated)


def _id_of(question: str) -> str:
    return f"correction-{digest(question_key(question))}"
