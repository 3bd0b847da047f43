"""What can be said about a step along the link graph without running an encoder."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

import torch
from torch import Tensor

from graphs.link_finder import Link, Via
from graphs.links import QUESTION, LinkGraph
from kb.text.names import Span, likeness, name_key, plain_title
from kb.text.words import STOP_STEMS, stems, terms
from nn.path_retriever import MAX_PASSAGES

_NEAR = 45  # characters on each side of a name, which usually say how it is related
_CLUE_FEATURES = 13


class StepFeatures:
    """Every feature is a share or a flag, so none depends on the size of the source."""

    def __init__(self, graph: LinkGraph) -> None:
        self._graph, self._finder = graph, graph.finder
        self._asked = graph.successors(QUESTION)
        self._pairs = [p for p in pairwise(stems(graph.question)) if not STOP_STEMS.issuperset(p)]
        self._alone: dict[int, list[float]] = {}
        self._clues: dict[int, list[float]] = {}
        self._no_edges = self._of_edges([])

    def of_path(self, path: Sequence[int]) -> Tensor:
        """How far the path has come, which also decides whether it may end."""
        known = self._known(path)
        open_names = [
            self._finder.share(set(terms(span.of(self._graph.question))))
            for span in self._named_spans(self._asked)
            if not any(span.meets(taken) for taken in self._named_spans(path))
        ]
        missing = [rarity for term, rarity in self._finder.wanted.items() if term not in known]
        named = [bool(self._named_spans([node])) for node in path]
        return torch.tensor([
            *(len(path) == length for length in range(MAX_PASSAGES + 1)),
            self._finder.share(known),
            max(missing, default=0),
            min(len(missing), 8) / 8,
            max(open_names, default=0),
            sum(named) / 2,
            (len(path) - sum(named)) / 2,
            min(len(self._finder.wanted), 24) / 12,
        ])  # fmt: skip

    def of_steps(self, path: Sequence[int], candidates: Sequence[int]) -> Tensor:
        """[candidates, features]: each candidate alone, beside the path, and by its edges."""
        known, taken = self._known(path), self._named_spans(path)
        before = [self._graph.passage(node) for node in path]
        titles = [stems(plain_title(passage.title)) for passage in before if passage.title]
        missing = self._finder.wanted.keys() - known
        unknown = 1.001 - self._finder.share(known)
        leaving = [self._graph.successors(node) for node in path]
        rows = []
        for node in candidates:
            passage = self._graph.passage(node)
            new = missing & passage.terms
            edges = [edges.get(node, []) for edges in leaving]
            rows.append([
                *self._of_passage(node),
                gained := self._finder.share(new),
                gained / unknown,
                max((self._finder.wanted[term] for term in new), default=0),
                any(span.meets(other) for span in self._named_spans([node]) for other in taken),
                any(passage.has_phrase(title) for title in titles),
                max((likeness(passage.title, other.title) for other in before), default=0),
                any(passage.document == other.document for other in before),
                bool(edges and edges[-1]),
                sum(map(bool, edges)) / 2,
                any(
                    _has_title_edge(edges[step]) and _has_title_edge(leaving[step].get(later, []))
                    for step in range(len(path))
                    for later in path[step + 1 :]
                ),
                *(self._of_edges(links) if (links := [*chain(*edges)]) else self._no_edges),
            ])  # fmt: skip
        steps = torch.tensor(rows, dtype=torch.float)
        return torch.cat([steps, self.of_path(path).expand(len(rows), -1)], dim=1)

    def best_clue(self, path: Sequence[int], node: int) -> Link | None:
        """The edge whose sentence best explains the step. A name in the question needs none."""
        if self._named_spans([node]):
            return None
        links = [link for step in path for link in self._graph.successors(step).get(node, [])]
        return self._best(links)

    def _of_passage(self, node: int) -> list[float]:
        if node not in self._alone:
            passage, links = self._graph.passage(node), self._asked.get(node, [])
            hit = next((link for link in links if link.via == Via.SEARCH), None)
            name = self._best([link for link in links if link.via == Via.TITLE])
            self._alone[node] = [
                hit.strength if hit else 0,
                1 / (1 + hit.rank) if hit else 0,
                self._finder.share(passage.terms),
                sum(map(passage.has_phrase, self._pairs)) / (len(self._pairs) or 1),
                self._finder.share(set(terms(passage.caption))),
                self._asked_share(plain_title(passage.title)),
                self._asked_share(passage.title),
                bool(passage.title),
                passage.position == 0,
                math.log1p(len(passage.terms)) / 4,
                *self._of_clue(name),
            ]
        return self._alone[node]

    def _of_edges(self, links: list[Link]) -> list[float]:
        by_kind = [[link for link in links if via in (link.via, _counts_as(link))] for via in Via]
        return [
            *(max((1 / (1 + link.rank) for link in found), default=0) for found in by_kind),
            *(max((link.rivals**-0.5 for link in found), default=0) for found in by_kind),
            max((link.strength for link in links if link.via == Via.SEARCH), default=0),
            min(len({link.clue for link in links if link.via == Via.NAME}), 4) / 2,
            *self._of_clue(self._best([link for link in links if _counts_as(link) == Via.TITLE])),
            *self._of_clue(self._best([link for link in links if link.via == Via.NAME])),
        ]

    def _of_clue(self, link: Link | None) -> list[float]:
        if link is None or link.clue is None:
            return [0.0] * _CLUE_FEATURES
        if id(link) not in self._clues:
            name, line, (start, end) = link.clue.text, link.clue.line, link.clue.span
            own = set(terms(name))
            self._clues[id(link)] = [
                1,
                link.strength,
                link.rivals**-0.5,
                1 / (1 + link.rank),
                max(map(self._finder.rarity, own), default=0),
                min(len(own), 4) / 4,
                name[:1].isupper(),
                name_key(name) == name_key(link.target.title),
                likeness(name, plain_title(link.target.title)),
                self._finder.share(own),
                self._finder.share(line.terms - own),
                self._near_share(line.text[max(start - _NEAR, 0) : start]),
                self._near_share(line.text[end : end + _NEAR]),
            ]
        return self._clues[id(link)]

    def _best(self, links: list[Link]) -> Link | None:
        links = [link for link in links if link.clue]

        def merit(link: Link) -> tuple[bool, float, float]:
            assert link.clue
            rarity = sum(map(self._finder.rarity, terms(link.clue.text)))
            return _counts_as(link) == Via.TITLE, link.strength, rarity

        return max(links, key=merit, default=None)

    def _near_share(self, text: str) -> float:
        return min(len(self._finder.wanted.keys() & terms(text)), 3) / 3

    def _asked_share(self, title: str) -> float:
        """How much of a title the question has."""
        rarities = {term: self._finder.rarity(term) for term in terms(title)}
        asked = sum(rarity for term, rarity in rarities.items() if term in self._finder.wanted)
        return asked / (sum(rarities.values()) or 1)

    def _known(self, path: Sequence[int]) -> set[str]:
        return {term for node in path for term in self._graph.passage(node).terms}

    def _named_spans(self, nodes: Sequence[int] | dict[int, list[Link]]) -> list[Span]:
        """Where the question gives these passages' titles as whole, capitalised names."""
        links = (link for node in nodes for link in self._asked.get(node, []))
        names = (link.clue for link in links if link.via == Via.TITLE and link.strength)
        lower_case = self._graph.question[1:].islower()
        return [name.span for name in names if name and (lower_case or not name.text.islower())]


def _counts_as(link: Link) -> Via:
    """The training sets have no hyperlinks, so one is as good as the mention of a title."""
    return Via.TITLE if link.via == Via.LINK else link.via


def _has_title_edge(links: list[Link]) -> bool:
    return any(_counts_as(link) == Via.TITLE for link in links)
