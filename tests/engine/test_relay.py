"""Chains whose first steps are in the facts, and whose last is in the text."""

import json

import pytest
import rdflib

import engine

FACTS = """PREFIX : <urn:x:>
:Ivo_Lund :father :Karl_Lund . :Karl_Lund :father :Anton_Lund .
:Eva_Roos :spouse :Piet_Smit . :Elm_Mill :builder :Ivo_Lund ."""
PAGES = {
    "Karl Lund": "Karl Lund (born 4 May 1750) was an Austrian miller. He studied at Graz Academy.",
    "Anton Lund": "Anton Lund (born 2 June 1715) was a farmer. He died in Linz.",
    "Piet Smit": "Piet Smit (born 9 March 1866) was a Dutch painter. He died in Delft.",
    "Ola Berg": "Ola Berg (born 1 April 1722) was a Norwegian engineer. He died in Bergen.",
}
TWO_FACTS = "When was the father of the builder of Elm Mill born?"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with engine.Engine(folder := tmp_path_factory.mktemp("both")) as qa:
        qa.add(rdflib.Graph().parse(data=FACTS))
        qa.add([{"title": title, "text": text} for title, text in PAGES.items()])
    return folder


def ask(index, question, **options):
    with engine.Engine(index, **options) as qa:
        return qa.answer(question)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Where did Ivo Lund's father study?", "Graz Academy"),
        ("Where did the spouse of Eva Roos die?", "Delft"),
        ("Where did the paternal grandfather of Ivo Lund die?", "Linz"),
        (TWO_FACTS, "4 May 1750"),
    ],
)
def test_the_first_hop_is_not_given_as_the_answer(index, question, wanted):
    answer = ask(index, question)
    assert (answer.text, answer.source) == (wanted, "hybrid")


def test_a_question_that_the_facts_answer_stays_theirs(index):
    answer = ask(index, "Who is the father of Ivo Lund?")
    assert (answer.text, answer.source, answer.steps) == ("Karl Lund", "kb", [])


def test_each_step_has_its_evidence_and_its_node(index):
    answer = ask(index, TWO_FACTS)
    assert [step.answer for step in answer.steps] == ["Ivo Lund", "Karl Lund", "4 May 1750"]
    for step in answer.steps:
        assert any(step.answer in answer.evidence[place].text for place in step.evidence)
    rows = rdflib.Graph().parse(data=FACTS).query(answer.sparql)
    assert [str(row[0]) for row in rows] == ["urn:x:Karl_Lund"]
    graph = json.loads(answer.export("cognitive"))
    chosen = [node for node in graph["nodes"] if node["chosen"]]
    kinds = "question entity step entity step passage answer".split()
    assert ([node["kind"] for node in chosen], chosen[0]["label"]) == (kinds, TWO_FACTS)
    assert chosen[1]["iri"] == "urn:x:Elm_Mill"
    clues = [edge["name"] for edge in graph["edges"] if edge["chosen"] and edge["via"] == "step"]
    assert clues == ["Ivo Lund", "Karl Lund"]


def test_it_is_left_out_with_the_parts_that_it_rests_on(index):
    assert ask(index, TWO_FACTS, without="steps", min_confidence=0).steps == []
    assert ask(index, TWO_FACTS, without="hybrid", min_confidence=0).source != "hybrid"


def test_what_neither_source_says_is_not_answered(index):
    assert ask(index, "Which prize did the spouse of Eva Roos win?").text is None
