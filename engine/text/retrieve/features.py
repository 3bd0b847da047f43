"""What can be said about a step along the link graph without running an encoder."""

import math
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

import torch
from torch import Tensor

from graphs.link_finder import Link, Via
from graphs.links import QUESTION, LinkGraph
from kb.passage import Passage
from kb.text.cells import clash
from kb.text.names import Span, likeness, name_key, plain_title
from kb.text.words import STOP_STEMS, stems, terms
from nn.features import Group
from nn.path_retriever import MAX_PASSAGES, PATH_FEATURES, STEP_FEATURES

_NEAR = 45  # characters on each side of a name, which usually say how it is related


class StepFeatures:
    """Every feature is a share or a flag, so none depends on the size of the source.

    What a text "covers" is the share of the question's terms that it has, weighted by rarity.
    """

    def __init__(self, graph: LinkGraph) -> None:
        self._graph, self._finder = graph, graph.finder
        self._asked = graph.successors(QUESTION)
        self._pairs = [p for p in pairwise(stems(graph.question)) if not STOP_STEMS.issuperset(p)]
        asked = (link for links in self._asked.values() for link in links)
        self._best_meaning = max((x.strength for x in asked if x.via == Via.MEANING), default=0)
        self._alone: dict[int, Group] = {}
        self._clues: dict[int, Group] = {}

    def of_path(self, path: Sequence[int]) -> Tensor:
        """How far the path has come, which also decides whether it may end."""
        return torch.tensor(PATH_FEATURES.row(path=self._progress(path)), dtype=torch.float)

    def of_steps(self, path: Sequence[int], candidates: Sequence[int]) -> Tensor:
        """[candidates, features]: each candidate alone, beside the path, and by its edges."""
        progress, rows = self._progress(path), []
        leaving = [self._graph.successors(node) for node in path]
        for node, beside_path in zip(candidates, self._beside(path, candidates), strict=True):
            links = [link for edges in leaving for link in edges.get(node, [])]
            asked = self._asked.get(node, [])
            row = STEP_FEATURES.row(
                passage=self._of_passage(node),
                asked_title=self._of_clue([link for link in asked if link.via == Via.TITLE]),
                beside_path=beside_path,
                edges=_of_edges(links) if links else None,
                title_edge=self._of_clue([link for link in links if _counts_as(link) == Via.TITLE]),
                name_edge=self._of_clue([link for link in links if link.via == Via.NAME]),
                path=progress,
            )
            rows.append(row)
        return torch.tensor(rows, dtype=torch.float)

    def best_clue(self, path: Sequence[int], node: int) -> Link | None:
        """The edge whose sentence best explains the step. A name in the question needs none."""
        if self._named_spans([node]):
            return None
        links = [link for step in path for link in self._graph.successors(step).get(node, [])]
        return self._best(links)

    def _progress(self, path: Sequence[int]) -> Group:
        known = self._known(path)
        open_names = [
            self._finder.share(set(terms(span.of(self._graph.question))))
            for span in self._named_spans(self._asked)
            if not any(span.meets(taken) for taken in self._named_spans(path))
        ]
        missing = [rarity for term, rarity in self._finder.wanted.items() if term not in known]
        passages = list(map(self._graph.passage, path))
        named = sum(bool(self._named_spans([node])) for node in path)
        return {
            **{f"length_{length}": len(path) == length for length in range(MAX_PASSAGES + 1)},
            "covered": self._finder.share(known),
            "rarest_missing": max(missing, default=0),
            "missing": min(len(missing), 8) / 8,
            "unreached_name": max(open_names, default=0),
            "named": named / 2,
            "unnamed": (len(path) - named) / 2,
            "question_terms": min(len(self._finder.wanted), 24) / 12,
            "lacks_name": self._lacks_name(known),
            "names": min(len(self._finder.names), 3) / 3,
            "is_lower_case": self._graph.question[1:].islower(),
            "sections": any(passage.headings or passage.position for passage in passages),
            "rows": any(passage.row for passage in passages),
            "best_meaning": 2 * self._best_meaning,
        }

    def _beside(self, path: Sequence[int], candidates: Sequence[int]) -> Iterator[Group]:
        known, taken = self._known(path), self._named_spans(path)
        before = [self._graph.passage(node) for node in path]
        titles = [stems(plain_title(passage.title)) for passage in before if passage.title]
        missing = self._finder.wanted.keys() - known
        unknown = 1.001 - self._finder.share(known)
        leaving = [self._graph.successors(node) for node in path]
        for node in candidates:
            passage, names = self._graph.passage(node), self._named_spans([node])
            new = missing & passage.terms
            gain, edges = self._finder.share(new), [edges.get(node, []) for edges in leaving]
            likenesses = (likeness(passage.title, other.title) for other in before)
            yield {
                "gain": gain,
                "gain_of_missing": gain / unknown,
                "rarest_gain": max((self._finder.wanted[term] for term in new), default=0),
                "name_is_taken": any(name.meets(other) for name in names for other in taken),
                "names_path": any(passage.has_phrase(title) for title in titles),
                "title_likeness": max(likenesses, default=0),
                "same_document": any(passage.document == other.document for other in before),
                "follows_last": bool(edges and edges[-1]),
                "follows": sum(map(bool, edges)) / 2,
                "is_sibling": any(
                    _has_title_edge(edges[step]) and _has_title_edge(leaving[step].get(later, []))
                    for step in range(len(path))
                    for later in path[step + 1 :]
                ),
                "is_rival_row": any(_are_rival_rows(passage, other) for other in before),
            }

    def _of_passage(self, node: int) -> Group:
        if node not in self._alone:
            passage, links = self._graph.passage(node), self._asked.get(node, [])
            hit = next((link for link in links if link.via == Via.SEARCH), None)
            near = next((link for link in links if link.via == Via.MEANING), None)
            lines = (self._finder.share(line.terms) for line in passage.lines)
            self._alone[node] = {
                "search_strength": hit.strength if hit else 0,
                "search_rank": 1 / (1 + hit.rank) if hit else 0,
                "covers": self._finder.share(passage.terms),
                "word_pairs": sum(map(passage.has_phrase, self._pairs)) / (len(self._pairs) or 1),
                "caption_covers": self._finder.share(set(terms(passage.caption))),
                "plain_title_asked": self._asked_share(plain_title(passage.title)),
                "title_asked": self._asked_share(passage.title),
                "has_title": bool(passage.title),
                "is_first": passage.position == 0,
                "terms": math.log1p(len(passage.terms)) / 4,
                "has_vectors": bool(self._best_meaning),
                "meaning": 2 * near.strength if near else 0,
                "meaning_gap": max(1 - 4 * (self._best_meaning - near.strength), 0) if near else 0,
                "meaning_rank": 1 / (1 + near.rank) if near else 0,
                "line_covers": max(lines, default=0),
                "heading_asked": self._asked_share(passage.heading or ""),
                "headings": min(len(passage.headings_below_title), 2) / 2,
                "is_row": passage.row is not None,
                "has_items": any(part.marker for part in passage.parts),
                "lacks_name": self._lacks_name(passage.terms),
            }
        return self._alone[node]

    def _of_clue(self, links: list[Link]) -> Group | None:
        """Of the best of these links."""
        link = self._best(links)
        if link is None or link.clue is None:
            return None
        if id(link) not in self._clues:
            name, line, (start, end) = link.clue.text, link.clue.line, link.clue.span
            own = set(terms(name))
            self._clues[id(link)] = {
                "exists": 1,
                "strength": link.strength,
                "uniqueness": link.rivals**-0.5,
                "rank": 1 / (1 + link.rank),
                "rarity": max(map(self._finder.rarity, own), default=0),
                "terms": min(len(own), 4) / 4,
                "is_capitalised": name[:1].isupper(),
                "is_title": name_key(name) == name_key(link.target.title),
                "title_likeness": likeness(name, plain_title(link.target.title)),
                "name_covers": self._finder.share(own),
                "line_covers": self._finder.share(line.terms - own),
                "asked_before": self._near_share(line.text[max(start - _NEAR, 0) : start]),
                "asked_after": self._near_share(line.text[end : end + _NEAR]),
            }
        return self._clues[id(link)]

    def _best(self, links: list[Link]) -> Link | None:
        links = [link for link in links if link.clue]

        def merit(link: Link) -> tuple[bool, float, float]:
            assert link.clue
            rarity = sum(map(self._finder.rarity, terms(link.clue.text)))
            return _counts_as(link) == Via.TITLE, link.strength, rarity

        return max(links, key=merit, default=None)

    def _lacks_name(self, known: Set[str]) -> float:
        """How much is missing of the name of the question that is the least there."""
        return max((len(name - known) / len(name) for name in self._finder.names), default=0)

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


def _of_edges(links: list[Link]) -> Group:
    searches = (link.strength for link in links if link.via == Via.SEARCH)
    found = {
        "search_strength": max(searches, default=0),
        "meaning": 2 * max((x.strength for x in links if x.via == Via.MEANING), default=0),
        "shared_names": min(len({link.clue for link in links if link.via == Via.NAME}), 4) / 2,
    }
    for via in Via:
        own = [link for link in links if via in (link.via, _counts_as(link))]
        found[f"{via}_rank"] = max((1 / (1 + link.rank) for link in own), default=0)
        found[f"{via}_uniqueness"] = max((link.rivals**-0.5 for link in own), default=0)
    return found


def _are_rival_rows(one: Passage, other: Passage) -> bool:
    return bool(one.row and other.row and clash(one.text, other.text))


def _counts_as(link: Link) -> Via:
    """The training sets have no hyperlinks, so one is as good as the mention of a title."""
    return Via.TITLE if link.via == Via.LINK else link.via


def _has_title_edge(links: list[Link]) -> bool:
    return any(_counts_as(link) == Via.TITLE for link in links)
