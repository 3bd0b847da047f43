"""A stand-in for OpenSearch with its k-NN plugin, which the servers that tests can install lack."""

import json
from contextlib import contextmanager

import numpy as np

from tests.servers import replying

SHARDS = {"total": 1, "successful": 1, "skipped": 0}


def matches(query, document):
    [(kind, asked)] = query.items()
    [(field, wanted)] = asked.items()
    if kind == "bool":
        return all(matches(part, document) for part in wanted)
    own = document.get(field)
    values = own if isinstance(own, list) else [own]
    return any(value in values for value in (wanted if kind == "terms" else [wanted]))


def search(body, held, mappings):
    if knn := body["query"].get("knn"):
        [(field, asked)] = knn.items()
        assert mappings["properties"][field]["dimension"] == len(asked["vector"])
        having = [document for document in held.values() if field in document]
        cosines = (d[field] @ np.array(asked["vector"]) / np.linalg.norm(d[field]) for d in having)
        scored = sorted(zip(cosines, having, strict=True), key=lambda pair: -pair[0])[: asked["k"]]
    else:
        scored = [(1, document) for document in held.values() if matches(body["query"], document)]
    stored = mappings["_source"]["includes"]
    hits = [
        {"_score": (1 + cosine) / 2, "_source": {k: v for k, v in document.items() if k in stored}}
        for cosine, document in scored
    ]
    found = {"total": {"value": len(hits)}, "hits": hits[: body.get("size")]}
    return {"hits": found, "timed_out": False, "_shards": SHARDS}


def bulk(lines, held):
    items, left = [], iter(lines)
    for line in left:
        [(action, place)] = line.items()
        held[place["_id"]] = next(left) if action == "index" else {}
        items.append({action: {"status": 200}})
    return {"items": items}


@contextmanager
def knn_server():
    """Gives an index's URL, and the documents that were sent to it, by id."""
    held, created = {}, {}

    def reply(verb, lines):
        if verb == "index":
            created.update(lines[0])
            assert created["settings"]["index.knn"]
        if verb == "_bulk":
            return bulk(lines, held)
        if verb == "_msearch":
            return {"responses": [search(body, held, created["mappings"]) for body in lines[1::2]]}
        if verb == "hopgraph":
            held[verb] = lines[0]
        return {"index": created} if verb == "_mapping" else {"deleted": 0}

    def respond(path):
        verb = path.partition("?")[0].rpartition("/")[2]
        status, body = 404, {"error": {"type": "index_not_found_exception"}}
        if created or verb == "index":
            status, body = 200, reply(verb, [*map(json.loads, requests[-1].body.splitlines())])
        return status, {"Content-Type": "application/json"}, json.dumps(body).encode()

    with replying(respond) as (url, requests):
        yield f"{url}index", held
