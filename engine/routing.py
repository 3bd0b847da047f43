"""Puts a question to text, to facts and to both, until one route is sure or all have spoken."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from engine.answers import Answer, Proposal
from engine.confidence import beside_text, decide, is_sure
from engine.facts.route import FactRoute
from engine.hybrid.route import HybridRoute
from engine.models.shared import shared_models
from engine.settings import Knowledge, Part
from engine.sources import Opened
from engine.text.route import TextRoute
from kb.text.words import terms

_SHORT = 5  # terms; facts are asked such a question first


class Router:
    def __init__(
        self, weights: Path | None, device: str, without: Collection[Part], knowledge: Knowledge
    ) -> None:
        text_models, parser_models = shared_models(weights, device)
        self._text_models = text_models
        self._text = TextRoute(text_models, without, knowledge)
        self._facts = FactRoute(parser_models, without)
        self._hybrid = None if Part.HYBRID in without else HybridRoute(self._text, parser_models)

    def answer(self, sources: Opened, question: str, min_confidence: float) -> Answer:
        return decide(until_sure(self._proposals(sources, question)), min_confidence)

    def load_on_demand_models(self) -> None:
        """Most questions do without the decoder, so a first one need not have loaded it."""
        self._text_models.decoder.eval()

    def _proposals(self, sources: Opened, question: str) -> Iterator[Proposal]:
        passages, facts = sources
        if passages is None or facts is None:
            if passages is not None:
                yield self._text.propose(passages, question)
            if facts is not None:
                yield self._facts.propose(facts, question)
            return
        routes: list[Callable[[], Proposal]] = [
            lambda: self._text.propose(passages, question),
            lambda: beside_text(self._facts.propose(facts, question)),
        ]
        for route in reversed(routes) if len(terms(question)) <= _SHORT else routes:
            yield route()
        if self._hybrid:
            yield from filter(None, [self._hybrid.propose(passages, facts, question)])


def until_sure(proposals: Iterator[Proposal]) -> list[Proposal]:
    """Runs no further route once an answer is sure."""
    heard: list[Proposal] = []
    for proposal in proposals:
        heard.append(proposal)
        if is_sure(proposal, heard):
            break
    return heard
