"""Puts a question to text, to facts and to both, until one route is sure or all have spoken."""

from collections.abc import Collection, Iterator
from pathlib import Path

from engine.answers import Answer
from engine.confidence import Hearing
from engine.decision import decide
from engine.facts.route import FactRoute
from engine.hybrid.route import HybridRoute
from engine.models.shared import shared_models
from engine.settings import Knowledge, Part
from engine.sources import Opened
from engine.text.read.system1 import Encode
from engine.text.route import TextRoute

_SURE = 0.9  # no further route is asked then


class Router:
    def __init__(
        self,
        weights: Path | None,
        device: str,
        without: Collection[Part] = (),
        knowledge: Knowledge = Knowledge.NONE,
        encode: Encode | None = None,
    ) -> None:
        text_models, parser_models = shared_models(weights, device)
        self._text_models = text_models
        self._text = TextRoute(text_models, without, knowledge, encode)
        self._facts = FactRoute(parser_models, without)
        self._hybrid = None if Part.HYBRID in without else HybridRoute(self._text, parser_models)

    def answer(self, sources: Opened, question: str, min_confidence: float) -> Answer:
        for hearing in self.hearings(sources, question):
            confidences = hearing.confidences(self._text_models.confidence)
            if max(confidences) >= _SURE:
                break
        return decide(hearing.proposals, confidences, min_confidence)

    def load_on_demand_models(self) -> None:
        """Most questions do without the decoder, so a first one need not have loaded it."""
        self._text_models.decoder.eval()

    def hearings(self, sources: Opened, question: str) -> Iterator[Hearing]:
        """What has been said after each route. The facts are asked first, being the quickest."""
        passages, facts = sources
        heard = [] if facts is None else [self._facts.propose(facts, question)]
        has_both = passages is not None and facts is not None
        if heard:
            yield Hearing([*heard], has_both, is_over=not has_both)
        if passages is not None:
            heard.append(self._text.propose(lambda _: passages, question))
            yield Hearing([*heard], has_both, is_over=not (has_both and self._hybrid))
        if passages is not None and facts is not None and self._hybrid:
            heard += filter(None, [self._hybrid.propose(passages, facts, question)])
            yield Hearing(heard, has_both)
