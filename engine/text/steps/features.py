"""Describes the nodes of a graph of chains, for the stage of System 2 that chooses among them."""

from collections.abc import Sequence
from statistics import geometric_mean

import torch

from engine.text.steps.chain_graph import ChainGraph
from engine.text.steps.kinship import spelled_out
from engine.text.steps.search import Chain, Step, probability_of
from graphs.links import QUESTION
from kb.passage import Passage
from kb.text.names import likeness
from kb.text.words import terms
from nn.chain_judge import CHAIN_FEATURES
from nn.features import Group, odds
from nn.tokens import Kind

_LEAST = 1e-6


class ChainFeatures:
    def __init__(self, graph: ChainGraph) -> None:
        self._graph, self._question = graph, graph.data.label[QUESTION]
        self._stepwise, self._finder = graph.stepwise, graph.whole.links.finder
        self._whole = [chain for chain in graph.chains if _is_whole(chain, graph)]
        self._whole_best = max(map(probability_of, self._whole), default=0)
        self._steps_best = probability_of(self._stepwise[0])
        self._depth = len(self._stepwise[0])
        self._is_kin = spelled_out(self._question) != [self._question]
        self._is_list = any(step.split and step.split.role.is_list for step in self._stepwise[0])

    def attach(self) -> None:
        """Sets `chained`, and `x`, `vector` and `prior` from where each node scored best."""
        data, origins = self._graph.data, self._graph.origins
        nodes = range(len(data.kind))
        best = [max(origins[n], key=lambda at: float(at[0].graph.score[at[1]])) for n in nodes]
        data.x = torch.stack([found.graph.x[own] for found, own in best])
        data.vector = torch.stack([found.graph.vector[own] for found, own in best])
        priors = [float(found.graph.score[own]) for found, own in best]
        for node in (n for n in nodes if data.kind[n] == "answer"):
            priors[node] = max(map(_mean_probability, self._graph.chains_through[node]))
        data.prior = torch.tensor(priors).logit(_LEAST)
        data.chained = torch.tensor([CHAIN_FEATURES.row(**self._groups(n)) for n in nodes]).float()

    def _groups(self, node: int) -> dict[str, Group | None]:
        chains, kind = self._graph.chains_through[node], self._graph.data.kind[node]
        whole = [chain for chain in chains if _is_whole(chain, self._graph)]
        stepwise = [chain for chain in chains if not _is_whole(chain, self._graph)]
        if kind == "answer":
            return {
                "answer": self._of_answer(self._graph.best_chain(node)[-1]),
                "whole": self._of_whole(whole[0]) if whole else None,
                "steps": self._of_steps(stepwise, bool(whole)) if stepwise else None,
            }
        if kind == "passage":
            return {"passage": self._of_passage(node, whole, stepwise)}
        if kind == "step":
            found, own = self._graph.origins[node][0]
            share = _share(stepwise, self._stepwise)
            return {
                "step": {"exists": 1, "odds": odds(float(found.graph.score[own])), "share": share}
            }
        return {}

    def _of_answer(self, last: Step) -> Group:
        answer, own = last.guess.answer, set(terms(last.text))
        bridges = (
            probability_of(chain[: place + 1]) * likeness(step.text, last.text)
            for chain in self._stepwise
            for place, step in enumerate(chain[:-1])
        )
        is_span = answer.kind == Kind.SPAN
        return {
            "exists": 1,
            "whole_best": odds(self._whole_best),
            "steps_best": odds(self._steps_best),
            "depth": (self._depth - 2) / 2,
            "is_folder": any(p.headings or p.row or p.position for p in last.guess.passages),
            "is_closed": answer.kind.is_closed,
            "is_long_form": answer.kind in (Kind.LIST, Kind.QUOTE),
            "is_asked": is_span * len(own.intersection(terms(self._question))) / (len(own) or 1),
            "is_bridge": is_span * max(bridges, default=0),
            "whole_agrees": _agreement(last.text, self._whole),
            "steps_agree": _agreement(last.text, self._stepwise),
        }

    def _of_whole(self, chain: Chain) -> Group:
        [step] = chain
        read = len(step.guess.passages)
        return {
            "exists": 1,
            "odds": odds(step.guess.probability),
            "probability": step.guess.probability,
            "is_first": step.rank == 0,
            "gap": _gap(step),
            "is_single": read == 1,
            "is_short": max(self._depth - read, 0) / 2,
            "shares_passages": _overlap(chain, self._stepwise),
            "beside_list": self._is_list * step.guess.probability,
            "beside_kin": self._is_kin * step.guess.probability,
            "covers": self._covers(chain),
            "lacks_number": self._lacks_number(chain),
            "against": _against(chain, self._stepwise),
        }

    def _of_steps(self, chains: list[Chain], whole_too: bool) -> Group:
        chain = chains[0]
        *earlier, last = chain
        probability = probability_of(chain)
        described = [step for step in earlier if step.split and not step.split.role.is_list]
        named = (
            _holds(later.guess.passages, step.text)
            for place, step in enumerate(described)
            for later in chain[place + 1 :]
            if step.text in later.question
        )
        passages = [passage for step in chain for passage in step.guess.passages]
        return {
            "exists": 1,
            "odds": odds(probability),
            "probability": probability,
            "total": min(sum(map(probability_of, chains)), 1),
            "share": _share(chains, self._stepwise),
            "is_first": chain is self._stepwise[0],
            "last_odds": odds(last.guess.probability),
            "last_gap": _gap(last),
            "weakest_odds": odds(min((step.guess.probability for step in earlier), default=0.9)),
            "ranks": sum(step.rank for step in earlier) / 2,
            "split_odds": odds(min(step.split.probability for step in chain if step.split)),
            "is_deep": len(chain) > 2,
            "stays": len(set(passages)) < len(passages),
            "repeats": max((likeness(step.text, last.text) for step in described), default=0),
            "named": min(named, default=1),
            "shares_passages": _overlap(chain, self._whole),
            "is_list": self._is_list * probability,
            "is_kin": self._is_kin * probability,
            "whole_too": whole_too,
            "covers": self._covers(chain),
            "covers_gap": 3 * (self._covers(chain) - self._covers(*self._whole[:1])),
            "lacks_number": self._lacks_number(chain),
            "lacks_name": max(map(_lacks_name, chain)),
            "weakest": min(step.guess.probability for step in chain),
            "against": _against(chain, self._whole),
        }

    def _covers(self, chain: Chain = ()) -> float:
        return self._finder.share(_terms_in(chain))

    def _lacks_number(self, chain: Chain) -> bool:
        return lacks_number(self._question, [p for step in chain for p in step.guess.passages])

    def _of_passage(self, node: int, whole: list[Chain], stepwise: list[Chain]) -> Group:
        scores = [
            (found is self._graph.whole, float(found.graph.score[own]))
            for found, own in self._graph.origins[node]
        ]
        at_once = [score for is_whole, score in scores if is_whole]
        apart = [score for is_whole, score in scores if not is_whole]
        return {
            "exists": 1,
            "in_whole": bool(at_once),
            "whole_odds": odds(at_once[0]) if at_once else 0,
            "whole_share": _share(whole, self._whole),
            "in_steps": bool(apart),
            "step_odds": odds(max(apart)) if apart else 0,
            "steps_share": _share(stepwise, self._stepwise),
            "steps_best": max(map(probability_of, stepwise), default=0),
            "in_first_whole": any(chain[0].rank == 0 for chain in whole),
            "in_first_steps": any(chain is self._stepwise[0] for chain in stepwise),
            "whole_best": max(map(probability_of, whole), default=0),
            "depth": (self._depth - 2) / 2,
        }


def lacks_number(question: str, passages: Sequence[Passage]) -> bool:
    """A year often tells the thing that is meant from others that fit its description."""
    numbers = filter(str.isdigit, terms(question))
    return any(all(number not in p.terms for p in passages) for number in numbers)


def _is_whole(chain: Chain, graph: ChainGraph) -> bool:
    return chain[0].guess.found is graph.whole


def _mean_probability(chain: Chain) -> float:
    return geometric_mean(max(step.guess.probability, _LEAST) for step in chain)


def _share(some: Sequence[Chain], every: Sequence[Chain]) -> float:
    return sum(map(probability_of, some)) / (sum(map(probability_of, every)) or 1)


def _gap(step: Step) -> float:
    """How far the first stage put the answer behind that question's best."""
    found = step.guess.found
    behind = found.graph.merit[step.guess.node] - found.graph.merit[found.guesses()[0].node]
    return max(float(behind), -8) / 4


def _agreement(text: str, chains: Sequence[Chain]) -> float:
    spans = (chain for chain in chains if chain[-1].guess.answer.kind != Kind.QUOTE)
    return max((probability_of(c) * likeness(text, c[-1].text) for c in spans), default=0)


def _against(chain: Chain, others: Sequence[Chain]) -> float:
    """The probability of the best of the others that ends in another answer."""
    rivals = (probability_of(c) * (1 - likeness(chain[-1].text, c[-1].text)) for c in others)
    return max(rivals, default=0)


def _terms_in(chain: Chain) -> set[str]:
    return {term for step in chain for passage in step.guess.passages for term in passage.terms}


def _lacks_name(step: Step) -> float:
    """Of the names that a step asks about, the largest share of one that its passages lack."""
    known, names = _terms_in((step,)), step.guess.found.links.finder.names
    return max((len(name - known) / len(name) for name in names), default=0)


def _overlap(chain: Chain, others: Sequence[Chain]) -> float:
    """The share of its passages that the first of the others has too."""
    own, other = (
        {passage for one in chains for step in one for passage in step.guess.passages}
        for chains in ([chain], others[:1])
    )
    return len(own & other) / len(own)


def _holds(passages: Sequence[Passage], name: str) -> float:
    wanted = set(terms(name))
    return max(len(wanted & passage.terms) for passage in passages) / (len(wanted) or 1)
