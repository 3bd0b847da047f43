"""Chooses the names to hop by, and the passages that can be meant by one."""

from collections.abc import Iterator, Sequence

from engine.text.reading import Hop, Reading
from graphs.links import LinkGraph
from kb.passage import Mention
from kb.text.names import name_key, proper_names
from kb.text.words import terms

_BRIDGES = 2
_GUESSED = 0.6  # how likely an answer's name is the bridge, where the text ends before the chain
_MOST_OF_NAME = 0.75


def bridges(reading: Reading) -> list[Hop]:
    """The likeliest of the hops, the near misses, and the names that were given as answers."""
    found = [*reading.hops, *reading.weak_hops, *_answered_names(reading)]
    distinct: dict[str, Hop] = {}
    for hop in sorted(found, key=lambda hop: hop.probability, reverse=True):
        if not any(hop.name.meets(kept.name) for kept in distinct.values()):
            distinct.setdefault(name_key(hop.name.text), hop)
    return list(distinct.values())[:_BRIDGES]


def share_of(name: str, node: int, links: LinkGraph) -> float:
    """How much of the name a passage has, counting rare words for more."""
    rarities = {term: links.finder.rarity(term) for term in terms(name)}
    had = sum(rarity for term, rarity in rarities.items() if term in links.passage(node).terms)
    return had / (sum(rarities.values()) or 1)


def naming(name: str, nodes: Sequence[int], links: LinkGraph) -> list[int]:
    """Those of the nodes that have most of the name, which may be spelled another way."""
    shares = [share_of(name, node, links) for node in nodes]
    least = _MOST_OF_NAME * max(shares, default=0)
    return [node for node, share in zip(nodes, shares, strict=True) if share and share >= least]


def _answered_names(reading: Reading) -> Iterator[Hop]:
    for answer in reading.candidates:
        if place := answer.place:
            names = (Mention(place.line, span) for span in proper_names(place.line.text))
            probability = _GUESSED * answer.probability
            yield from (Hop(name, probability) for name in names if name.meets(place))
