"""Beam search for reasoning paths. It knows nothing of models or storage."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from nn.path_retriever import MAX_PASSAGES

BEAM = 3
_HOPELESS = 0.04  # of the best rival's probability
_SURE = 0.7
_WHOLE = 0.9  # a path that is this likely to be whole is not extended

Nodes = tuple[int, ...]


class Step(NamedTuple):
    """The probability that each candidate belongs to the path, and that the path is whole."""

    scored: dict[int, float]
    passed_over: dict[int, float]  # rough estimates, for candidates too poor to be scored
    end: float


class Scorer(Protocol):
    def step(self, path: Nodes, candidates: Sequence[int]) -> Step: ...


class Path(NamedTuple):
    nodes: Nodes
    probability: float  # of its steps
    end: float = 1.0  # that no passage is missing

    @property
    def score(self) -> float:
        return self.probability * self.end


@dataclass
class Retrieval:
    paths: list[Path]  # best first
    relevance: dict[int, float]  # of every candidate met


def find_paths(
    candidates: Callable[[Nodes], Sequence[int]],
    scorer: Scorer,
    beam: int = BEAM,
    longest: int = MAX_PASSAGES,
) -> Retrieval:
    found = Retrieval([], {})
    live = [Path((), 1.0)]
    while live:
        longer = list[Path]()
        for rank, path in enumerate(live):
            # Ending costs no encoding, so a few paths that just miss the beam may still do that.
            must_end = rank >= beam or len(path.nodes) == longest
            must_end |= any(_surely_holds(other, path) for other in longer)
            step = scorer.step(path.nodes, [])
            if not must_end and step.end < _WHOLE:
                step = scorer.step(path.nodes, candidates(path.nodes))
            if path.nodes:
                found.paths.append(path._replace(end=step.end))
            for node, odds in (step.scored | step.passed_over).items():
                found.relevance[node] = max(found.relevance.get(node, 0), path.probability * odds)
            for node, odds in step.scored.items():
                longer.append(Path((*path.nodes, node), path.probability * odds))
        found.paths = _best(found.paths)
        to_beat = max((path.score for path in found.paths + longer), default=0)
        live = [path for path in _best(longer)[: 2 * beam - 1] if path.score >= _HOPELESS * to_beat]
        live = [path for path in live if not found.paths or path.score > found.paths[0].score / 4]
    return found


def _surely_holds(longer: Path, path: Path) -> bool:
    """Extending `path` would then only find the same passages in another order."""
    return longer.probability >= _SURE and set(path.nodes) < set(longer.nodes)


def _best(paths: Iterable[Path]) -> list[Path]:
    """Best first, with one order for each set of passages."""
    distinct: dict[frozenset[int], Path] = {}
    for path in sorted(paths, key=lambda path: path.score, reverse=True):
        distinct.setdefault(frozenset(path.nodes), path)
    return list(distinct.values())
