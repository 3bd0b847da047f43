"""Makes one answer of the routes' proposals, or else "I don't know"."""

from collections.abc import Sequence

from torch_geometric.data import Data

from engine.answers import Alternative, Answer, Evidence, Fact, Proposal
from engine.confidence import is_same
from graphs.links import QUESTION

_ALTERNATIVES = 3


def decide(heard: Sequence[Proposal], confidences: Sequence[float], threshold: float) -> Answer:
    """The most trusted answer, with the others as its alternatives."""
    for proposal, confidence in zip(heard, confidences, strict=True):
        proposal.answer.confidence = confidence
    ranked = sorted(heard, key=lambda p: (bool(p.answer.text), p.answer.confidence), reverse=True)
    best = ranked[0].answer
    # Facts that agree with a passage also say which thing is meant, and by what query.
    agreeing = [
        p.answer
        for p in ranked
        if p.answer is best or (is_same(p.answer.text, best.text) and _says_which(p))
    ]
    answer = next((other for other in agreeing if other.sparql), best)
    answer.confidence = best.confidence
    for other in (proposal.answer for proposal in ranked if proposal.answer is not answer):
        _absorb(answer, other)
    if answer.text is None or answer.confidence < threshold:
        return _abstention(answer, [proposal for proposal in ranked if proposal.so_far])
    return answer


def _says_which(proposal: Proposal) -> bool:
    """Rows say no more than a passage does, and a count's yes or no may agree by chance."""
    answer = proposal.answer
    cites_rows = answer.source == "kb" and any(isinstance(e, Evidence) for e in answer.evidence)
    return not cites_rows and not (proposal.is_computed and answer.kind == "boolean")


def _absorb(best: Answer, other: Answer) -> None:
    for name in other.graphs.keys() - best.graphs.keys():
        if not is_same(other.text, best.text):
            other.graphs[name].chosen = []  # that way led to another answer
    best.graphs |= {name: graph for name, graph in other.graphs.items() if name not in best.graphs}
    best.passages = list(dict.fromkeys(best.passages + other.passages))[
        : max(len(best.passages), 10)
    ]
    rivals = [*best.alternatives, *_as_alternative(other), *other.alternatives]
    best.alternatives = []
    for rival in sorted(rivals, key=lambda rival: rival.confidence, reverse=True):
        listed = (best.text, *(kept.answer for kept in best.alternatives))
        if not any(is_same(rival.answer, text) for text in listed):
            best.alternatives = [*best.alternatives, rival][:_ALTERNATIVES]


def _abstention(guess: Answer, started: list[Proposal]) -> Answer:
    so_far = list(started[0].so_far) if started else []
    for graph in guess.graphs.values():  # the way to a guess is no way to an answer
        graph.chosen = _nodes_of(so_far, graph)
    return Answer(
        question=guess.question,
        confidence=guess.confidence,
        evidence=so_far,
        alternatives=[*_as_alternative(guess), *guess.alternatives][:_ALTERNATIVES],
        passages=guess.passages,
        graphs=guess.graphs,
    )


def _nodes_of(evidence: list[Evidence | Fact], graph: Data) -> list[int]:
    cited = [item.passage for item in evidence if isinstance(item, Evidence)]
    passages = enumerate(graph.passage if "passage" in graph else ())
    nodes = {passage.id: node for node, passage in passages if passage}
    found = [nodes[name] for name in dict.fromkeys(cited) if name in nodes]
    return [QUESTION, *found] if found else []


def _as_alternative(answer: Answer) -> list[Alternative]:
    if answer.text is None or answer.source is None:
        return []
    return [Alternative(answer.text, answer.confidence, answer.source)]
