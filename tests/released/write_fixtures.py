"""Writes what a release stores, for every later one to open: write_fixtures.py SCRATCH OUT.

Run it once, with that release installed, under `.ci/with-servers`. An index remembers its files'
paths, so SCRATCH should be a neutral one that does not exist yet, such as /srv/mills.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path
from unittest.mock import patch

import rdflib
import torch
from opensearchpy import Transport

import engine
from engine.models.parser_models import ParserModels
from engine.models.text_models import TextModels
from engine.models.weights import save_weights
from tests.servers import new_opensearch_url, oxigraph_serving

FILES = {
    "mill.md": "# Elm Mill\n\nElm Mill was built by [Ivo Lund](lund.md).\n\n"
    "## Wheel\n\nThe wheel of Elm Mill is made of oak.",
    "lund.md": "# Ivo Lund\n\nIvo Lund was an engineer. He was born in Graz.",
    "boats.csv": "Boat,Captain\nJuno,Eva Roos\nVesta,Ola Berg",
}
RECORD = {"id": "lease", "title": "Lease", "text": "The lease was signed by Ingrid Aas."}
TURTLE = (
    "PREFIX : <urn:x:> :Harbour_Lights :director :Ines_Okafor . :Ines_Okafor :spouse :Bo_Renn ."
)
GRAPH = "PREFIX : <urn:x:> :Ash_Hall :architect :Mara_Voss ."
QUESTION = {
    "question": "Where was the builder of Elm Mill born?",
    "answer": "Graz",
    "context": [["Elm Mill", ["Ivo Lund built it."]], ["Ivo Lund", ["He was born in Graz."]]],
    "supporting_facts": [["Elm Mill", 0], ["Ivo Lund", 0]],
}


def write_indexes(scratch, out):
    (docs := scratch / "docs").mkdir(parents=True)
    for name, text in FILES.items():
        (docs / name).write_text(text)
    (facts := scratch / "films.ttl").write_text(TURTLE)
    with engine.Engine(scratch / "index") as qa, oxigraph_serving(facts, scratch / "db") as url:
        qa.add(docs, facts, RECORD, rdflib.Graph().parse(data=GRAPH), endpoint=url)
    send = Transport.perform_request
    with patch.object(Transport, "perform_request", autospec=True, side_effect=send) as sent:
        engine.Engine(new_opensearch_url()).add(docs, RECORD)
    calls = [(*call.args[1:3], call.kwargs.get("body")) for call in sent.call_args_list]
    [created] = (body for method, _, body in calls if method == "PUT")
    lines = [json.loads(x) for _, path, body in calls if "_bulk" in path for x in body.splitlines()]
    (out / "opensearch.json").write_text(json.dumps({"create": created, "bulk": lines}) + "\n")


def write_trained(scratch):
    (questions := scratch / "q.jsonl").write_text(json.dumps(QUESTION) + "\n")
    (categories := scratch / "nell.tsv").write_text("acme\tconcept:company\noslo\tconcept:city\n")
    hopgraph = Path(sys.executable).with_name("hopgraph")
    for name, data in [("system2", questions), ("knowledge", questions), ("nell", categories)]:
        subprocess.run([hopgraph, "train", name, data, "--out", scratch / "trained"], check=True)


def write_patterned(scratch):
    """The large networks, with a pattern for weights, which packs to almost nothing."""
    text = TextModels()
    networks = [
        (text.trainable_retriever(), "retriever", "cross-encoder/ms-marco-MiniLM-L6-v2"),
        (text.trainable_reader(), "reader", "google/flan-t5-base"),
        (ParserModels().trainable_parser(), "parser", "sentence-transformers/all-MiniLM-L6-v2"),
    ]
    for network, name, base in networks:
        for tensor in network.parameters():
            tensor.data = (1.0 + torch.arange(tensor.numel()) % 7).view_as(tensor)
        save_weights(network, name, base, scratch / "patterned")


def pack(folder, out):
    def kept(entry):
        entry.uname = entry.gname = ""
        return None if Path(entry.name).name.startswith(("LOG", "work")) else entry

    with tarfile.open(out / f"{folder.name}.tar.xz", "w:xz") as archive:
        archive.add(folder, folder.name, filter=kept)


if __name__ == "__main__":
    scratch, out = map(Path, sys.argv[1:])
    write_indexes(scratch, out)
    write_trained(scratch)
    write_patterned(scratch)
    for name in ("index", "trained", "patterned"):
        pack(scratch / name, out)
