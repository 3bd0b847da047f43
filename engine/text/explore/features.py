"""Puts what System 1 and the retriever found onto the cognitive graph, for System 2."""

import math

import torch
from torch_geometric.data import Data

from engine.text.explore.chain_cohesion import Cohesion, arrival, cohesion_of
from engine.text.explore.search import MAX_READINGS, Visit
from engine.text.reading import AnswerCandidate
from graphs.links import LinkGraph
from kb.passage import Passage
from kb.text.names import likeness, plain_title
from kb.text.words import terms
from nn.system2 import ANSWER_FEATURES, PASSAGE_FEATURES
from nn.tokens import WIDTH, Kind

_RETRIEVER_SAY = 0.4  # the exponent of a lead's promise, where no System 2 weighs it
_LEAST = 1e-3


def strength(visit: Visit, candidate: AnswerCandidate) -> float:
    """How the path reader alone would rate an answer."""
    found = candidate.probability * visit.reading.complete * (1 - visit.reading.no_span / 2)
    return float(found * visit.lead.promise**_RETRIEVER_SAY)


def best_visit(visits: list[Visit], node: int) -> Visit:
    """The reading that speaks best for an answer node."""
    holders = (visit for visit in visits if node in visit.answers)
    return max(holders, key=lambda visit: strength(visit, visit.answers[node]))


class NodeFeatures:
    """Each node is described by itself, and by the best reading that it took part in."""

    def __init__(
        self, links: LinkGraph, relevance: dict[int, float], visits: list[Visit], *, given: bool
    ) -> None:
        self._links, self._relevance, self._visits, self._given = links, relevance, visits, given
        self._merit = sum(visit.merit for visit in visits) + 1e-9

    def attach(self, data: Data) -> None:
        """Sets `x`, `vector` and `prior`."""
        best = max(self._visits, key=lambda visit: visit.merit)
        no_passage, no_answer = [0.0] * PASSAGE_FEATURES, [0.0] * ANSWER_FEATURES
        rows = [self._of_visit(best) + no_passage + no_answer]
        vectors, priors = [torch.zeros(WIDTH)], [0.5]
        for node, passage in list(enumerate(data.passage))[1:]:
            if passage:
                holders = [visit for visit in self._visits if passage in visit.lead.chain]
                visit = max(holders, key=lambda visit: visit.merit)
                rows.append(self._of_visit(visit) + self._of_passage(passage, holders) + no_answer)
                vectors.append(visit.reading.vectors.get(passage.key, vectors[0]))
                priors.append(max(self._relevant(passage), visit.merit))
            else:
                visit = best_visit(self._visits, node)
                rows.append(self._of_visit(visit) + no_passage + self._of_answer(node, visit))
                vectors.append(visit.answers[node].vector)
                priors.append(strength(visit, visit.answers[node]))
        data.x, data.vector = torch.tensor(rows, dtype=torch.float), torch.stack(vectors)
        data.prior = torch.tensor(priors).logit(_LEAST**2)

    def _of_visit(self, visit: Visit) -> list[float]:
        lead, reading, finder = visit.lead, visit.reading, self._links.finder
        known = {term for passage in lead.chain for term in passage.terms}
        cited = {term for p in visit.needed() for line in reading.cited(p) for term in line.terms}
        cohesion = cohesion_of(visit, finder).values()
        hops = [(hop.probability, arrival(hop, visit)) for hop in reading.hops]
        return [
            reading.complete,
            _odds(reading.complete),
            _odds(reading.no_span),
            _odds(lead.promise),
            lead.end,
            lead.is_hop,
            visit is self._visits[0],
            visit.merit / self._merit,
            len(self._visits) / MAX_READINGS,
            len(lead.chain) == 1,
            len(lead.chain) > 2,
            min(map(reading.need, lead.chain)),
            max(map(self._relevant, lead.chain)),
            finder.share(known),
            finder.share(cited),
            max((rarity for term, rarity in finder.wanted.items() if term not in known), default=0),
            max((len(name - known) / len(name) for name in finder.names), default=0),
            min(len(finder.wanted), 24) / 12,
            self._given,
            min(map(max, cohesion)),
            min(own.bridge for own in cohesion),
            max((probability * arrived for probability, arrived in hops), default=0),
            max((probability * (1 - arrived) for probability, arrived in hops), default=0),
        ]

    def _of_passage(self, passage: Passage, holders: list[Visit]) -> list[float]:
        vias = {visit.steps[passage][1].via for visit in holders}
        best = max(holders, key=lambda visit: visit.merit)
        return [
            1,
            _odds(self._relevant(passage)),
            _odds(max(visit.reading.need(passage) for visit in holders)),
            sum(visit.merit for visit in holders) / self._merit,
            holders[0] is self._visits[0],
            self._links.finder.share(passage.terms),
            "hop" in vias,
            "question" in vias,
            *cohesion_of(best, self._links.finder)[passage.key],
        ]

    def _of_answer(self, node: int, visit: Visit) -> list[float]:
        answer, reading = visit.answers[node], visit.reading
        votes = [(v.merit, v.answers[node].probability) for v in self._visits if node in v.answers]
        hops = (hop for other in self._visits for hop in other.reading.hops)
        own = set(terms(answer.text)) if answer.place else set()
        titles = (plain_title(passage.title) for passage in visit.lead.chain)
        cohesion = cohesion_of(visit, self._links.finder)
        return [
            *(answer.kind == kind for kind in Kind),
            answer.probability,
            _odds(answer.probability),
            answer is reading.candidates[0],
            sum(merit * probability for merit, probability in votes) / self._merit,
            sum(probability for _, probability in votes) / len(self._visits),
            any(side.value for side in answer.compared),
            reading.support.get(answer.place.line, 0) if answer.place else 0,
            max(
                (hop.probability * likeness(hop.name.text, answer.text) for hop in hops), default=0
            ),
            len(own & self._links.finder.wanted.keys()) / (len(own) or 1),
            max(likeness(title, answer.text) for title in titles),
            math.log1p(len(own)) / 2,
            *(cohesion[answer.place.line.passage] if answer.place else Cohesion(0, 0)),
        ]

    def _relevant(self, passage: Passage) -> float:
        return self._relevance.get(self._links.node(passage), 0.0)


def _odds(probability: float) -> float:
    """A logit, scaled to about the range of the other features."""
    bounded = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(bounded / (1 - bounded)) / 4
