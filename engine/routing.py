"""Puts a question to tables, facts and text, until no route that is left is worth asking."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from engine.answers import Answer, Proposal
from engine.confidence import Hearing
from engine.decision import decide
from engine.facts.route import FactRoute
from engine.facts.table_route import TableRoute
from engine.hybrid.relay import Relay
from engine.hybrid.route import HybridRoute
from engine.models.host import sparing_cores
from engine.models.shared import shared_models
from engine.settings import Knowledge, Part
from engine.sources import Opened
from engine.text.route import TextRoute
from kb.passage import Passage
from kb.source import Hit, PassageSource
from nn.frozen_encoder import Encode

# All were chosen on the `tune` splits.
_SURE, _UNSURE = 0.9, 0.1  # no further route is asked above the one, and every one below the other
_HAS_PART = 0.5  # the facts' answer settles nothing where the question may go on into the text
_NEAR = 5  # passages
_BENEFIT = 1.5  # of the doubt, for the text against the facts


class _Route(NamedTuple):
    propose: Callable[[], Proposal | None]
    hope: Callable[[], float] = lambda: _SURE  # a confidence that it is unlikely to beat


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
        self._tables = TableRoute(text_models, parser_models, without, encode)
        self._may_plan = Part.PLANS not in without
        self._hybrids: list[Relay | HybridRoute] = []
        if not {Part.HYBRID, Part.STEPS, Part.HOPS}.intersection(without):
            self._hybrids.append(Relay(self._text, self._facts))
        if Part.HYBRID not in without:
            self._hybrids.append(HybridRoute(self._text, parser_models))

    def answer(self, sources: Opened, question: str, min_confidence: float) -> Answer:
        with sparing_cores(self._text_models.hardware.int8):
            for hearing, left in self._heard(sources, question):
                confidences = hearing.confidences(self._text_models.confidence)
                if _suffices(_trust(hearing, confidences), left):
                    break
            return decide(hearing.proposals, confidences, min_confidence)

    def search(
        self, source: PassageSource, query: str, limit: int, among: Sequence[Passage] | None = None
    ) -> list[Hit]:
        with sparing_cores(self._text_models.hardware.int8):
            return self._text.search(source, query, limit, among)

    def hearings(self, sources: Opened, question: str) -> list[Hearing]:
        """What has been said after each route, where all are asked."""
        with sparing_cores(self._text_models.hardware.int8):
            return [hearing for hearing, _ in self._heard(sources, question)]

    def load_on_demand_models(self) -> None:
        """Most questions do without the decoder, so a first one need not have loaded it."""
        self._text_models.decoder.eval()

    def _heard(self, sources: Opened, question: str) -> Iterator[tuple[Hearing, list[_Route]]]:
        passages, facts, tables = sources
        has_both, heard = passages is not None and facts is not None, list[Proposal]()
        has_part = self._text.has_part(question) if has_both else 0.0
        prose_near = _prose_near(passages, question) if tables and passages else 0.0
        left = self._routes(sources, question, has_part)
        while left:
            heard += filter(None, [left.pop(0).propose()])
            yield Hearing([*heard], has_both, not left, has_part, prose_near), left

    def _routes(self, sources: Opened, question: str, has_part: float) -> list[_Route]:
        """In the order of asking. Text comes late, being the slowest."""
        (passages, facts, tables), routes = sources, list[_Route]()
        if self._may_plan or not (facts or passages):
            routes += (_Route(partial(self._tables.propose, own, question)) for own in tables)
        if facts is not None:
            routes.append(_Route(partial(self._facts.propose, facts, question)))
        if passages is None:
            return routes
        read = partial(self._text.propose, lambda _: passages, question)
        if facts is None:
            return [*routes, _Route(read)]
        hope = cache(lambda: max(_BENEFIT * self._text.promise(passages, question), has_part))
        crossings = (partial(way.propose, passages, facts, question) for way in self._hybrids)
        return [*routes, _Route(read, hope), *(_Route(way, hope) for way in crossings)]


def _trust(hearing: Hearing, confidences: Sequence[float]) -> float:
    may_go_on = hearing.has_part >= _HAS_PART
    rated = zip(hearing.proposals, confidences, strict=True)
    return max((p for own, p in rated if not (may_go_on and own.answer.source == "kb")), default=0)


def _suffices(trust: float, left: Sequence[_Route]) -> bool:
    return trust >= _SURE or (trust >= _UNSURE and all(trust >= route.hope() for route in left))


def _prose_near(passages: PassageSource, question: str) -> float:
    hits = passages.search(question, _NEAR)
    return sum(hit.passage.row is None for hit in hits) / (len(hits) or 1)
