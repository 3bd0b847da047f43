import json
import shutil
import subprocess
from xml.etree import ElementTree

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.cognitive import CognitiveGraph, Reason
from graphs.formats import to_networkx, written
from kb.passage import Passage

HOSTILE = '</script><b x="\\N">&amp; \x1b[31m\\'


def graph_about(label):
    graph = CognitiveGraph("Who?")
    passage = graph.passage_node(Passage("p", "p", (label,), label))
    graph.connect(0, passage, Reason("question"))
    graph.connect(passage, graph.answer_node("Ana"), Reason("answer"))
    graph.data.chosen = [0, 1]
    return graph.data


@given(label=st.text(min_size=1, max_size=20))
def test_networkx_reads_the_graphml_back(label):
    graph = graph_about(label)
    read = networkx.parse_graphml(written(graph, "graphml", ""), node_type=int)
    assert dict(read.nodes(data="kind")) == {0: "question", 1: "passage", 2: "answer"}
    assert list(read.edges(data="chosen")) == [(0, 1, True), (1, 2, False)]
    assert read.nodes[1]["label"].split() == to_networkx(graph).nodes[1]["label"].split()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_a_label_as_it_is_written():
    dot = written(graph_about(HOSTILE), "dot", "").encode()
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True).stdout
    shown = [text.text for text in ElementTree.fromstring(drawn).findall(".//{*}text")]
    assert HOSTILE.replace("\x1b", " ").split() in [text.split() for text in shown]


def test_json_keeps_a_label_and_text_drops_what_a_terminal_would_obey():
    assert json.loads(written(graph_about(HOSTILE), "json", ""))["nodes"][1]["label"] == HOSTILE
    assert "\x1b" not in written(graph_about(HOSTILE), "text", "")
