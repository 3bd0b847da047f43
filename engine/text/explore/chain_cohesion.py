"""Measures how a chain hangs together. A reader will answer from passages that do not."""

from typing import NamedTuple

from engine.text.explore.search import Visit
from engine.text.reading import Hop
from graphs.link_finder import LinkFinder
from kb.passage import Passage
from kb.text.words import terms


class Cohesion(NamedTuple):
    """Why a passage belongs in its chain, as the rarity of a term. It needs no titles."""

    anchor: float  # the rarest term of the question that no other passage has
    bridge: float  # the rarest other term that it shares with another passage


def cohesion_of(visit: Visit, finder: LinkFinder) -> dict[str, Cohesion]:
    """By passage key."""
    chain = visit.lead.chain
    cited = {passage: _cited_terms(visit, passage) - finder.wanted.keys() for passage in chain}
    anchors, bridges = {}, {}
    for passage in chain:
        others = [other for other in chain if other != passage]
        own = passage.terms.difference(*(other.terms for other in others))
        anchors[passage] = own & finder.wanted.keys()
        bridges[passage] = {term for other in others for term in cited[passage] & cited[other]}
    finder.learn_rarities(sorted(set().union(*bridges.values())))
    return {
        passage.key: Cohesion(
            *(max(map(finder.rarity, found[passage]), default=0) for found in (anchors, bridges))
        )
        for passage in chain
    }


def arrival(hop: Hop, visit: Visit) -> float:
    """How much of a hop's name another passage of the chain has."""
    name = set(terms(hop.name.text))
    others = (passage for passage in visit.lead.chain if passage.key != hop.name.line.passage)
    return max((len(name & other.terms) for other in others), default=0) / (len(name) or 1)


def _cited_terms(visit: Visit, passage: Passage) -> set[str]:
    lines = visit.reading.cited(passage)
    return set(terms(passage.caption)).union(*(line.terms for line in lines))
