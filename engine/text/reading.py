"""What System 1 reports after one look at some text."""

from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor
from torch_geometric.data import Data

from engine.text.excerpts import Excerpt
from kb.passage import Line, Mention, Passage
from nn.tokens import Kind


class Hop(NamedTuple):
    """A name that the answer should be looked for under."""

    name: Mention
    probability: float


class OptionValue(NamedTuple):
    """One side of a comparison. `value` is None where nothing comparable could be parsed."""

    option: str
    value: Mention | None


@dataclass(frozen=True)
class AnswerCandidate:
    text: str
    kind: Kind
    probability: float  # given that the text holds an answer at all
    vector: Tensor
    place: Mention | None = None  # of a span
    compared: tuple[OptionValue, ...] = ()

    @property
    def places(self) -> list[Mention]:
        """Where the text has the answer, or the values that decide it."""
        return [place for place in (self.place, *(side.value for side in self.compared)) if place]


@dataclass
class Reading:
    excerpts: list[Excerpt]
    complete: float  # the probability that all the answer rests on was shown
    no_span: float = 0.0  # the probability of [CLS]
    candidates: list[AnswerCandidate] = field(default_factory=list)  # best first
    hops: list[Hop] = field(default_factory=list)
    weak_hops: list[Hop] = field(default_factory=list)  # just short of the threshold
    support: dict[Line, float] = field(default_factory=dict)
    vectors: dict[str, Tensor] = field(default_factory=dict)  # by passage key
    is_lopsided: bool = False  # a comparison that lacks one side's bridge
    concepts: Data | None = None  # the concept graph, if knowledge was used

    def need(self, passage: Passage) -> float:
        """The probability that the answer rests on the passage's best line."""
        return max(
            (p for line, p in self.support.items() if line.passage == passage.key), default=0
        )

    def cited(self, passage: Passage) -> list[Line]:
        """The lines that the answer rests on; the best one, where none is likely."""
        least = min(self.need(passage), 0.5)
        return [at for at, p in self.support.items() if at.passage == passage.key and p >= least]
