"""The search that grows a cognitive graph. It knows nothing of models or storage."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from engine.text.excerpts import Excerpt
from engine.text.reading import AnswerCandidate, Reading
from graphs.cognitive import CognitiveGraph, Reason
from kb.passage import Passage

MAX_NODES, MAX_READINGS = 15, 6
_WORTH_READING = 0.5  # a lead's promise, as a share of the best result so far
_HOPELESS = 0.06  # the same, as a share of the first lead's promise
_ANSWERS = 5  # of one reading
_NEEDED = 0.25
_WHOLE = 0.8  # a chain that is this surely complete is not extended
_BROKEN = 0.05  # and one that is less so gets one answer node, which leaves room to go on


@dataclass(frozen=True)
class Lead:
    """A chain of passages that may hold the answer."""

    chain: tuple[Passage, ...]
    promise: float  # roughly, the probability that it is the right chain
    end: float  # the retriever's probability that no passage is missing
    clues: tuple[Excerpt, ...] = ()  # if given, they stand for all but the last passage
    is_hop: bool = False  # System 1 found it, not the retriever


@dataclass
class Visit:
    """A lead that has been read."""

    lead: Lead
    reading: Reading
    answers: dict[int, AnswerCandidate] = field(default_factory=dict)  # by node
    steps: dict[Passage, tuple[Passage | None, Reason]] = field(default_factory=dict)

    @property
    def merit(self) -> float:
        return self.lead.promise * self.reading.complete

    @property
    def is_whole(self) -> bool:
        return self.reading.complete >= _WHOLE

    @property
    def ends_astray(self) -> bool:
        """Whether the best answer is in a passage that the earlier ones do not lead to."""
        place = self.reading.candidates[0].place if self.reading.candidates else None
        unled = {passage.key for passage in self.lead.chain[1:] if not self.steps[passage][0]}
        return place is not None and place.line.passage in unled

    def needed(self) -> list[Passage]:
        return [passage for passage in self.lead.chain if self.reading.need(passage) >= _NEEDED]


class Explorer(Protocol):
    def read(self, lead: Lead) -> Reading: ...

    def follow(self, visit: Visit, least: float) -> Iterable[Lead]:
        """Longer chains, by way of the reading's names. None with less promise would be read."""

    def origin(self, visit: Visit, passage: Passage) -> tuple[Passage | None, Reason]:
        """The earlier passage that leads to this one (None for the question), and how."""


def grow(graph: CognitiveGraph, leads: Iterable[Lead], explorer: Explorer) -> list[Visit]:
    """Reads the most promising lead until none could beat what has been found."""
    frontier, visits = list(leads), list[Visit]()
    while frontier and len(visits) < MAX_READINGS:
        lead = max(frontier, key=lambda other: other.promise)
        frontier = [other for other in frontier if set(other.chain) != set(lead.chain)]
        if visits and lead.promise < _bar(visits):
            break
        if len(graph) + sum(passage not in graph for passage in lead.chain) < MAX_NODES:
            visits.append(_record(graph, Visit(lead, explorer.read(lead)), explorer))
            seen = [set(visit.lead.chain) for visit in visits]
            further = explorer.follow(visits[-1], _bar(visits))
            frontier += (new for new in further if set(new.chain) not in seen)
            frontier = [other for other in frontier if not _settles(visits[-1], other)]
    return visits


def _settles(visit: Visit, lead: Lead) -> bool:
    """A part of a complete chain has nothing to add, and may seem complete with a wrong answer."""
    is_part = set(lead.chain) < set(visit.lead.chain)
    return is_part and visit.is_whole and not (visit.ends_astray and len(lead.chain) > 1)


def _bar(visits: list[Visit]) -> float:
    best = max(visit.merit for visit in visits)
    return max(_WORTH_READING * best, _HOPELESS * visits[0].lead.promise)


def _record(graph: CognitiveGraph, visit: Visit, explorer: Explorer) -> Visit:
    for passage in visit.lead.chain:
        before, reason = visit.steps[passage] = explorer.origin(visit, passage)
        graph.connect(graph.passage_node(before), graph.passage_node(passage), reason)
    is_broken = visit.reading.complete < _BROKEN
    for candidate in visit.reading.candidates[: 1 if is_broken else _ANSWERS]:
        if len(graph) < MAX_NODES:
            node = graph.answer_node(candidate.text)
            visit.answers.setdefault(node, candidate)
            _connect_answer(graph, visit, candidate, node)
    return visit


def _connect_answer(
    graph: CognitiveGraph, visit: Visit, candidate: AnswerCandidate, node: int
) -> None:
    """A span comes from its passage, and a verdict from every passage that it rests on."""
    clues = {place.line.passage: place for place in candidate.places}
    sources = clues.keys() | {item.passage.key for item in candidate.items}
    holders = [passage for passage in visit.lead.chain if passage.key in sources]
    holders = holders or visit.needed() or list(visit.lead.chain)
    for passage in holders:
        graph.connect(graph.passage_node(passage), node, Reason("answer", clues.get(passage.key)))
