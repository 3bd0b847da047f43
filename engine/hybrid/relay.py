"""A chain from facts into text: the parser settles the described parts, and the text the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

from engine.answers import Answer, Proposal, Step
from engine.facts.coverage import unexplained
from engine.facts.route import FactRoute
from engine.hybrid.graphs import relayed_graph
from engine.text.route import TextRoute
from engine.text.steps.kinship import spelled_out
from engine.text.steps.search import MAX_STEPS
from kb.rdf.knowledge_base import KnowledgeBase
from kb.source import PassageSource
from nn.features import odds

_LEAST_PART, _LEAST_PARSE = 0.3, 0.1  # how likely a part must be, and the parser's answer to it


class Relay:
    def __init__(self, text: TextRoute, facts: FactRoute) -> None:
        self._text, self._facts = text, facts

    def propose(self, passages: PassageSource, kb: KnowledgeBase, question: str) -> Proposal | None:
        """None unless the facts settle a part, and the text answers what is left."""
        starts = [start for text in spelled_out(question) for start in self._starts(kb, text)]
        best: Proposal | None = None
        for settled, rest in sorted(starts, key=lambda start: -_probability(start[0])):
            if best and best.answer.confidence >= _probability(settled):
                break
            ending = self._text.propose(lambda _: passages, rest).answer
            if ending.text and (
                not best or _probability([*settled, ending]) > best.answer.confidence
            ):
                best = _joined(question, settled, ending)
        return best

    def _starts(self, kb: KnowledgeBase, question: str) -> Iterator[tuple[list[Answer], str]]:
        """After each further part, the parser's answers so far, and the question that remains."""
        settled: list[Answer] = []
        while len(settled) < MAX_STEPS - 1:
            parts = (split for split in self._text.splits(question) if not split.role.is_list)
            if not (part := next(parts, None)) or part.probability < _LEAST_PART:
                return
            found = self._facts.propose(kb, part.asked).answer
            if not _names_one_new_thing(found, settled):
                return
            settled = [*settled, found]
            question = part.after(found.values[0].label) or ""
            yield settled, question


def _names_one_new_thing(found: Answer, earlier: Sequence[Answer]) -> bool:
    if found.kind != "query" or len(found.values) != 1 or found.confidence < _LEAST_PARSE:
        return False
    met = {iri for answer in (*earlier, found) for iri in answer.graphs["semantic"].iri}
    return found.values[0].value not in met


def _probability(answers: Sequence[Answer]) -> float:
    return prod(answer.confidence for answer in answers)


def _joined(question: str, settled: Sequence[Answer], ending: Answer) -> Proposal:
    answer = replace(ending, question=question, source="hybrid", sparql=settled[-1].sparql)
    answer.confidence = round(_probability([*settled, ending]), 4)
    answer.evidence, answer.steps, answer.alternatives = [], [], []
    for own in (*settled, ending):
        whole = Step(own.question, str(own), own.confidence, tuple(range(len(own.evidence))))
        answer.steps += (
            replace(step, evidence=tuple(len(answer.evidence) + n for n in step.evidence))
            for step in own.steps or [whole]
        )
        answer.evidence += own.evidence
    answer.graphs = ending.graphs | {
        "cognitive": relayed_graph(question, settled, ending.graphs["cognitive"]),
        "semantic": settled[-1].graphs["semantic"],
    }
    signals = {
        "is_relay": 1.0,
        "parsed_odds": 2 * odds(_probability(settled)),
        "unexplained": min(max(map(unexplained, settled)), 6) / 2,
    }
    return Proposal(answer, [fact for own in settled for fact in own.evidence], signals)
