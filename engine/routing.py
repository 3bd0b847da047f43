"""Puts a question to text and to facts, and keeps the more confident answer."""

from collections.abc import Collection
from pathlib import Path

from engine.answers import Alternative, Answer
from engine.models.shared import shared_models
from engine.parsing.route import FactRoute
from engine.parts import Part
from engine.reasoning.route import TextRoute
from engine.sources import Opened

_ALTERNATIVES = 3


class Router:
    def __init__(self, weights: Path | None, device: str, without: Collection[Part]) -> None:
        text_models, parser_models = shared_models(weights, device)
        self._text, self._facts = TextRoute(text_models, without), FactRoute(parser_models, without)

    def answer(self, sources: Opened, question: str, min_confidence: float) -> Answer:
        answers = []
        if sources.passages is not None:
            answers.append(self._text.answer(sources.passages, question, min_confidence))
        if sources.facts is not None:
            answers.append(self._facts.answer(sources.facts, question, min_confidence))
        best, *others = sorted(
            answers, key=lambda a: (a.text is not None, a.confidence), reverse=True
        )
        for other in others:
            _absorb(best, other)
        return best


def _absorb(best: Answer, other: Answer) -> None:
    best.graphs |= other.graphs
    best.passages = best.passages or other.passages
    rivals = [*best.alternatives, *other.alternatives]
    if other.text and other.source:
        rivals.append(Alternative(other.text, other.confidence, other.source))
    rivals.sort(key=lambda rival: rival.confidence, reverse=True)
    best.alternatives = [rival for rival in rivals if rival.answer != best.text][:_ALTERNATIVES]
    if best.text is None:
        best.evidence = best.evidence or other.evidence
