"""The cognitive graph: the passages that were read, how each was reached, and their answers."""

from typing import NamedTuple, Self

import torch
from torch_geometric.data import Data

from graphs.links import QUESTION, question_alone
from kb.passage import Mention, Passage
from kb.text.overlap import answer_words


class Reason(NamedTuple):
    """Why an edge exists: `question`, `hop`, `step`, `answer`, `correction`, or a link's `Via`."""

    via: str
    clue: Mention | None = None


class CognitiveGraph:
    """`data` has a `label`, `kind` and `passage` for each node, and a `link` for each edge."""

    def __init__(self, question: str) -> None:
        self.data = question_alone(question)
        self._nodes: dict[tuple[str, ...], int] = {}

    @classmethod
    def continuing(cls, data: Data) -> Self:
        """A new graph that begins with the nodes and edges of another, under the same numbers."""
        graph = cls(data.label[QUESTION])
        for label, passage in list(zip(data.label, data.passage, strict=True))[1:]:
            graph.passage_node(passage) if passage else graph.answer_node(label)
        graph.data.edge_index, graph.data.link = data.edge_index, list(data.link)
        return graph

    def __len__(self) -> int:
        return int(self.data.num_nodes)

    def __contains__(self, passage: Passage) -> bool:
        return ("passage", passage.key) in self._nodes

    def passage_node(self, passage: Passage | None) -> int:
        """The passage's node, which is added if it is new. No passage means the question."""
        if passage is None:
            return QUESTION
        return self._node(("passage", passage.key), passage.caption or passage.id, passage)

    def answer_node(self, text: str) -> int:
        """Spellings of one answer share a node."""
        return self._node(("answer", *answer_words(text)), text, None)

    def step_node(self, question: str, answer: str) -> int:
        """A simpler question that was asked on the way, with one of its answers."""
        return self._node(("step", question, answer), f"{question} → {answer}", None)

    def append(self, other: Data, after: int, reason: Reason) -> list[int]:
        """Adds another question's graph, with a node in that question's place.

        Gives the number that each of its nodes has here.
        """
        nodes = list(enumerate(zip(other.kind, other.label, other.passage, strict=True)))[1:]
        numbers = [after, *(self._node((kind, "", str(n)), *own) for n, (kind, *own) in nodes)]
        for (source, target), link in zip(other.edge_index.T.tolist(), other.link, strict=True):
            self.connect(numbers[source], numbers[target], reason if source == QUESTION else link)
        return numbers

    def connect(self, source: int, target: int, reason: Reason) -> None:
        """The first reason for an edge is the one that is kept."""
        edge = torch.tensor([[source], [target]])
        if not (self.data.edge_index == edge).all(0).any():
            self.data.edge_index = torch.cat([self.data.edge_index, edge], dim=1)
            self.data.link.append(reason)

    def _node(self, key: tuple[str, ...], label: str, passage: Passage | None) -> int:
        if key not in self._nodes:
            self._nodes[key] = len(self)
            self.data.num_nodes += 1
            self.data.label.append(label)
            self.data.kind.append(key[0])
            self.data.passage.append(passage)
        return self._nodes[key]
