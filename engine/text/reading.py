"""What System 1 reports after one look at some text."""

from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor
from torch_geometric.data import Data

from engine.text.excerpts import Excerpt
from kb.passage import Line, Mention, Passage
from kb.text.enumerations import label_of
from kb.text.names import Span
from nn.tokens import Kind, Shape

_WORDY = 16  # words; where the mean item is longer, its label stands for it


class Hop(NamedTuple):
    """A name that the answer should be looked for under."""

    name: Mention
    probability: float


class OptionValue(NamedTuple):
    """One side of a comparison. `value` is None where nothing comparable could be parsed."""

    option: str
    value: Mention | None


class Item(NamedTuple):
    """One of a list's items, or one line of a quotation."""

    text: str
    passage: Passage
    line: Line
    span: Span | None  # none for a heading, whose `line` is the first below it

    @classmethod
    def of(cls, passage: Passage, line: Line, span: Span | None = None) -> "Item":
        span = span or Span(0, len(line.text))
        return cls(span.of(line.text), passage, line, span)


class Listing(NamedTuple):
    items: tuple[Item, ...]
    shape: Shape
    probability: float  # given that a list is wanted
    is_cut: bool = False  # it goes on beyond what was looked at

    def as_answer(self, wanted: float, vector: Tensor) -> "AnswerCandidate":
        items, first, last = self.items, self.items[0], self.items[-1]
        is_wordy = sum(len(item.text.split()) for item in items) > _WORDY * len(items)
        if is_wordy and self.shape in (Shape.BULLETS, Shape.LINES):
            items = tuple(Item.of(item.passage, item.line, label_of(item.text)) for item in items)
        text = "; ".join(item.text.strip().rstrip(";,.") for item in items)
        if self.shape == Shape.PROSE and first.span and last.span:
            text = first.line.text[first.span.start : last.span.end]
        probability = wanted * self.probability
        return AnswerCandidate(text, Kind.LIST, probability, vector, items=items, listing=self)


@dataclass(frozen=True)
class AnswerCandidate:
    text: str
    kind: Kind
    probability: float  # given that the text holds an answer at all
    vector: Tensor
    place: Mention | None = None  # of a span
    compared: tuple[OptionValue, ...] = ()
    items: tuple[Item, ...] = ()  # of a list or a quote
    listing: Listing | None = None

    @property
    def places(self) -> list[Mention]:
        """Where the text has the answer, or the values that decide it."""
        return [place for place in (self.place, *(side.value for side in self.compared)) if place]

    @property
    def lines(self) -> list[Line]:
        """Those that a span, a list or a quote is taken from."""
        return [self.place.line] if self.place else [item.line for item in self.items]


@dataclass
class Reading:
    excerpts: list[Excerpt]
    complete: float  # the probability that all the answer rests on was shown
    kinds: list[float] = field(default_factory=lambda: [1.0, 0, 0, 0, 0])  # probabilities, by Kind
    no_span: float = 0.0  # the probability of [CLS]
    candidates: list[AnswerCandidate] = field(default_factory=list)  # best first
    hops: list[Hop] = field(default_factory=list)
    weak_hops: list[Hop] = field(default_factory=list)  # just short of the threshold
    support: dict[Line, float] = field(default_factory=dict)
    vectors: dict[str, Tensor] = field(default_factory=dict)  # by passage key
    concepts: Data | None = None  # the concept graph, if knowledge was used
    affirmed: float = 0.0  # the decoder's logit of yes

    @property
    def openness(self) -> float:
        """The probability that a span, a list or a quote is wanted."""
        return sum(self.kinds[kind] for kind in Kind if not kind.is_closed)

    def need(self, passage: Passage) -> float:
        """The probability that the answer rests on the passage's best line."""
        return max(
            (p for line, p in self.support.items() if line.passage == passage.key), default=0
        )

    def cited(self, passage: Passage, share: float = 1.0) -> list[Line]:
        """The lines that the answer likely rests on, or with this share of the most support."""
        least = min(share * self.need(passage), 0.5)
        return [at for at, p in self.support.items() if at.passage == passage.key and p >= least]
