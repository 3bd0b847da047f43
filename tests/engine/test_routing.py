import pytest
from torch_geometric.data import Data

from engine.answers import Answer, Fact, Proposal, Value
from engine.confidence import decide
from engine.routing import until_sure


def proposal(text, confidence, source, so_far=(), question="Who built the old mill in Leeds?"):
    graphs = {"semantic": Data(label=["?answer", "Leeds"])}
    said = {"text": text, "confidence": confidence, "source": source, "graphs": graphs}
    return Proposal(Answer(question=question, **said), so_far)


def test_agreement_raises_confidence_and_disagreement_is_listed():
    said = [
        proposal("Oslo", 0.5, "text"),
        proposal("Rome", 0.6, "kb"),
        proposal("oslo", 0.4, "hybrid"),
    ]
    answer = decide(said, 0.3)
    assert (answer.text, answer.confidence) == ("Oslo", pytest.approx(0.7))
    assert [(rival.answer, rival.source) for rival in answer.alternatives] == [("Rome", "kb")]


def test_a_sure_route_spares_the_next():
    routes = iter([proposal("Oslo", 0.9, "text"), proposal("Rome", 0.99, "kb")])
    assert decide(until_sure(routes), 0.3).text == "Oslo"
    assert next(routes).answer.text == "Rome"


def test_an_unsure_guess_becomes_an_alternative_beside_the_partial_chain():
    answer = decide([proposal(None, 0, None, ["step"]), proposal("Rome", 0.2, "kb")], 0.3)
    assert (answer.text, answer.confidence, answer.evidence) == (None, 0.2, ["step"])
    assert answer.alternatives[0].answer == "Rome"


def test_a_stepping_stone_gives_way_to_the_chain_that_passes_through_it():
    director, town = proposal("Ines", 0.9, "kb"), proposal("Porto", 0.7, "hybrid")
    director.answer.values = [Value("urn:x:Ines", "Ines")]
    town.answer.evidence = [Fact("urn:x:Film", "urn:x:director", "urn:x:Ines", "")]
    assert decide([director, town], 0.3).text == "Porto"


@pytest.mark.parametrize(
    ("question", "source"),
    [("What rivers cross Leeds?", "kb"), ("What rivers cross the old centre of Leeds?", "text")],
)
def test_facts_beat_a_surer_passage_only_where_they_explain_the_question(question, source):
    said = [
        proposal("Aire", 0.8, "text"),
        proposal("Aire, Wharfe, Calder", 0.6, "kb", (), question),
    ]
    assert decide(said, 0.3).source == source
