"""The paragraph link graph: a `Data` that grows around one question as a search asks for more."""

from collections.abc import Iterable, Sequence

import torch
from torch_geometric.data import Data

from graphs.link_finder import Link, LinkFinder
from kb.passage import Mention, Passage
from kb.source import PassageSource

QUESTION = 0  # the first node


def question_alone(question: str) -> Data:
    """What a link graph or a cognitive graph grows from."""
    return Data(
        edge_index=torch.empty(2, 0, dtype=torch.long),
        num_nodes=1,
        label=[question],
        kind=["question"],
        passage=[None],
        link=[],
    )


class LinkGraph:
    """`data` has a `label`, `kind` and `passage` for each node, and a `link` for each edge."""

    def __init__(self, source: PassageSource, question: str, *, follow_links: bool = True) -> None:
        self.source, self.question = source, question
        self.finder = LinkFinder(source, question)
        self.data = question_alone(question)
        self._passages = self.data.passage  # a `Data` is slow to look its attributes up
        self._follow_links = follow_links
        self._nodes: dict[str, int] = {}
        self._expanded: set[int] = set()
        self._followed: dict[Mention, list[int]] = {}
        self._connect(QUESTION, self.finder.from_question())

    def passage(self, node: int) -> Passage:
        passage: Passage = self._passages[node]
        return passage

    def node(self, passage: Passage) -> int:
        """The passage's node, which is added if it is new."""
        if passage.key not in self._nodes:
            self._nodes[passage.key] = self.data.num_nodes
            self.data.num_nodes += 1
            self.data.label.append(passage.caption or passage.id)
            self.data.kind.append("passage")
            self.data.passage.append(passage)
        return self._nodes[passage.key]

    def successors(self, node: int) -> dict[int, list[Link]]:
        """Where the edges from `node` lead. A passage's edges are found on first use."""
        if node != QUESTION and node not in self._expanded and self._follow_links:
            self._expanded.add(node)
            self._connect(node, self.finder.from_passage(self.passage(node)))
        edges = (self.data.edge_index[0] == node).nonzero().flatten()
        found: dict[int, list[Link]] = {}
        links = self.data.link
        for edge, target in zip(
            edges.tolist(), self.data.edge_index[1, edges].tolist(), strict=True
        ):
            found.setdefault(target, []).append(links[edge])
        return found

    def candidates(self, path: Sequence[int]) -> list[int]:
        """What may come next: whatever the question or any passage of the path leads to."""
        reached = (target for node in (QUESTION, *path) for target in self.successors(node))
        return [node for node in dict.fromkeys(reached) if node not in path]

    def follow(self, node: int, name: Mention) -> list[int]:
        """Adds the edges for a name that a reader picked out, and returns their targets."""
        if not self._follow_links:
            return []
        if name not in self._followed:
            self._followed[name] = self._connect(
                node, self.finder.from_name(self.passage(node), name)
            )
        return self._followed[name]

    def _connect(self, source: int, links: Iterable[Link]) -> list[int]:
        edges = [(self.node(link.target), link) for link in links]
        edges = [(target, link) for target, link in edges if target != source]
        targets = [target for target, _ in edges]
        added = torch.tensor([[source] * len(targets), targets], dtype=torch.long)
        self.data.edge_index = torch.cat([self.data.edge_index, added], dim=1)
        self.data.link.extend(link for _, link in edges)
        return list(dict.fromkeys(targets))
