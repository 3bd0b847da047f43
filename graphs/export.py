"""Any of hopgraph's graphs as plain records, which every output format is made from."""

from typing import Any

from torch_geometric.data import Data

Record = dict[str, Any]


def to_records(graph: Data) -> dict[str, list[Record]]:
    """`nodes` and `edges`, and for a link graph the retriever's `paths`, best first."""
    edges = zip(graph.edge_index.T.tolist(), graph.link, strict=True)
    records = {
        "nodes": [_node(graph, node) for node in range(len(graph.kind))],
        "edges": [_edge(*pair, link) for pair, link in edges if link.via != "back"],
    }
    if "paths" in graph:
        records["paths"] = [{"nodes": nodes, "score": round(p, 4)} for nodes, p in graph.paths]
    return records


def _node(graph: Data, node: int) -> Record:
    record = {"id": node, "label": graph.label[node], "kind": graph.kind[node]}
    if "passage" in graph and (passage := graph.passage[node]):
        record |= {"passage": passage.id, "text": passage.text}
    if "iri" in graph and graph.iri[node]:
        record["iri"] = graph.iri[node]
    if "score" in graph and graph.kind[node] != "question":
        record["score"] = round(float(graph.score[node]), 4)
    return record


def _edge(source: int, target: int, link: Any) -> Record:
    name, clue = (link.clue.text, link.clue.line.text) if link.clue else (None, None)
    return {"source": source, "target": target, "via": str(link.via), "name": name, "clue": clue}
