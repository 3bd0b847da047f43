"""Passages' vectors in OpenSearch. They need its k-NN plugin, which some builds are without."""

import logging
from base64 import b64decode, b64encode
from collections.abc import Sequence

import numpy as np
from opensearchpy import exceptions

from kb.opensearch.connection import Connection, Json
from kb.passage_store import digest
from kb.vectors import DIM, VECTOR, Records

FIELD = "vector"
PACKED = "packed"  # the same at eight bits, kept so that no text is embedded twice
_METHOD = {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"}
_KNN_SETTING = "index.knn"
_log = logging.getLogger("hopgraph")


def create_with_vectors(connection: Connection, settings: Json, mappings: Json) -> bool:
    """False, and nothing is created, where the server does not know what a vector is."""
    field = {"type": "knn_vector", "dimension": DIM, "method": _METHOD}
    body = {
        "settings": settings | {_KNN_SETTING: True},
        "mappings": mappings
        | {"properties": mappings["properties"] | {FIELD: field}}
        | {"_source": {"includes": [*mappings["_source"]["includes"], PACKED]}},
    }

    def create() -> bool:
        try:
            connection.client.indices.create(index=connection.name, body=body)
        except exceptions.RequestError as error:
            if "knn" not in str(error.info):
                raise
            return False
        return True

    return connection.call(create)


def vector_fields(record: np.void) -> Json:
    """For a passage's document, from one `VECTOR`."""
    return {FIELD: record["vector"].tolist(), PACKED: b64encode(record.tobytes()).decode()}


def stored_vectors(connection: Connection, sources: Sequence[str]) -> Records:
    own = {"terms": {"source": list(map(digest, sources))}}
    packed = connection.every(own, lambda fields: b64decode(fields.get(PACKED, "")))
    return np.frombuffer(b"".join(packed), VECTOR)


def warn_of_no_field(connection: Connection) -> None:
    _log.warning(
        "Made no vectors, so passages are searched by their words: %s was created without k-NN.",
        connection.url,
    )


def nearest_query(vector: Sequence[float], limit: int) -> Json:
    query = {"knn": {FIELD: {"vector": list(vector), "k": limit}}}
    return {"query": query, "size": limit, "track_total_hits": False}


def cosine_of(score: float) -> float:
    """Lucene scores (1 + cosine) / 2."""
    return 2 * score - 1
