"""A program written against dafbeab's docs/python.md."""

import json
import re
from pathlib import Path

import pytest
import rdflib
from networkx import MultiDiGraph
from torch_geometric.data import Data

from engine import Answer, Engine, HopgraphError, answer
from tests.servers import oxigraph_serving, replying
from tests.wiki import mock_wiki

CHAIN = "Who directed the 2003 film shot at the Quality Cafe?"
COMPARISON = "Which is taller, the Eiffel Tower or the Empire State Building?"
FACT = "Who played Princess Leia in Star Wars?"
TURTLE = """
PREFIX : <urn:x:> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
:hall :architect :voss ; rdfs:label "Ash Hall" . :voss rdfs:label "Mara Voss" .
"""
ARCHITECT = "Who is the architect of Ash Hall?"
KINDS = {
    "links": {"question", "passage"},
    "cognitive": {"question", "passage", "answer"},
    "semantic": {"answer", "entity", "relation", "qualifier"},
    "concepts": {"token", "concept", "sentinel"},
}


def test_an_index_is_changed_and_counted(tmp_path):
    (tmp_path / "a.txt").write_bytes("Иван signed the lease.".encode("koi8-r"))
    graph = rdflib.Graph().parse(data=TURTLE)
    with Engine(index=tmp_path / "index") as qa:
        note = {"id": "van", "title": "Van", "text": "The van is green."}
        changes = qa.add(str(tmp_path / "a.txt"), note, graph, endpoint=None, encoding="koi8-r")
        assert {"van", str(tmp_path / "a.txt")} <= set(changes.added)
        rest = changes.updated, changes.renamed, changes.unchanged, changes.removed, changes.skipped
        assert rest == ([],) * 5
        assert qa.info().items() >= {"documents": 2, "passages": 2, "triples": 3}.items()
        assert "Иван" in qa.answer("Who signed the lease?", min_confidence=0).evidence[0].text
        assert len(qa.remove("van", tmp_path / "a.txt").removed) == 2
    qa = Engine(str(tmp_path / "index"))
    assert qa.answer(ARCHITECT).text == "Mara Voss"
    qa.close()


def test_an_answer_from_text():
    found = answer(CHAIN, id=7, min_confidence=0.2, knowledge="none", weights=None, device="cpu")
    assert isinstance(found, Answer)
    assert (found.id, found.question, found.text) == (7, CHAIN, "Todd Phillips")
    assert (found.source, found.sparql, found.truncated) == ("text", None, False)
    assert [(value.value, value.label) for value in found.values] == [("Todd Phillips",) * 2]
    assert 0.2 <= found.confidence <= 1
    assert found.seconds > 0
    last = found.evidence[-1]
    assert last.passage == last.title == last.document == "Old School (film)"
    assert last.passage in found.passages
    assert (last.sentence, last.text[slice(*last.span)]) == (0, "Todd Phillips")
    assert (last.heading, last.page, last.row, last.revision) == (None,) * 4


def test_an_answer_from_facts():
    found = answer(FACT)
    assert (found.text, found.source) == ("Carrie Fisher", "kb")
    assert "SELECT" in found.sparql
    [fact] = (fact for fact in found.evidence if fact.object == found.values[0].value)
    assert "Carrie Fisher" in fact.text
    assert fact.subject.startswith("http")
    assert fact.predicate.startswith("http")


def test_a_comparison_and_an_abstention():
    sides = answer(COMPARISON).compared
    assert "Eiffel Tower" in sides[0].option
    assert [side.value for side in sides] == ["330 metres", "1,250 feet"]
    unsure = Engine().answer("Who left?", context="Maria left at noon.", min_confidence=1)
    [guess, *_] = unsure.alternatives
    assert (unsure.text, unsure.source) == (None, None)
    assert (guess.answer, guess.confidence, guess.source) == ("Maria", unsure.confidence, "text")


def test_an_answer_as_a_dict():
    plain = json.loads(json.dumps(answer(CHAIN).to_dict()))
    fields = "id question answer confidence source values truncated evidence compared alternatives"
    assert plain.keys() >= {*fields.split(), "passages", "sparql", "seconds"}
    fields = "passage sentence text span title document heading page row revision"
    assert plain["evidence"][0].keys() >= set(fields.split())
    assert answer(FACT).to_dict()["evidence"][0].keys() >= {
        "subject",
        "predicate",
        "object",
        "text",
    }


def test_a_context_is_a_text_a_path_or_documents(tmp_path):
    (tmp_path / "a.txt").write_text(text := "Maria left at noon.")
    for context in (text, Path(tmp_path, "a.txt"), [{"title": "Log", "text": text}]):
        assert Engine(context=context).answer(question="Who left?").text == "Maria"
    found = Engine().answer_many([FACT, {"question": "Who left?", "id": "q", "context": text}])
    assert [(one.id, one.text) for one in found] == [(None, "Carrie Fisher"), ("q", "Maria")]


def test_the_sources_outside_an_index(tmp_path, monkeypatch):
    (tmp_path / "a.ttl").write_text(TURTLE)
    assert answer(ARCHITECT, graph=rdflib.Graph().parse(data=TURTLE)).text == "Mara Voss"
    with oxigraph_serving(tmp_path / "a.ttl", tmp_path / "store") as url:
        assert answer(ARCHITECT, endpoint=url).text == "Mara Voss"
        with replying(lambda _: (200, {}, b'{"search": []}')) as (api, searches):
            monkeypatch.setenv("HOPGRAPH_WIKIDATA_API", api)
            monkeypatch.setenv("HOPGRAPH_CONTACT", "me@example.org")
            assert answer(ARCHITECT, endpoint=url, wikidata=True).text is None
    assert "me@example.org" in searches[0].headers["User-Agent"]
    monkeypatch.setenv("HOPGRAPH_CACHE", str(tmp_path / "replies"))
    with mock_wiki() as (api, _):
        found = answer("Where did Mara Voss retire?", wiki_api=api, wikipedia=True)
    assert (found.text, found.evidence[-1].revision) == ("Skagen", 2)
    assert any((tmp_path / "replies" / "wiki").iterdir())


@pytest.mark.parametrize("name", KINDS)
def test_each_graph_is_a_data_and_can_be_exported(name):
    found = answer(FACT) if name == "semantic" else answer(CHAIN, knowledge="wordnet")
    graph, plain = found.graphs[name], found.to_networkx(name)
    assert isinstance(graph, Data)
    assert isinstance(plain, MultiDiGraph)
    assert set(graph.kind) >= KINDS[name]
    assert len(graph.label) == len(graph.kind) == len(plain) > graph.edge_index.max()
    assert all(node.keys() >= {"label", "kind", "chosen"} for node in plain.nodes.values())
    assert all(edge.keys() >= {"via", "chosen"} for edge in plain.edges.values())
    word = re.search(r"\w+", graph.label[1])[0]
    for form in ("text", "json", "dot", "graphml", "html"):
        assert word in found.export(name, form)


def test_nodes_and_edges_have_their_details():
    def fields(found, name):
        plain = found.to_networkx(name)
        return {key for part in (*plain.nodes.values(), *plain.edges.values()) for key in part}

    chain = answer(CHAIN, knowledge="all")
    assert fields(chain, "cognitive") >= {"score", "passage", "text", "name", "clue"}
    assert fields(chain, "concepts") >= {"gloss", "weight"}
    assert "iri" in fields(answer(FACT), "semantic")
    assert json.loads(chain.export("links", format="json"))["paths"]


def test_an_expected_failure_is_a_hopgraph_error(tmp_path):
    with pytest.raises(HopgraphError, match="no index"):
        answer(CHAIN, index=tmp_path / "absent")
