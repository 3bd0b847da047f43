"""Writes the chosen chain into an answer: its text, its rivals, its steps and its evidence."""

from collections.abc import Sequence
from typing import NamedTuple

from torch_geometric.data import Data

from engine.answers import Alternative, Answer, Compared, Evidence, Step, Value
from engine.text.explore.evidence import chain_to, evidence_for
from engine.text.explore.exploration import Exploration
from engine.text.explore.search import Visit
from engine.text.steps.search import Chain
from graphs.concepts import choose_senses
from graphs.links import QUESTION
from kb.passage import Passage
from kb.source import PassageSource
from nn.tokens import Kind

_PASSAGES, _FEWEST_PASSAGES, _ALTERNATIVES = 10, 5, 3
_NEAR = 0.2  # the probability that a passage is needed, below which "I don't know" does not show it
_ASIDE = 0.5  # what a passage counts for that a step read, and no chain rests on
_KINDS = {Kind.YES_NO: "boolean", Kind.CHOICE: "option"}


class Way(NamedTuple):
    """The best chain to one answer, and its nodes in the graph, which end with that answer's."""

    chain: Chain
    nodes: list[int]


def fill_in(answer: Answer, ways: Sequence[Way]) -> None:
    """From the first way. The answer has its graphs, and the cognitive one is scored."""
    graph, links = answer.graphs["cognitive"], answer.graphs["links"]
    for chain, nodes in ways:  # in the spelling of its best reading
        graph.label[nodes[-1]] = chain[-1].text
    (chain, nodes), scores = ways[0], graph.score.tolist()
    best, reading = chain[-1].guess.answer, chain[-1].guess.visit.reading
    labels = [item.text.strip() for item in best.items] if best.listing else [best.text]
    answer.text, answer.source, answer.values = best.text, "text", [Value(x, x) for x in labels]
    answer.kind = _KINDS.get(best.kind, best.kind.name.lower())
    answer.truncated = bool(best.listing and best.listing.is_cut)
    answer.confidence = round(scores[nodes[-1]], 4)
    answer.alternatives = [  # each is scored alone, but none can be right where the best is
        Alternative(graph.label[n], round(min(scores[n], 1 - answer.confidence), 4), "text")
        for n in (way.nodes[-1] for way in ways[1 : 1 + _ALTERNATIVES])
    ]
    answer.compared = [
        Compared(name, value.text if value else None) for name, value in best.compared
    ]
    _add_evidence(answer, chain)
    graph.chosen = [QUESTION, *nodes]
    linked = (graph.passage[node] for node in nodes if graph.passage[node])
    links.chosen = [QUESTION, *(links.passage.index(p) for p in linked if p in links.passage)]
    if reading.concepts is not None:
        choose_senses(reading.concepts, f"{chain[-1].question} {best.text}")
        answer.graphs["concepts"] = reading.concepts


def _add_evidence(answer: Answer, chain: Chain) -> None:
    for step in chain:
        own = evidence_for(step.guess.visit, step.guess.answer)
        first = len(answer.evidence)
        answer.evidence += own
        if step.split or len(chain) > 1:
            places = tuple(range(first, len(answer.evidence)))
            answer.steps.append(
                Step(step.question, step.text, round(step.guess.probability, 4), places)
            )


def nearest(found: Exploration) -> list[Evidence]:
    """The sentences that come nearest to an answer, if they are near."""
    visit = max(found.visits, key=_progress)
    scores = (found.graph.score[found.graph.passage.index(p)] for p in chain_to(visit, None))
    return evidence_for(visit, None) if max(scores) >= _NEAR else []


def _progress(visit: Visit) -> float:
    return visit.lead.promise * sum(map(visit.reading.need, visit.lead.chain))


def ranked_passages(graph: Data, found: Sequence[Exploration], source: PassageSource) -> list[str]:
    """Passages that were read are rated by System 2, and the others by the retriever."""
    scores: dict[Passage, float] = {}
    for one in found:
        own = {one.links.passage(node): p for node, p in one.retrieval.relevance.items()}
        own |= {passage: 1 + _ASIDE * p for passage, p in _read(one.graph).items()}
        scores |= {passage: p for passage, p in own.items() if p >= scores.get(passage, 0)}
    scores |= {passage: 1 + p for passage, p in _read(graph).items()}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    ids = list(dict.fromkeys(passage.id for passage in ranked))[:_PASSAGES]
    if len(ids) < _FEWEST_PASSAGES:
        others = (passage.id for passage in source.first(_PASSAGES**2))
        ids = list(dict.fromkeys([*ids, *others]))[:_FEWEST_PASSAGES]
    return ids


def _read(graph: Data) -> dict[Passage, float]:
    scored = zip(graph.passage, graph.score.tolist(), strict=True)
    return {passage: score for passage, score in scored if passage}
