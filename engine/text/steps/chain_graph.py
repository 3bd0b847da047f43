"""One cognitive graph for all the chains of a question: those in steps, and those read whole."""

from collections import defaultdict
from collections.abc import Sequence

from engine.text.explore.exploration import Exploration
from engine.text.steps.search import Chain, Step, probability_of
from graphs.cognitive import CognitiveGraph, Reason
from graphs.links import QUESTION


class ChainGraph:
    """The whole question's graph, with further nodes. Its answers are chains of one step."""

    def __init__(self, whole: Exploration, stepwise: Sequence[Chain]) -> None:
        self.whole, self.stepwise = whole, sorted(stepwise, key=probability_of, reverse=True)
        self._graph = CognitiveGraph.continuing(whole.graph)
        self.data = self._graph.data
        self.chains_through: dict[int, list[Chain]] = defaultdict(list)
        # Where each node was met: an exploration, and its node there.
        self.origins = defaultdict(list, {n: [(whole, n)] for n in range(len(self._graph))})
        self._nodes: dict[int, list[int]] = {}  # by the id of a chain
        question = whole.graph.label[QUESTION]
        at_once = [(Step(question, guess, rank),) for rank, guess in enumerate(whole.guesses())]
        self.chains = [*at_once, *self.stepwise]
        for chain in self.chains:
            self._nodes[id(chain)] = self._add(chain)
            for node in self.nodes_of(chain):
                self.chains_through[node].append(chain)

    def nodes_of(self, chain: Chain) -> list[int]:
        """In reasoning order, ending with the answer."""
        return self._nodes[id(chain)]

    def best_chain(self, node: int) -> Chain:
        return max(self.chains_through[node], key=probability_of)

    def _add(self, chain: Chain) -> list[int]:
        nodes: list[int] = []
        settled: list[tuple[Step, int]] = []
        for step in chain:
            guess, graph = step.guess, self._graph
            is_last = step is chain[-1]
            end = (
                graph.answer_node(step.text)
                if is_last
                else graph.step_node(step.question, step.text)
            )
            met = {end: guess.node}
            for passage in guess.passages:
                node, (before, reason) = graph.passage_node(passage), guess.visit.steps[passage]
                met[node] = guess.found.graph.passage.index(passage)
                if before in guess.passages:
                    graph.connect(graph.passage_node(before), node, reason)
                elif guess.found is not self.whole:
                    self._lead_to(node, step, settled)
                nodes.append(node)
            places = {place.line.passage: place for place in guess.answer.places}
            holders = [passage for passage in guess.passages if passage.key in places]
            for passage in () if guess.found is self.whole else holders or guess.passages:
                graph.connect(
                    graph.passage_node(passage), end, Reason("answer", places.get(passage.key))
                )
            for node, own in met.items():
                self.origins[node].append((guess.found, own))
            settled.append((step, end))
            nodes.append(end)
        return list(dict.fromkeys(nodes))

    def _lead_to(self, node: int, step: Step, settled: list[tuple[Step, int]]) -> None:
        """From the steps whose answers this one builds on, or else from the question."""
        used = [
            (earlier, own)
            for earlier, own in settled
            if earlier.text in step.question or (earlier.split and earlier.split.role.is_list)
        ]
        for earlier, own in used:
            self._graph.connect(own, node, Reason("step", earlier.guess.answer.place))
        if not used:
            self._graph.connect(QUESTION, node, Reason("question"))
