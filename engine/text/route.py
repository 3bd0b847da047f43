"""The text route: read the question whole, take it in steps too, and let System 2 decide."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial

import torch
from torch_geometric.data import Data

from engine.answers import Answer, Proposal
from engine.models.text_models import TextModels
from engine.settings import Knowledge, Part
from engine.text.answering import Way, fill_in, nearest, ranked_passages
from engine.text.explore.exploration import Exploration, Guess
from engine.text.explore.explorer import TextExplorer
from engine.text.explore.features import NodeFeatures
from engine.text.explore.search import grow
from engine.text.read.system1 import System1
from engine.text.retrieve.beam import BEAM, find_paths
from engine.text.retrieve.scorer import PathScorer
from engine.text.steps.chain_graph import ChainGraph
from engine.text.steps.features import ChainFeatures, lacks_number
from engine.text.steps.kinship import spelled_out
from engine.text.steps.search import Step, StepSearch
from engine.text.steps.splitting import splits_of
from graphs.cognitive import CognitiveGraph
from graphs.links import LinkGraph
from kb.passage import Passage
from kb.source import Hit, PassageSource
from nn.frozen_encoder import Encode
from nn.path_retriever import MAX_PASSAGES
from nn.system2 import NODE_FEATURES

SourceFor = Callable[[str], PassageSource]  # what a question, or a step's, is put to
_PATHS, _GLANCED = 4, 4
_SURE = 0.9  # a whole reading that is this likely to be right needs no steps
_SIGNALS = ("is_given", "affinity", "complete_odds", "sections", "rows")


class TextRoute:
    def __init__(
        self,
        models: TextModels,
        without: Collection[Part] = (),
        knowledge: Knowledge = Knowledge.NONE,
        encode: Encode | None = None,
    ) -> None:
        self._models, self._without = models, without
        self.splits = lru_cache(maxsize=32)(partial(splits_of, models=models, encode=encode))
        self._system1 = System1(
            models,
            encode,
            knowledge=knowledge,
            exact=Part.EXACT not in without,
            decoder=Part.DECODER not in without,
        )

    @torch.no_grad()
    def explore(self, source: PassageSource, question: str, one_hop: bool = False) -> Exploration:
        """With `one_hop` each passage is read alone. Shown a chain, the reader runs to its end."""
        links = LinkGraph(source, question, follow_links=Part.LINKS not in self._without)
        graph = CognitiveGraph(question)
        scorer = self._scorer(links)
        beam = 1 if Part.BEAM in self._without else BEAM
        found = find_paths(links.candidates, scorer, beam, 1 if one_hop else MAX_PASSAGES)
        links.data.paths = [(list(path.nodes), path.score) for path in found.paths[:_PATHS]]
        without = [*self._without, Part.HOPS] if one_hop else self._without
        explorer = TextExplorer(links, scorer, self._system1, without)
        visits = grow(graph, explorer.leads(found.paths[:_PATHS]), explorer)
        links.data.score = torch.tensor(
            [found.relevance.get(n, 0.0) for n in range(len(links.data.kind))]
        )
        if visits:
            NodeFeatures(links, found.relevance, scorer.affinity, visits).attach(graph.data)
        return Exploration(links, found, graph.data, visits)

    @torch.no_grad()
    def propose(self, source_for: SourceFor, question: str) -> Proposal:
        whole = self.scored(source_for, question)
        graphs = {"cognitive": whole.graph, "links": whole.links.data}
        answer = Answer(question=question, graphs=graphs)
        if not whole.visits:
            return Proposal(answer)
        if chains := self.chain_graph(source_for, whole):
            graphs["cognitive"] = chains.data
            ways = self._chosen(chains)
        else:
            ways = [_way_to(guess, question) for guess in whole.guesses()]
        met = {id(step.guess.found): step.guess.found for way in ways for step in way.chain}
        found = [whole, *met.values()]
        answer.passages = ranked_passages(graphs["cognitive"], found, source_for(question))
        if not ways:
            return Proposal(answer, nearest(whole))
        fill_in(answer, ways)
        return Proposal(answer, nearest(whole), _signals(ways[0], chains))

    @torch.no_grad()
    def search(
        self, source: PassageSource, query: str, limit: int, among: Sequence[Passage] | None = None
    ) -> list[Hit]:
        """The retriever's first step alone, over its own candidates or over those given."""
        links = LinkGraph(source, query, follow_links=False)
        nodes = links.candidates(()) if among is None else list(map(links.node, among))
        if among is None and len(nodes) < limit:
            more = (*source.search(query, limit), *source.similar(query, limit))
            nodes = list(dict.fromkeys([*nodes, *(links.node(hit.passage) for hit in more)]))
        ranked = self._scorer(links).rank(nodes, limit) if nodes else []
        return [Hit(links.passage(node), round(odds, 4)) for node, odds in ranked]

    @torch.no_grad()
    def promise(self, source: PassageSource, question: str) -> float:
        """From a glance: the probability that the likeliest passage is needed."""
        links = LinkGraph(source, question, follow_links=False)
        nodes = links.candidates(())
        return self._scorer(links).rank(nodes, 1, _GLANCED)[0][1] if nodes else 0.0

    def has_part(self, question: str) -> float:
        """The probability that it describes a thing which must be found first."""
        splits = self.splits(spelled_out(question)[0])
        return sum(split.probability for split in splits if not split.role.is_list)

    @torch.no_grad()
    def scored(self, source_for: SourceFor, question: str, one_hop: bool = False) -> Exploration:
        """With the probability that each answer serves, or that each passage is needed."""
        found = self.explore(source_for(question), question, one_hop)
        if found.visits and Part.SYSTEM2 in self._without:
            _trust_prior(found.graph)
        elif found.visits:
            right, found.graph.merit = self._models.system2(found.graph)
            found.graph.score = self._models.system2.confidence(right)
        return found

    @torch.no_grad()
    def chain_graph(self, source_for: SourceFor, whole: Exploration) -> ChainGraph | None:
        """None where no chain of steps was needed, or none was found."""
        if {Part.STEPS, Part.HOPS} & set(self._without) or not whole.visits:
            return None
        question = whole.links.question
        wordings = spelled_out(question)
        if wordings == [question] and _is_settled(whole):
            return None
        search = StepSearch(
            self.splits,
            partial(self._guesses, source_for),
            compares=any(guess.answer.kind.is_closed for guess in whole.guesses()[:1]),
        )
        if not (stepwise := search.chains(wordings)):
            return None
        chains = ChainGraph(whole, stepwise)
        ChainFeatures(chains).attach()
        return chains

    def _scorer(self, links: LinkGraph) -> PathScorer:
        network, tokenizer = self._models.retriever, self._models.retriever_tokenizer
        return PathScorer(network, tokenizer, links, recurrent=Part.STATE not in self._without)

    def _guesses(self, source_for: SourceFor, question: str, one_hop: bool) -> list[Guess]:
        """One passage may list the films shot in a place, and only another give their years."""
        guesses = self.scored(source_for, question, one_hop).guesses()
        if one_hop and guesses and lacks_number(question, guesses[0].passages):
            return self.scored(source_for, question).guesses()
        return guesses

    def _chosen(self, chains: ChainGraph) -> list[Way]:
        """Best first."""
        graph = chains.data
        if Part.SYSTEM2 in self._without:
            _trust_prior(graph)
        else:
            right, graph.merit = self._models.chains(graph)
            graph.score = right.sigmoid()
        nodes = [node for node, kind in enumerate(graph.kind) if kind == "answer"]
        nodes.sort(key=graph.merit.tolist().__getitem__, reverse=True)
        return [Way(chain, chains.nodes_of(chain)) for chain in map(chains.best_chain, nodes)]


def _trust_prior(graph: Data) -> None:
    graph.score, graph.merit = graph.prior.sigmoid(), graph.prior


def _is_settled(whole: Exploration) -> bool:
    """A verdict can be sure for the wrong reason, as when the wrong two things are compared."""
    best = whole.guesses()[:1]
    return any(g.probability >= _SURE and not g.answer.kind.is_closed for g in best)


def _way_to(guess: Guess, question: str) -> Way:
    nodes = [*map(guess.found.graph.passage.index, guess.passages), guess.node]
    return Way((Step(question, guess, 0),), nodes)


def _signals(way: Way, chains: ChainGraph | None) -> dict[str, float]:
    """What the confidence is told of the last reading, and of the steps."""
    guess = way.chain[-1].guess
    known = dict(zip(NODE_FEATURES.names, guess.found.graph.x[guess.node].tolist(), strict=True))
    signals = {name: known[f"reading.{name}"] for name in _SIGNALS}
    return signals | {
        "is_chain": len(way.chain) > 1 or not known["reading.is_single"],
        "has_chains": chains is not None,
        "in_steps": len(way.chain) > 1,
        "depth": max(len(chains.stepwise[0]) - 2, 0) if chains else 0,
    }
