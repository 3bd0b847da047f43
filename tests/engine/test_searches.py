"""The three searches, driven by fakes."""

from itertools import count

import torch
from pyoxigraph import NamedNode, Variable

from engine.facts.grow.search import GraphCandidate, find_graphs
from engine.text.explore.search import MAX_NODES, MAX_READINGS, Lead, grow
from engine.text.reading import AnswerCandidate, Reading
from engine.text.retrieve.beam import Step, find_paths
from graphs.cognitive import CognitiveGraph, Reason
from graphs.semantic.structure import ANSWER, Edge, Relation, SemanticGraph
from kb.passage import Passage
from nn.tokens import Kind


class TableScorer:
    def __init__(self, steps, ends):
        self.steps, self.ends = steps, ends

    def candidates(self, path):
        return list(self.steps.get(path, ()))

    def step(self, path, candidates):
        return Step({n: self.steps[path][n] for n in candidates}, {}, self.ends.get(path, 0.01))


def test_the_beam_recovers_from_a_tempting_first_step():
    scorer = TableScorer(
        {(): {1: 0.9, 2: 0.6}, (1,): {4: 0.1}, (2,): {3: 0.9}}, {(1, 4): 0.9, (2, 3): 0.9}
    )
    best = [find_paths(scorer.candidates, scorer, beam).paths[0].nodes for beam in (3, 1)]
    assert best == [(2, 3), (1, 4)]


def test_a_path_that_just_misses_the_beam_may_still_end():
    steps = {(): {1: 0.9}, (1,): {2: 0.98, 3: 0.97, 4: 0.96, 5: 0.95}, (1, 5): {6: 0.99}}
    scorer = TableScorer(steps, {(1, 5): 0.9, (1, 5, 6): 0.99})
    assert find_paths(scorer.candidates, scorer, 3).paths[0].nodes == (1, 5)


def test_a_path_ends_when_the_evidence_is_whole_and_never_passes_four():
    class Endless:
        def __init__(self, whole):
            self.whole = whole

        def step(self, path, candidates):
            return Step(
                dict.fromkeys(candidates, 0.9), {}, 0.9 if len(path) == self.whole else 0.01
            )

    def lengths(whole):
        return [
            len(p.nodes) for p in find_paths(lambda path: [len(path) + 1], Endless(whole)).paths
        ]

    assert [lengths(whole)[0] for whole in (1, 2, 4)] == [1, 2, 4]
    assert max(lengths(9)) == 4


def passage(name):
    return Passage(name, name, (name,), name)


class FakeExplorer:
    """`leads_to` names each passage's hops. A chain is complete where it ends at `goal`."""

    def __init__(self, leads_to, goal=None):
        self.leads_to, self.goal = leads_to, goal

    def read(self, lead):
        name = lead.chain[-1].id
        answer = AnswerCandidate(f"answer in {name}", Kind.YES_NO, 0.9, torch.zeros(1))
        return Reading([], 0.99 if name == self.goal else 0.01, candidates=[answer])

    def follow(self, visit, least):
        last = visit.lead.chain[-1]
        names = () if last.id == self.goal else self.leads_to(last.id)
        return [Lead((last, passage(name)), 0.9 * visit.lead.promise, 0.5) for name in names]

    def origin(self, visit, reached):
        place = visit.lead.chain.index(reached)
        return (visit.lead.chain[place - 1] if place else None), Reason("hop")


def explored(explorer):
    graph = CognitiveGraph("?")
    leads = [Lead((passage("a"),), 0.9, 0.5), Lead((passage("unlikely"),), 0.1, 0.5)]
    return graph, [visit.lead.chain[-1].id for visit in grow(graph, leads, explorer)]


def test_a_hop_reaches_a_passage_that_the_retriever_missed_and_then_the_search_stops():
    graph, read = explored(FakeExplorer(lambda _: ["b"], goal="b"))
    edges = {
        (graph.data.label[a], graph.data.label[b]) for a, b in graph.data.edge_index.T.tolist()
    }
    assert read == ["a", "b"]
    assert {("?", "a"), ("a", "b"), ("b", "answer in b")} <= edges


def test_the_beginning_of_a_whole_chain_is_left_unread():
    a, b = passage("a"), passage("b")
    leads = [Lead((a,), 0.64, 0.5), Lead((a, b), 0.68, 0.5)]
    visits = grow(CognitiveGraph("?"), leads, FakeExplorer(lambda _: [], goal="b"))
    assert [visit.lead.chain for visit in visits] == [(a, b)]


def test_a_cycle_is_read_once():
    _, read = explored(FakeExplorer({"a": ["b"], "b": ["a"], "unlikely": []}.get))
    assert read == ["a", "b", "unlikely"]


def test_a_hub_ends_within_the_budget():
    names = map(str, count())
    graph, read = explored(FakeExplorer(lambda _: [next(names) for _ in range(2000)]))
    assert len(read) == MAX_READINGS
    assert len(graph) <= MAX_NODES


def test_an_empty_graph_is_neither_kept_nor_grown_but_may_be_counted():
    def named(name, action):
        edge = Edge(ANSWER, Relation(NamedNode("urn:x:p"), name), Variable("x"))
        return GraphCandidate(SemanticGraph((edge,)), action, -len(name))

    def name_of(candidate):
        return candidate.graph.edges[0].relation.label

    class Grower:
        def start(self):
            return [named("full", "ae"), named("empty", "ae")]

        def grow(self, beam):
            return [named(f"{name_of(c)}+", "ac") for c in beam if "+" not in name_of(c)]

        def run(self, candidates):
            for candidate in candidates:
                candidate.values = [] if "empty" in name_of(candidate) else ["x"]

        def finish(self, candidate):
            return [] if candidate.values else [named("count of empty", "count")]

    assert list(map(name_of, find_graphs(Grower()))) == ["full", "full+", "count of empty"]


def test_a_path_is_not_extended_once_it_is_whole_or_inside_a_sure_one():
    steps = {(): {1: 0.99, 2: 0.9}, (1,): {2: 0.95}, (2,): {1: 0.9}, (1, 2): {3: 0.9}}
    scorer, extended = TableScorer(steps, {(1, 2): 0.95}), []
    found = find_paths(lambda path: extended.append(path) or scorer.candidates(path), scorer)
    assert (found.paths[0].nodes, extended) == ((1, 2), [(), (1,)])
