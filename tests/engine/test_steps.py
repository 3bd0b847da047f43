"""Questions that the shipped weights take in steps."""

import json

import pytest
import rdflib

import engine
from engine.text.route import TextRoute

THREE_HOPS = "What did the mother of the author of Frankenstein write?"
PAGES = {
    "Elm Mill": "Elm Mill is a water mill in Graz. It was built in 1820 by Ivo Lund.",
    "Ash Hall": "Ash Hall is a manor in Delft. It was built in 1905 by Eva Roos.",
    "Oak Tower": "Oak Tower is a lighthouse in Bergen. It was built in 1764 by Ola Berg.",
    "Ivo Lund": "Ivo Lund (born 1781) was an Austrian engineer. He was the son of Karl Lund.",
    "Karl Lund": "Karl Lund (born 1750) was an Austrian miller. His father was Anton Lund.",
    "Eva Roos": "Eva Roos (born 1870) was a Dutch architect. She married Piet Smit in 1899.",
    "Piet Smit": "Piet Smit (born 1866) was a Dutch painter. His mother was Lena Vos.",
    "Ola Berg": "Ola Berg (born 1722) was a Norwegian engineer.",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    with engine.Engine(tmp_path_factory.mktemp("pages"), min_confidence=0) as qa:
        qa.add([{"title": title, "text": text} for title, text in PAGES.items()])
        yield qa


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Who is the paternal grandfather of Ivo Lund?", "Anton Lund"),
        ("Who is Eva Roos's mother-in-law?", "Lena Vos"),
        ("Who was the father of the father of the builder of Elm Mill?", "Anton Lund"),
        ("Are Ivo Lund and Ola Berg both engineers?", "yes"),
        ("Are Ivo Lund and Eva Roos both Austrian?", "no"),
        ("Which was built first, Elm Mill, Ash Hall or Oak Tower?", "Oak Tower"),
        ("Which was built last, Elm Mill, Ash Hall or Oak Tower?", "Ash Hall"),
        ("Who was born first, the builder of Ash Hall or the builder of Elm Mill?", "Ivo Lund"),
    ],
)
def test_steps_reach_what_one_reading_does_not(pages, question, wanted):
    assert wanted in pages.answer(question).text


def test_each_step_is_a_node_with_its_clue_and_its_own_evidence():
    answer = engine.answer(THREE_HOPS)
    assert [step.answer for step in answer.steps][:2] == ["Mary Shelley", "Mary Wollstonecraft"]
    assert answer.text == answer.steps[-1].answer
    assert "A Vindication of the Rights of Woman" in answer.text
    for step in answer.steps:
        assert any(step.answer in answer.evidence[place].text for place in step.evidence)
    graph = json.loads(answer.export("cognitive"))
    chosen = [node["kind"] for node in graph["nodes"] if node["chosen"]]
    assert chosen.count("step") == 2
    clues = [edge["clue"] for edge in graph["edges"] if edge["chosen"] and edge["via"] == "step"]
    assert any("Mary Wollstonecraft" in clue for clue in clues)


def test_the_command_shows_each_steps_question_and_answer(cli):
    steps = json.loads(cli("ask", THREE_HOPS, "--json").out)["steps"]
    assert steps[1]["question"] == "Who is the mother of Mary Shelley?"
    shown = cli("ask", THREE_HOPS).out
    places = [shown.index(f"{step['question']} → {step['answer']}") for step in steps]
    assert places == sorted(places)


@pytest.mark.parametrize("question", ["Who built Elm Mill?", "Who painted the ceiling?"])
def test_a_one_hop_question_is_searched_once(pages, monkeypatch, question):
    asked, explore = [], TextRoute.explore
    monkeypatch.setattr(TextRoute, "explore", lambda *a: asked.append(a[2]) or explore(*a))
    assert pages.answer(question).steps == []
    assert asked == [question]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Are Todd Phillips and George Lucas both American?", "yes"),
        ("Are Jean-Pierre Jeunet and George Lucas both American?", "no"),
    ],
)
def test_one_thing_may_be_in_text_and_the_other_in_facts(question, wanted):
    assert engine.answer(question, min_confidence=0).text == wanted


def test_steps_cross_from_text_to_facts_and_back(tmp_path):
    facts = "<urn:x:Ivo_Lund> <urn:x:spouse> <urn:x:Mia_Holm> ."
    with engine.Engine(tmp_path, min_confidence=0) as qa:
        qa.add(rdflib.Graph().parse(data=facts), {"title": "Elm Mill", "text": PAGES["Elm Mill"]})
        qa.add({"title": "Mia Holm", "text": "Mia Holm was a Swedish singer. She died in Porto."})
        qa.add({"title": "Ola Berg", "text": "Ola Berg was an engineer. He died in Bergen."})
        answer = qa.answer("Where did the spouse of the builder of Elm Mill die?")
    assert (answer.text, answer.source) == ("Porto", "hybrid")
    assert ["predicate" in item for item in answer.to_dict()["evidence"]] == [False, True, False]
