"""What is stored in OpenSearch. Words are stemmed here, so that both kinds of index agree."""

import json
from dataclasses import asdict

from kb.index.manifest import Source
from kb.opensearch.connection import Json
from kb.passage import Passage
from kb.passage_store import LONGEST_NAME, digest, passage_to_json
from kb.rdf.name_index import fame, named_to_json, thing_keys
from kb.rdf.names import Named
from kb.text.words import stems

FORMAT = 2  # as for an index in a folder
_EXACT = ("kind", "source", "version", "key", "document", "place")
_WORDS = {"type": "text", "analyzer": "whitespace"}

# Every write ends with a refresh. Timed ones would only leave more segments to search.
SETTINGS = {"refresh_interval": -1}
MAPPINGS = {
    "_meta": {"hopgraph_format": FORMAT},
    "dynamic": False,
    "_source": {"includes": ["payload"]},  # from which every other field can be made again
    "properties": {
        **{field: {"type": "keyword", "doc_values": False} for field in _EXACT},
        "name": {"type": "keyword"},
        "called": {"type": "keyword"},
        "caption": _WORDS | {"index_options": "freqs"},
        "text": _WORDS,
        "word": _WORDS | {"index_options": "docs"},
        "fame": {"type": "long"},
    },
}
MANIFEST_LINES = {"terms": {"kind": ["file", "endpoint"]}}  # a query for each `source_document`


def passage_document(passage: Passage) -> Json:
    document = {
        "_id": digest(passage.key),
        "kind": "passage",
        "name": [name[:LONGEST_NAME] for name in passage.names],
        "key": digest(passage.key),
        "document": digest(passage.document),
        "payload": passage_to_json(passage).decode(),
    }
    if passage.redirect:
        return document
    caption, text = (" ".join(stems(part)) for part in (passage.caption, passage.text))
    place = "later" if passage.position else "first"
    return document | {"caption": caption, "text": [caption, text], "place": place}


def thing_document(endpoint: str, thing: Named) -> Json:
    return {
        "_id": digest(f"{endpoint} {thing.term}"),
        "kind": "thing",
        "called": thing_keys(thing),
        "word": thing_keys(thing),
        "fame": fame(thing),
        "payload": named_to_json(thing).decode(),
    }


def source_document(name: str, source: Source) -> Json:
    """One line of the manifest. Those of endpoints are a kind apart, for a quick look-up."""
    kind = "endpoint" if "names" in source.counts else "file"
    return {"_id": source_id(name), "kind": kind, "payload": json.dumps([name, asdict(source)])}


def source_id(name: str) -> str:
    return f"source-{digest(name)}"


def read_source(fields: Json) -> tuple[str, Source]:
    name, stated = json.loads(fields["payload"])
    return name, Source(**stated)


def term(field: str, value: str) -> Json:
    return {"term": {field: value}}


def payloads(reply: Json) -> list[bytes]:
    return [hit["_source"]["payload"].encode() for hit in reply["hits"]["hits"]]
