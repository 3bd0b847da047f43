"""Gives the search its eyes and legs: System 1 to read with, and the link graph to move along."""

from collections.abc import Collection, Iterator, Sequence

from engine.settings import Part
from engine.text.excerpts import Excerpt, clued_excerpts, path_excerpts, reading_order
from engine.text.explore.bridges import bridges, naming, share_of
from engine.text.explore.search import Lead, Visit
from engine.text.explore.wider_lists import WiderLists
from engine.text.read.system1 import System1
from engine.text.reading import Hop, Listing, Reading
from engine.text.retrieve.beam import Path
from engine.text.retrieve.scorer import PathScorer
from graphs.cognitive import Reason
from graphs.link_finder import Link, Via
from graphs.links import QUESTION, LinkGraph
from kb.passage import Passage
from kb.text.names import likeness, plain_title
from nn.path_retriever import MAX_PASSAGES
from nn.tokens import Shape

_PER_HOP = 2
_SAME_NAME = 0.75


class TextExplorer:
    def __init__(
        self, links: LinkGraph, scorer: PathScorer, system1: System1, without: Collection[Part]
    ) -> None:
        self._links, self._scorer, self._system1 = links, scorer, system1
        self._question, self._without = links.question, without

    def leads(self, paths: Sequence[Path]) -> Iterator[Lead]:
        """The retriever's paths and, for each name of the question that they lack, a passage."""
        for path in paths:
            chain = reading_order(self._question, list(map(self._links.passage, path.nodes)))
            yield Lead(tuple(chain), path.score, path.end)
        found = {self._links.passage(node) for path in paths for node in path.nodes}
        for name in self._links.finder.names if paths else ():
            holders = [
                n for n in self._links.successors(QUESTION) if name <= self._links.passage(n).terms
            ]
            if holders and not any(name <= passage.terms for passage in found):
                odds = self._scorer.choose((), holders)
                best = max(odds, key=odds.__getitem__)
                promise = paths[0].score * odds[best]
                yield Lead((self._links.passage(best),), promise, 0.5, is_hop=True)

    def read(self, lead: Lead) -> Reading:
        if lead.clues:
            clues = () if Part.CLUES in self._without else lead.clues
            excerpts = clued_excerpts(self._question, clues, lead.chain[-1])
        else:
            excerpts = path_excerpts(self._question, lead.chain)
        return self._system1.read(self._question, excerpts, self._widened)

    def follow(self, visit: Visit, least: float) -> Iterator[Lead]:
        if not visit.is_whole and Part.HOPS not in self._without:
            for hop in bridges(visit.reading):
                promise = visit.lead.promise * (1 - visit.reading.complete) * hop.probability
                yield from self._follow_hop(visit, hop, promise) if promise >= least else ()

    def origin(self, visit: Visit, passage: Passage) -> tuple[Passage | None, Reason]:
        node, chain = self._links.node(passage), visit.lead.chain
        asked = self._links.successors(QUESTION).get(node, [])
        if any(link.via == Via.TITLE and link.strength for link in asked):
            return None, Reason("question")

        def is_hop(link: Link) -> bool:
            return any(link.clue and link.clue.meets(hop.name) for hop in visit.reading.hops)

        def merit(link: Link) -> tuple[bool, bool, bool, float]:
            cited = visit.reading.support.get(link.clue.line, 0) if link.clue else 0
            return link.via in (Via.LINK, Via.TITLE), is_hop(link), bool(link.strength), cited

        edges = [
            (before, link)
            for before in chain[: chain.index(passage)]
            for link in self._links.successors(self._links.node(before)).get(node, [])
            if link.clue or link.via not in (Via.SEARCH, Via.MEANING)
        ]
        if not edges:
            return None, Reason("question")
        before, link = max(edges, key=lambda edge: merit(edge[1]))
        return before, Reason("hop" if is_hop(link) else link.via.value, link.clue)

    def _widened(self, lists: list[Listing], reading: Reading) -> Iterator[Listing]:
        def around(passage: Passage) -> WiderLists:
            return WiderLists(self._links.source, passage, self._question)

        for found in lists:
            is_run = found.shape == Shape.BULLETS
            yield around(found.items[0].passage).continued(found) if is_run else found
        best = max((part.passage for part in reading.excerpts), key=reading.need)
        one = next((answer.place for answer in reading.candidates if answer.place), None)
        yield from around(best).outlines(one)

    def _follow_hop(self, visit: Visit, hop: Hop, promise: float) -> Iterator[Lead]:
        chain, reading = visit.lead.chain, visit.reading
        [holder] = (passage for passage in chain if passage.key == hop.name.line.passage)
        is_span = not reading.candidates or not reading.candidates[0].kind.is_closed
        earlier = chain[: chain.index(holder) + 1] if is_span else chain
        kept = [passage for passage in earlier if passage == holder or passage in visit.needed()]
        others = (plain_title(passage.title) for passage in chain if passage != holder)
        if len(kept) == MAX_PASSAGES or any(
            likeness(hop.name.text, t) >= _SAME_NAME for t in others
        ):
            return
        path = tuple(map(self._links.node, kept))
        reached = self._links.follow(self._links.node(holder), hop.name)
        new = [node for node in reached if self._links.passage(node) not in chain]
        if not (named := naming(hop.name.text, new, self._links)):
            return
        odds = self._scorer.choose(path, named)
        clues = tuple(_clue(passage, reading, hop) for passage in kept) if is_span else ()
        for node in sorted(odds, key=odds.__getitem__, reverse=True)[:_PER_HOP]:
            longer = [*kept, self._links.passage(node)]
            ordered = longer if clues else reading_order(self._question, longer)
            fit = odds[node] ** 0.5 * share_of(hop.name.text, node, self._links) ** 2
            yield Lead(tuple(ordered), promise * fit, 0.5, clues, is_hop=True)


def _clue(passage: Passage, reading: Reading, hop: Hop) -> Excerpt:
    named = [hop.name.line] if hop.name.line.passage == passage.key else []
    return Excerpt(passage, tuple(sorted({*reading.cited(passage), *named})), is_clue=True)
