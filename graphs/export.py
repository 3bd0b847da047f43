"""Any of hopgraph's graphs as plain records, which every output format is made from."""

from typing import Any

from torch_geometric.data import Data

Record = dict[str, Any]
Records = dict[str, list[Record]]
Pair = tuple[int, int]


def to_records(graph: Data) -> Records:
    """`nodes` and `edges`, and for a link graph the retriever's `paths`, best first."""
    nodes = [_node(graph, node) for node in range(len(graph.kind))]
    edges = [_edge(graph, edge, *pair) for edge, pair in enumerate(graph.edge_index.T.tolist())]
    records = {"nodes": nodes, "edges": [edge for edge in edges if edge["via"] != "back"]}
    taken = _taken(graph, [(edge["source"], edge["target"]) for edge in records["edges"]])
    for edge in records["edges"]:
        edge["chosen"] = (edge["source"], edge["target"]) in taken
    if "paths" in graph:
        records["paths"] = [{"nodes": path, "score": round(p, 4)} for path, p in graph.paths]
    return records


def _taken(graph: Data, pairs: list[Pair]) -> set[Pair]:
    """The edges among the chosen nodes, less those that lead back along a chain."""
    place = {node: n for n, node in enumerate(graph.chosen if "chosen" in graph else ())}
    among = {(a, b) for a, b in pairs if a in place and b in place}
    if "taken" in graph:
        return among.intersection(graph.taken)
    reached = {b for a, b in among if place[a] < place[b]} if "question" in graph.kind else set()
    return {(a, b) for a, b in among if place[a] < place[b] or b not in reached}


def _node(graph: Data, node: int) -> Record:
    record = {"id": node, "label": graph.label[node], "kind": graph.kind[node]}
    record["chosen"] = "chosen" in graph and node in graph.chosen
    if "passage" in graph and (passage := graph.passage[node]):
        record |= {"passage": passage.id, "document": passage.document, "text": passage.text}
    for name in ("iri", "gloss"):
        if name in graph and graph[name][node]:
            record[name] = graph[name][node]
    if "score" in graph and graph.kind[node] != "question":
        record["score"] = round(float(graph.score[node]), 4)
    return record


def _edge(graph: Data, edge: int, source: int, target: int) -> Record:
    link = graph.link[edge]
    record = {"source": source, "target": target, "via": str(link.via)}
    if link.clue:
        record |= {"name": link.clue.text, "clue": link.clue.line.text}
    if "weight" in graph and graph.weight[edge] >= 0:
        record["weight"] = round(float(graph.weight[edge]), 4)
    return record
