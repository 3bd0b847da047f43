"""How far the routes' proposals can be trusted, and so which is the answer, if any is."""

import math
from collections.abc import Sequence
from itertools import permutations

from torch_geometric.data import Data

from engine.answers import Alternative, Answer, Evidence, Fact, Proposal
from graphs.links import QUESTION
from kb.text.overlap import answer_f1, answer_words
from kb.text.words import terms

_SURE = 0.85
_SURE_OF_FACTS = 0.97  # the parser is quick to take the first hop of a chain for all of it
_LIKELY = 0.5
_SPARE_TERMS, _PER_UNEXPLAINED = 2, 0.7  # "who plays" needs no node, but "born in Leeds" does
_SAME_ANSWER = 0.8  # by F1
_ALTERNATIVES = 3


def is_sure(proposal: Proposal, heard: Sequence[Proposal]) -> bool:
    enough = _SURE_OF_FACTS if proposal.answer.source == "kb" else _SURE
    return _backing(proposal, heard) >= enough


def decide(heard: Sequence[Proposal], min_confidence: float) -> Answer:
    """The best backed answer, with the others as its alternatives, or else "I don't know"."""
    _give_way([proposal.answer for proposal in heard])
    best, *others = sorted(
        heard,
        key=lambda p: (p.answer.text is not None, _backing(p, heard), p.answer.confidence),
        reverse=True,
    )
    answer = best.answer
    answer.confidence = round(_backing(best, heard), 4)
    for other in others:
        _absorb(answer, other.answer)
    if answer.text is None or answer.confidence < min_confidence:
        return _abstention(answer, [proposal for proposal in (best, *others) if proposal.so_far])
    return answer


def beside_text(parsed: Proposal) -> Proposal:
    """The parser learned from questions that facts can answer. Beside text, many are not."""
    doubt = _PER_UNEXPLAINED ** _unexplained(parsed.answer)
    parsed.answer.confidence = round(parsed.answer.confidence * doubt, 4)
    return parsed


def _backing(proposal: Proposal, heard: Sequence[Proposal]) -> float:
    """Routes that agree are taken as independent witnesses."""
    agreeing = (other.answer for other in heard if _same(other.answer.text, proposal.answer.text))
    return 1 - math.prod(1 - other.confidence for other in agreeing)


def _unexplained(parsed: Answer) -> int:
    """How many of the question's terms, beyond a few, no node of its semantic graph has."""
    labelled = terms(" ".join(parsed.graphs["semantic"].label))
    return max(len(set(terms(parsed.question)).difference(labelled)) - _SPARE_TERMS, 0)


def _give_way(answers: list[Answer]) -> None:
    """An answer that a likely one overrules keeps only the chance that the other is wrong."""
    for overrules in (_goes_beyond, _states_it_outright):
        for one, other in permutations(answers, 2):
            is_rival = one.confidence >= _LIKELY and not _same(one.text, other.text)
            if is_rival and overrules(one, other):
                other.confidence = round(other.confidence * (1 - one.confidence), 4)


def _states_it_outright(facts: Answer, other: Answer) -> bool:
    """A query for all of the question beats a passage, which may give one item of a list."""
    return (facts.source, other.source) == ("kb", "text") and not _unexplained(facts)


def _goes_beyond(chain: Answer, other: Answer) -> bool:
    """Whether a chain passes through the other answer's value, and on to another one."""
    first = next(iter(chain.evidence), None)
    ends = (first.subject, first.object) if isinstance(first, Fact) else ()
    return chain.source == "hybrid" and any(value.value in ends for value in other.values)


def _same(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return False
    return one == other or answer_f1(answer_words(one), answer_words(other)) >= _SAME_ANSWER


def _absorb(best: Answer, other: Answer) -> None:
    best.graphs |= {name: graph for name, graph in other.graphs.items() if name not in best.graphs}
    best.passages = list(dict.fromkeys(best.passages + other.passages))[
        : max(len(best.passages), 10)
    ]
    rivals = [*best.alternatives, *_as_alternative(other), *other.alternatives]
    best.alternatives = []
    for rival in sorted(rivals, key=lambda rival: rival.confidence, reverse=True):
        listed = (best.text, *(kept.answer for kept in best.alternatives))
        if not any(_same(rival.answer, text) for text in listed):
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
