"""Puts what System 1 and the retriever found onto the cognitive graph, for System 2."""

import math
from collections.abc import Callable
from functools import cache

import torch
from torch_geometric.data import Data

from engine.text.explore.answer_features import of_form, of_wording
from engine.text.explore.chain_cohesion import Cohesion, arrival, cohesion_of
from engine.text.explore.search import MAX_READINGS, Visit
from engine.text.reading import AnswerCandidate
from graphs.link_finder import Via
from graphs.links import QUESTION, LinkGraph
from kb.given_text import GivenText
from kb.passage import Passage
from kb.text.names import likeness, plain_title
from kb.text.words import terms
from nn.features import Group, odds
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
        self,
        links: LinkGraph,
        relevance: dict[int, float],
        affinity: Callable[[int], float],
        visits: list[Visit],
    ) -> None:
        self._links, self._relevance, self._visits = links, relevance, visits
        self._affinity = cache(lambda passage: affinity(links.node(passage)))
        self._merit = sum(visit.merit for visit in visits) + 1e-9

    def attach(self, data: Data) -> None:
        """Sets `x`, `vector` and `prior`."""
        best = max(self._visits, key=lambda visit: visit.merit)
        described = {id(visit): self._of_visit(visit) for visit in self._visits}
        rows = [NODE_FEATURES.row(reading=described[id(best)])]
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
            rows.append(NODE_FEATURES.row(reading=described[id(visit)], **own))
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
            "complete_odds": odds(reading.complete),
            "no_span_odds": odds(reading.no_span),
            "promise_odds": odds(lead.promise),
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
            "is_given": isinstance(self._links.source, GivenText),
            "weakest_hold": min(map(max, cohesion)),
            "weakest_bridge": min(own.bridge for own in cohesion),
            "hop_taken": max((p * arrived for p, arrived in hops), default=0),
            "hop_open": max((p * (1 - arrived) for p, arrived in hops), default=0),
            **self._of_match(visit),
            "is_unled": visit.ends_astray,
            "sections": any(passage.headings or passage.position for passage in lead.chain),
            "rows": any(passage.row for passage in lead.chain),
            "is_lower_case": self._links.question[1:].islower(),
            "wants_closed": 1 - reading.openness,
            "wants_list": reading.kinds[Kind.LIST],
            "wants_quote": reading.kinds[Kind.QUOTE],
        }

    def _of_match(self, visit: Visit) -> Group:
        """Whether the chain is about what the question is about."""
        chain, names, asked = (
            visit.lead.chain,
            self._links.finder.names,
            self._links.successors(QUESTION),
        )
        links = (link for passage in chain for link in asked.get(self._links.node(passage), []))
        affinity = max(map(self._affinity, chain))
        rivals = (self._affinity(passage) for other in self._visits for passage in other.lead.chain)
        met = list(filter(None, self._links.data.passage))
        files = {passage.document for passage in chain if passage.row is None}
        around = [*chain, *(other for other in met if other.document in files)]
        return {
            "affinity": affinity / 3,
            "affinity_gap": (affinity - max(rivals)) / 2,
            "meaning": 2 * max((x.strength for x in links if x.via == Via.MEANING), default=0),
            "names_unheard": any(all(name.isdisjoint(p.terms) for p in met) for name in names),
            "name_not_in_file": any(
                all(name.isdisjoint(p.terms) for p in around) for name in names
            ),
        }

    def _of_passage(self, passage: Passage, holders: list[Visit]) -> Group:
        vias = {visit.steps[passage][1].via for visit in holders}
        best = max(holders, key=lambda visit: visit.merit)
        return {
            "exists": 1,
            "relevance_odds": odds(self._relevant(passage)),
            "need_odds": odds(max(visit.reading.need(passage) for visit in holders)),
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
            "odds": odds(answer.probability),
            "is_best": answer is reading.candidates[0],
            "votes_by_merit": sum(merit * p for merit, p in votes) / self._merit,
            "votes": sum(p for _, p in votes) / len(self._visits),
            "has_values": any(side.value for side in answer.compared),
            "support": max((reading.support.get(line, 0) for line in answer.lines), default=0),
            "hop_likeness": max(
                (hop.probability * likeness(hop.name.text, answer.text) for hop in hops), default=0
            ),
            "asked_terms": len(own & self._links.finder.wanted.keys()) / (len(own) or 1),
            "title_likeness": max(likeness(title, answer.text) for title in titles),
            "terms": math.log1p(len(own)) / 2,
            **(cohesion[answer.place.line.passage] if answer.place else Cohesion(0, 0))._asdict(),
            **of_wording(answer, visit, self._links.question),
            **of_form(answer, reading, self._links.finder),
        }

    def _relevant(self, passage: Passage) -> float:
        return self._relevance.get(self._links.node(passage), 0.0)
