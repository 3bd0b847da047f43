"""Puts a question to tables, facts and text, until one route is sure or all have spoken."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

from engine.answers import Answer, Proposal
from engine.confidence import Hearing
from engine.decision import decide
from engine.facts.route import FactRoute
from engine.facts.table_route import TableRoute
from engine.hybrid.relay import Relay
from engine.hybrid.route import HybridRoute
from engine.models.shared import shared_models
from engine.settings import Knowledge, Part
from engine.sources import Opened
from engine.text.read.system1 import Encode
from engine.text.route import TextRoute
from kb.source import PassageSource

_SURE = 0.9  # no further route is asked then
_HAS_PART = 0.5  # unless the facts are sure, and the question may go on into the text
_NEAR = 5  # passages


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
        self.search = self._text.search
        self._facts = FactRoute(parser_models, without)
        self._tables = TableRoute(text_models, parser_models, without, encode)
        self._may_plan = Part.PLANS not in without
        self._hybrids: list[Relay | HybridRoute] = []
        if not {Part.HYBRID, Part.STEPS, Part.HOPS}.intersection(without):
            self._hybrids.append(Relay(self._text, self._facts))
        if Part.HYBRID not in without:
            self._hybrids.append(HybridRoute(self._text, parser_models))

    def answer(self, sources: Opened, question: str, min_confidence: float) -> Answer:
        for hearing in self.hearings(sources, question):
            confidences = hearing.confidences(self._text_models.confidence)
            may_go_on = hearing.has_part >= _HAS_PART
            rated = zip(hearing.proposals, confidences, strict=True)
            if any(
                p >= _SURE and not (may_go_on and own.answer.source == "kb") for own, p in rated
            ):
                break
        return decide(hearing.proposals, confidences, min_confidence)

    def load_on_demand_models(self) -> None:
        """Most questions do without the decoder, so a first one need not have loaded it."""
        self._text_models.decoder.eval()

    def hearings(self, sources: Opened, question: str) -> Iterator[Hearing]:
        """What has been said after each route. Text is asked late, being the slowest."""
        passages, facts, tables = sources
        routes: list[Callable[[], Proposal | None]] = []
        if self._may_plan or not (facts or passages):
            routes += (partial(self._tables.propose, own, question) for own in tables)
        if facts is not None:
            routes.append(partial(self._facts.propose, facts, question))
        if passages is not None:
            routes.append(partial(self._text.propose, lambda _: passages, question))
        has_both, heard = passages is not None and facts is not None, list[Proposal]()
        if passages is not None and facts is not None:
            routes += (partial(way.propose, passages, facts, question) for way in self._hybrids)
        has_part = self._text.has_part(question) if has_both else 0.0
        prose_near = _prose_near(passages, question) if tables and passages else 0.0
        for route in routes:
            heard += filter(None, [route()])
            yield Hearing([*heard], has_both, route is routes[-1], has_part, prose_near)


def _prose_near(passages: PassageSource, question: str) -> float:
    hits = passages.search(question, _NEAR)
    return sum(hit.passage.row is None for hit in hits) / (len(hits) or 1)
