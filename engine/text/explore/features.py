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
from nn.features import Group
from nn.system2 import NODE_FEATURES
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
        rows = [NODE_FEATURES.row(reading=self._of_visit(best))]
        vectors, priors = [torch.zeros(WIDTH)], [0.5]
        for node, passage in list(enumerate(data.passage))[1:]:
            if passage:
                holders = [visit for visit in self._visits if passage in visit.lead.chain]
                visit = max(holders, key=lambda visit: visit.merit)
                own = {"passage": self._of_passage(passage, holders)}
                vectors.append(visit.reading.vectors.get(passage.key, vectors[0]))
                priors.append(max(self._relevant(passage), visit.merit))
            else:
                visit = best_visit(self._visits, node)
                own = {"answer": self._of_answer(node, visit)}
                vectors.append(visit.answers[node].vector)
                priors.append(strength(visit, visit.answers[node]))
            rows.append(NODE_FEATURES.row(reading=self._of_visit(visit), **own))
        data.x, data.vector = torch.tensor(rows, dtype=torch.float), torch.stack(vectors)
        data.prior = torch.tensor(priors).logit(_LEAST**2)

    def _of_visit(self, visit: Visit) -> Group:
        lead, reading, finder = visit.lead, visit.reading, self._links.finder
        known = {term for passage in lead.chain for term in passage.terms}
        cited = {term for p in visit.needed() for line in reading.cited(p) for term in line.terms}
        missing = (rarity for term, rarity in finder.wanted.items() if term not in known)
        cohesion = cohesion_of(visit, finder).values()
        hops = [(hop.probability, arrival(hop, visit)) for hop in reading.hops]
        return {
            "complete": reading.complete,
            "complete_odds": _odds(reading.complete),
            "no_span_odds": _odds(reading.no_span),
            "promise_odds": _odds(lead.promise),
            "end": lead.end,
            "is_hop": lead.is_hop,
            "is_first": visit is self._visits[0],
            "merit": visit.merit / self._merit,
            "readings": len(self._visits) / MAX_READINGS,
            "is_single": len(lead.chain) == 1,
            "is_long": len(lead.chain) > 2,
            "least_need": min(map(reading.need, lead.chain)),
            "relevance": max(map(self._relevant, lead.chain)),
            "covers": finder.share(known),
            "cited_covers": finder.share(cited),
            "rarest_missing": max(missing, default=0),
            "missing_name": max((len(n - known) / len(n) for n in finder.names), default=0),
            "question_terms": min(len(finder.wanted), 24) / 12,
            "is_given": self._given,
            "weakest_hold": min(map(max, cohesion)),
            "weakest_bridge": min(own.bridge for own in cohesion),
            "hop_taken": max((p * arrived for p, arrived in hops), default=0),
            "hop_open": max((p * (1 - arrived) for p, arrived in hops), default=0),
        }

    def _of_passage(self, passage: Passage, holders: list[Visit]) -> Group:
        vias = {visit.steps[passage][1].via for visit in holders}
        best = max(holders, key=lambda visit: visit.merit)
        return {
            "exists": 1,
            "relevance_odds": _odds(self._relevant(passage)),
            "need_odds": _odds(max(visit.reading.need(passage) for visit in holders)),
            "merit": sum(visit.merit for visit in holders) / self._merit,
            "is_read_first": holders[0] is self._visits[0],
            "covers": self._links.finder.share(passage.terms),
            "via_hop": "hop" in vias,
            "via_question": "question" in vias,
            **cohesion_of(best, self._links.finder)[passage.key]._asdict(),
        }

    def _of_answer(self, node: int, visit: Visit) -> Group:
        answer, reading = visit.answers[node], visit.reading
        votes = [(v.merit, v.answers[node].probability) for v in self._visits if node in v.answers]
        hops = (hop for other in self._visits for hop in other.reading.hops)
        own = set(terms(answer.text)) if answer.place else set()
        titles = (plain_title(passage.title) for passage in visit.lead.chain)
        cohesion = cohesion_of(visit, self._links.finder)
        return {
            **{f"is_{kind.name.lower()}": answer.kind == kind for kind in Kind},
            "probability": answer.probability,
            "odds": _odds(answer.probability),
            "is_best": answer is reading.candidates[0],
            "votes_by_merit": sum(merit * p for merit, p in votes) / self._merit,
            "votes": sum(p for _, p in votes) / len(self._visits),
            "has_values": any(side.value for side in answer.compared),
            "support": reading.support.get(answer.place.line, 0) if answer.place else 0,
            "hop_likeness": max(
                (hop.probability * likeness(hop.name.text, answer.text) for hop in hops), default=0
            ),
            "asked_terms": len(own & self._links.finder.wanted.keys()) / (len(own) or 1),
            "title_likeness": max(likeness(title, answer.text) for title in titles),
            "terms": math.log1p(len(own)) / 2,
            **(cohesion[answer.place.line.passage] if answer.place else Cohesion(0, 0))._asdict(),
        }

    def _relevant(self, passage: Passage) -> float:
        return self._relevance.get(self._links.node(passage), 0.0)


def _odds(probability: float) -> float:
    """A logit, scaled to about the range of the other features."""
    bounded = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(bounded / (1 - bounded)) / 4
