"""Measures how a chain hangs together. A reader will answer from passages that do not."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.reading.reading import Hop
from engine.reasoning.search import Visit
from graphs.link_finder import LinkFinder
from graphs.links import LinkGraph
from kb.passage import Passage
from kb.text.words import terms


class Tie(NamedTuple):
    """Why a passage belongs in its chain, as the rarity of a term. It needs no titles."""

    anchor: float  # the rarest term of the question that no other passage has
    bridge: float  # the rarest other term that it shares with another passage


def ties(visit: Visit, finder: LinkFinder) -> dict[str, Tie]:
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
        passage.key: Tie(
            *(max(map(finder.rarity, found[passage]), default=0) for found in (anchors, bridges))
        )
        for passage in chain
    }


def arrival(hop: Hop, visit: Visit) -> float:
    """How much of a hop's name another passage of the chain has."""
    name = set(terms(hop.name.text))
    others = (passage for passage in visit.lead.chain if passage.key != hop.name.line.passage)
    return max((len(name & other.terms) for other in others), default=0) / (len(name) or 1)


def is_about_something_else(chain: Sequence[Passage], links: LinkGraph) -> bool:
    """Whether these are notes, and their files lack a name that the question has.

    A note need not repeat what its file is about. A row must.
    """
    files = {passage.document for passage in chain if passage.row is None}
    around = (other for other in links.data.passage if other and other.document in files)
    known = set(terms(" ".join(files))).union(*(passage.terms for passage in (*chain, *around)))
    return all(passage.is_note for passage in chain) and any(
        name.isdisjoint(known) for name in links.finder.names
    )


def is_unheard_of(links: LinkGraph) -> bool:
    """Whether the question has names, and no passage that was found has a word of any of them."""
    named = frozenset[str]().union(*links.finder.names)
    return bool(named) and all(named.isdisjoint(p.terms) for p in links.data.passage if p)


def _cited_terms(visit: Visit, passage: Passage) -> set[str]:
    lines = visit.reading.cited(passage)
    return set(terms(passage.caption)).union(*(line.terms for line in lines))
