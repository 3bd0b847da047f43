"""Shows the facts' part of a hybrid chain in the text route's graphs."""

from collections.abc import Sequence

import torch
from torch_geometric.data import Data

from engine.answers import Answer
from engine.hybrid.fact_passages import fact_passage, states_facts
from graphs.cognitive import CognitiveGraph, Reason
from graphs.links import QUESTION
from kb.passage import Mention, Passage
from kb.text.names import Span


def mark_entities(graph: Data) -> None:
    graph.iri = [passage.id if states_facts(passage) else None for passage in graph.passage]
    graph.kind = [
        "entity" if iri else kind for iri, kind in zip(graph.iri, graph.kind, strict=True)
    ]


def relayed_graph(question: str, settled: Sequence[Answer], rest: Data) -> Data:
    """The parser's steps, and after them the cognitive graph of the question that they left."""
    graph, last, reason = CognitiveGraph(question), QUESTION, Reason("question")
    scores = {QUESTION: 0.0}
    for parsed in settled:
        facts = _matched_facts(parsed)
        thing, step = graph.passage_node(facts), graph.step_node(parsed.question, str(parsed))
        clue = _clue(facts, str(parsed))
        graph.connect(last, thing, reason)
        graph.connect(thing, step, Reason("answer", clue))
        scores |= dict.fromkeys((thing, step), parsed.confidence)
        last, reason = step, Reason("step", clue)
    numbers = graph.append(rest, last, reason)
    graph.data.chosen = list(dict.fromkeys([*scores, *(numbers[node] for node in rest.chosen)]))
    scores = dict(zip(numbers, rest.score.tolist(), strict=True)) | scores
    graph.data.score = torch.tensor([scores[node] for node in range(len(graph))])
    mark_entities(graph.data)
    return graph.data


def _matched_facts(parsed: Answer) -> Passage:
    """As the passage of the first thing that the question names."""
    semantic = parsed.graphs["semantic"]
    things = zip(semantic.kind, semantic.iri, semantic.label, strict=True)
    named = ((iri, label) for kind, iri, label in things if iri and kind in ("entity", "class"))
    iri, label = next(named, (parsed.values[0].value, str(parsed)))
    return fact_passage(iri, label, tuple(fact.text for fact in parsed.evidence))


def _clue(facts: Passage, name: str) -> Mention | None:
    places = ((line, line.text.rfind(name)) for line in facts.lines)
    return next((Mention(x, Span(at, at + len(name))) for x, at in places if at >= 0), None)
