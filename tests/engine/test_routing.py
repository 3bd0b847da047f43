"""The choice among routes, and the shipped confidence that it goes by."""

import pytest
from torch_geometric.data import Data

from engine.answers import Answer, Fact, Proposal, Value
from engine.confidence import Hearing
from engine.decision import decide
from engine.facts.route import FactRoute
from engine.models.shared import shared_models
from engine.routing import Router
from engine.settings import Part
from engine.sources import Opened
from engine.text.route import TextRoute
from nn.confidence import PROPOSAL_FEATURES

READ = "is_chain is_given affinity complete_odds sections rows has_chains in_steps depth".split()


def proposal(text, confidence, source, so_far=(), question="Who built the old mill in Leeds?"):
    graphs = {"semantic": Data(label=["?answer", "Leeds"], kind=["answer", "entity"])}
    said = {"text": text, "confidence": confidence, "source": source, "graphs": graphs}
    signals = dict.fromkeys(READ, 0) if source == "text" else {}
    return Proposal(Answer(question=question, **said), so_far, signals)


def trusted(*proposals):
    return Hearing(proposals, True).confidences(shared_models(None, "cpu")[0].confidence)


def test_the_most_trusted_answer_is_given_and_a_rival_is_listed():
    said = [proposal("Oslo", 0, "text"), proposal("Rome", 0, "kb"), proposal("oslo", 0, "hybrid")]
    answer = decide(said, [0.7, 0.2, 0.6], 0.3)
    assert (answer.text, answer.confidence) == ("Oslo", 0.7)
    assert [(rival.answer, rival.source) for rival in answer.alternatives] == [("Rome", "kb")]


def test_facts_that_agree_with_a_surer_passage_keep_their_iri_and_query():
    facts = proposal("Oslo", 0, "kb")
    facts.answer.values, facts.answer.sparql = [Value("urn:x:Oslo", "Oslo")], "SELECT ..."
    answer = decide([facts, proposal("Oslo", 0, "text")], [0.4, 0.8], 0.5)
    assert (answer.values[0].value, answer.sparql) == ("urn:x:Oslo", "SELECT ...")
    assert answer.confidence == 0.8


def test_a_count_that_happens_to_agree_does_not_take_a_passages_place():
    count = proposal("no", 0, "kb")._replace(is_computed=True)
    count.answer.kind, count.answer.sparql = "boolean", "ASK ..."
    answer = decide([count, proposal("no", 0, "text")], [0.4, 0.8], 0.5)
    assert (answer.source, answer.sparql) == ("text", None)


def test_an_unsure_guess_becomes_an_alternative_beside_the_partial_chain():
    answer = decide([proposal(None, 0, None, ["step"]), proposal("Rome", 0, "kb")], [0, 0.2], 0.3)
    assert (answer.text, answer.kind, answer.confidence) == (None, None, 0.2)
    assert (answer.evidence, answer.alternatives[0].answer) == (["step"], "Rome")


def test_agreement_raises_confidence():
    agreed, disputed = (
        trusted(proposal("Oslo", 0.5, "text"), proposal(city, 0.6, "kb"))[0]
        for city in ("Oslo", "Rome")
    )
    assert agreed > disputed + 0.15


def test_a_stepping_stone_gives_way_to_the_chain_that_passes_through_it():
    director, town = proposal("Ines", 0.9, "kb"), proposal("Porto", 0.7, "hybrid")
    director.answer.values = [Value("urn:x:Ines", "Ines")]
    town.answer.evidence = [Fact("urn:x:Film", "urn:x:director", "urn:x:Ines", "")]
    stone, chain = trusted(director, town)
    assert chain > stone


def test_facts_are_trusted_less_where_they_explain_less_of_the_question():
    questions = "What rivers cross Leeds?", "What rivers cross the old market square of Leeds?"
    short, long = (trusted(proposal("Aire", 0.8, "kb", (), asked))[0] for asked in questions)
    assert short > long + 0.1


def test_a_route_is_described_only_by_its_own_features():
    own, features = Hearing([proposal("Oslo", 0.5, "hybrid"), proposal(None, 0, None)]).described()
    used = {PROPOSAL_FEATURES.names[n] for n in features[0].nonzero().flatten()}
    assert (used, bool(features[1].any())) == ({"hybrid.exists"}, False)
    assert own[0] == pytest.approx(0)


@pytest.mark.parametrize(("promise", "routes"), [(0.1, 1), (0.9, 2)])
def test_fairly_sure_facts_spare_the_text_unless_it_looks_promising(monkeypatch, promise, routes):
    asked = []

    def propose(*_):
        asked.append(proposal("Ines", 0.6, "kb" if not asked else "text", (), "Leeds?"))
        return asked[-1]

    for route in (FactRoute, TextRoute):
        monkeypatch.setattr(route, "propose", propose)
    monkeypatch.setattr(TextRoute, "promise", lambda *_: promise)
    monkeypatch.setattr(TextRoute, "has_part", lambda *_: 0.0)
    Router(None, "cpu", [Part.HYBRID]).answer(Opened("passages", "facts"), "Leeds?", 0)
    assert len(asked) == routes
