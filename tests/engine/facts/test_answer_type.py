"""The class after "which" is the class of the answer."""

import pytest
import rdflib

import engine

FACTS = """
PREFIX : <urn:x:> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
:Fern rdfs:subClassOf :Plant . :Palm rdfs:subClassOf :Plant .
:Bracken a :Fern ; :grower :Greenhill ; :height 2 .
:Maidenhair a :Fern ; :grower :Oakwell ; :height 1 .
:Coconut a :Palm ; :grower :Oakwell ; :height 30 .
:Greenhill a :Grower ; :country :Chile .
:Oakwell a :Grower ; :country :Norway .
:Chile a :Country . :Norway a :Country .
"""


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Which growers are in Chile?", "Greenhill"),
        ("Which ferns come from growers in Norway?", "Maidenhair"),
        ("Which grower has the tallest fern?", "Greenhill"),
        ("Which grower country is Oakwell in?", "Norway"),
    ],
)
def test_the_answer_is_of_the_class_that_was_asked_for(question, wanted):
    graph = rdflib.Graph().parse(data=FACTS)
    answer = engine.answer(question, graph=graph, min_confidence=0)
    assert answer.text == wanted
    assert [str(row[0]) for row in graph.query(answer.sparql)] == [f"urn:x:{wanted}"]
