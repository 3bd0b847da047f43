"""Each part that can be switched off is used by default, and is then really off."""

import json

import pytest
from torch.testing import assert_close

import engine
from engine.demo import EXAMPLES
from engine.models.shared import shared_models
from engine.text.read.system1 import System1
from nn.chain_judge import ChainJudge
from nn.frozen_decoder import FrozenDecoder
from nn.graph_scorer import GraphScorer
from nn.path_retriever import PathState

CHAIN, COMPARISON, QUALIFIED, HYBRID = EXAMPLES
THREE_HOPS = "Where was the father of the director of Lost in Translation born?"
UNCLEAR = "What did the mother of the author of Frankenstein write?"


@pytest.fixture
def with_and_without(monkeypatch):
    """Two answers; or, given a method, the arguments of its calls on the way to each."""

    def ask(part, question, owner=None, method="forward"):
        calls = []
        if owner:
            original = getattr(owner, method)
            monkeypatch.setattr(owner, method, lambda *a: calls[-1].append(a) or original(*a))
        answers = []
        for parts in ([], [part]):
            calls.append([])
            answers.append(engine.answer(question, without=parts, min_confidence=0))
        return calls if owner else answers

    return ask


def test_without_links_no_passage_leads_to_another(with_and_without):
    graphs = (answer.graphs["links"] for answer in with_and_without("links", CHAIN))
    assert [bool(graph.edge_index[0].any()) for graph in graphs] == [True, False]


def test_without_the_beam_one_path_is_grown(with_and_without):
    graphs = (answer.graphs["links"] for answer in with_and_without("beam", CHAIN))
    several, one = ([len(nodes) for nodes, _ in graph.paths] for graph in graphs)
    assert len(set(several)) < len(several)
    assert sorted(one) == list(range(1, len(one) + 1))


@pytest.mark.parametrize(("part", "network"), [("state", PathState), ("decoder", FrozenDecoder)])
def test_a_network_that_is_off_is_never_run(with_and_without, part, network):
    assert list(map(bool, with_and_without(part, UNCLEAR, network))) == [True, False]


@pytest.mark.parametrize(("part", "is_followed"), [("hops", False), ("clues", True)])
def test_hops_are_read_with_their_clues(with_and_without, part, is_followed):
    usual, ablated = with_and_without(part, THREE_HOPS, System1, "read")

    def shown(calls):
        return [
            [(own.passage.title, own.is_clue) for own in excerpts] for _, _, excerpts, _ in calls
        ]

    assert shown(usual)[-1][-2:] == [("Sofia Coppola", True), ("Francis Ford Coppola", False)]
    assert not any(is_clue for reading in shown(ablated) for _, is_clue in reading)
    assert ([("Francis Ford Coppola", False)] in shown(ablated)) == is_followed


def test_without_steps_a_question_is_only_read_whole(with_and_without):
    usual, ablated = with_and_without("steps", CHAIN)
    assert "step" in usual.graphs["cognitive"].kind
    assert "step" not in ablated.graphs["cognitive"].kind


def test_without_system2_the_chains_are_not_judged(with_and_without):
    assert list(map(bool, with_and_without("system2", CHAIN, ChainJudge))) == [True, False]


def test_without_system2_the_readers_own_score_decides(with_and_without):
    usual, ablated = (a.graphs["cognitive"] for a in with_and_without("system2", COMPARISON))
    system2 = shared_models(None, "cpu")[0].system2
    assert_close(usual.score, system2.confidence(system2(usual).right))
    assert_close(ablated.score, ablated.prior.sigmoid())


def test_without_exact_comparison_no_values_are_compared(with_and_without):
    values = [[side.value for side in a.compared] for a in with_and_without("exact", COMPARISON)]
    assert values == [["330 metres", "1,250 feet"], [None, None]]


def test_without_edges_a_graph_has_one_relation_and_no_more(with_and_without):
    usual, ablated = (a.graphs["semantic"] for a in with_and_without("edges", QUALIFIED))
    assert "year" in usual.kind
    assert sorted(ablated.kind) == ["answer", "entity", "relation"]


@pytest.mark.parametrize(("part", "mixing"), [("gates", "ungated"), ("structure", "pooled")])
def test_the_parser_falls_back_on_its_baselines(with_and_without, part, mixing):
    calls = with_and_without(part, QUALIFIED, GraphScorer)
    assert [{scorer.mixing for scorer, _ in own} for own in calls] == [{"gated"}, {mixing}]


def test_eval_passes_the_parts_on(cli, jsonl):
    gold = jsonl("gold.jsonl", [{"question": HYBRID, "answer": "Modesto"}])
    flags = [], ["--without", "hybrid"], ["--without", "hybrid", "--without", "decoder"]
    assert [json.loads(cli("eval", gold, *own).out)["f1"] for own in flags] == [100, 0, 0]


def test_an_unknown_part_is_refused(cli):
    assert cli("eval", "gold.jsonl", "--without", "brains").code == 2
    with pytest.raises(engine.HopgraphError, match=r"one of links, .* not 'brains'"):
        engine.Engine(without="brains")
