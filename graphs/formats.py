"""Writes a graph as text, JSON, DOT, GraphML, HTML or NetworkX. A label is never markup."""

import html
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

import networkx
from torch_geometric.data import Data

from graphs.export import Record, Records, to_records
from kb.errors import InputError
from kb.text.printable import printable

VIEWER = Path(__file__).with_name("viewer")
_DOT_LABEL = 300  # characters


def written(graph: Data, format: str, title: str) -> str:
    match format:
        case "text":
            return "\n".join(map(printable, _text_lines(to_records(graph))))
        case "json":
            return json.dumps(to_records(graph))
        case "dot":
            return "\n".join(_dot_lines(to_records(graph)))
        case "graphml":
            return "\n".join(networkx.generate_graphml(to_networkx(graph)))
        case "html":
            return _page(to_records(graph), title)
    raise InputError(f"the format must be text, json, dot, graphml or html, not {format!r}")


def to_networkx(graph: Data) -> networkx.MultiDiGraph:
    def attributes(record: Record) -> Record:
        return {k: printable(v) if isinstance(v, str) else v for k, v in record.items()}

    records, result = to_records(graph), networkx.MultiDiGraph()
    for node in records["nodes"]:
        result.add_node(node.pop("id"), **attributes(node))
    for key, edge in enumerate(records["edges"]):
        result.add_edge(edge.pop("source"), edge.pop("target"), key, **attributes(edge))
    return result


def _text_lines(records: Records) -> Iterator[str]:
    nodes, paths = records["nodes"], records.get("paths")
    if paths:
        yield "Paths"
        for path in paths:
            yield f"  {path['score']:.3f}  {' -> '.join(nodes[n]['label'] for n in path['nodes'])}"
        yield ""
    for node in nodes:
        score = f"  {node['score']:.3f}" if "score" in node else ""
        gloss = f"  ({node['gloss']})" if "gloss" in node else ""
        yield f"[{node['id']}] {node['kind']}: {node['label']}{score}{gloss}"
        for edge in (edge for edge in records["edges"] if edge["source"] == node["id"]):
            yield f"    -> [{edge['target']}] {nodes[edge['target']]['label']} ({_reason(edge)})"
            if "clue" in edge and not paths:
                yield f"       {edge['clue']}"


def _dot_lines(records: Records) -> Iterator[str]:
    yield 'digraph {\n  rankdir=LR\n  node [shape=box, style=rounded, fontname="sans-serif"]'
    marked = {True: ', color="#0b7a5b", penwidth=2.5', False: ""}
    for node in records["nodes"]:
        stated = f"label={_quoted(node['label'])}, kind={node['kind']}"
        yield f"  {node['id']} [{stated}{marked[node['chosen']]}]"
    for edge in records["edges"]:
        stated = f"label={_quoted(_reason(edge))}{marked[edge['chosen']]}"
        yield f"  {edge['source']} -> {edge['target']} [{stated}]"
    yield "}"


def _reason(edge: Record) -> str:
    name = f' "{edge["name"]}"' if "name" in edge else ""
    return f"{edge['via']}{name}" + (f" {edge['weight']:.2f}" if "weight" in edge else "")


def _quoted(text: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    lines = textwrap.wrap(printable(text)[:_DOT_LABEL], 40)
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'


def _page(records: Records, title: str) -> str:
    def read(name: str) -> str:
        return (VIEWER / name).read_text(encoding="utf-8")

    return Template(read("standalone.html")).substitute(
        title=html.escape(printable(title)),
        records=json.dumps(records).replace("<", "\\u003c"),
        style=read("viewer.css"),
        library=read("cytoscape.min.js") + read("dagre.min.js"),
        viewer=read("drawing.js") + read("viewer.js"),
    )
