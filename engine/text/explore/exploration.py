"""All that was found for one question, and the answers that it offers."""

from dataclasses import dataclass
from typing import NamedTuple

from torch_geometric.data import Data

from engine.text.explore.evidence import chain_to
from engine.text.explore.features import best_visit
from engine.text.explore.search import Visit
from engine.text.reading import AnswerCandidate
from engine.text.retrieve.beam import Retrieval
from graphs.links import LinkGraph
from kb.passage import Passage


@dataclass
class Exploration:
    links: LinkGraph
    retrieval: Retrieval
    graph: Data  # the cognitive one; System 2 gives its nodes a `score`, and a `merit` to choose by
    visits: list[Visit]

    def guesses(self) -> list["Guess"]:
        """Best first, once the graph has been scored."""
        nodes = [node for node, kind in enumerate(self.graph.kind) if kind == "answer"]
        nodes.sort(key=lambda node: float(self.graph.merit[node]), reverse=True)
        visits = {node: best_visit(self.visits, node) for node in nodes}
        return [
            Guess(self, node, visit, visit.answers[node], float(self.graph.score[node]))
            for node, visit in visits.items()
        ]


class Guess(NamedTuple):
    """An answer node, as its best reading has it."""

    found: Exploration
    node: int
    visit: Visit
    answer: AnswerCandidate
    probability: float

    @property
    def passages(self) -> list[Passage]:
        """Those that it rests on, in reasoning order."""
        return chain_to(self.visit, self.answer)
