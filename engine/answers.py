"""What a question gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.errors import InputError

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from torch_geometric.data import Data

    from kb.passage import Passage

UNKNOWN = "I don't know"


@dataclass(frozen=True)
class Value:
    value: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One sentence, verbatim. `span` is the place of the answer or the hop in it."""

    passage: str
    sentence: int
    text: str
    span: tuple[int, int] | None
    title: str
    document: str
    heading: str | None  # the nearest
    headings: tuple[str, ...] = ()  # outermost first, without the title
    page: int | None
    row: int | None
    revision: int | None  # of a wiki page, whose address is `document`
    file: str | None = None


@dataclass(frozen=True)
class Fact:
    """A triple that the answer's query matched, or what it computed. `text` says it in words."""

    subject: str
    predicate: str
    object: str
    text: str
    source: str | None = None  # the file or the endpoint that states it


@dataclass(frozen=True)
class Compared:
    """One side of a comparison. `value` is None where no value could be parsed."""

    option: str
    value: str | None


@dataclass(frozen=True)
class Step:
    """A simpler question that was asked on the way. `evidence` has places in the answer's."""

    question: str
    answer: str
    confidence: float
    evidence: tuple[int, ...]


@dataclass(frozen=True)
class Alternative:
    answer: str
    confidence: float
    source: str


@dataclass(kw_only=True)
class Answer:
    """`text` is None for "I don't know"; `confidence` is then that of the best guess."""

    question: str
    id: str | int | None = None
    text: str | None = None
    kind: str | None = None  # span, list, quote, boolean, option or query
    confidence: float = 0.0
    source: str | None = None
    values: list[Value] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # where a query gives several
    rows: list[list[Value]] = field(default_factory=list)
    truncated: bool = False
    evidence: list[Evidence | Fact] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    compared: list[Compared] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)
    passages: list[str] = field(default_factory=list)
    sparql: str | None = None
    seconds: float = 0.0
    graphs: dict[str, "Data"] = field(default_factory=dict, repr=False, compare=False)

    def __str__(self) -> str:
        return UNKNOWN if self.text is None else self.text

    def export(self, graph: str, format: str = "json") -> str:
        """One of `graphs` as `text`, `json`, `dot`, `graphml` or `html`."""
        from graphs.formats import written

        return written(self._graph(graph), format, f"{graph}: {self.question}")

    def to_networkx(self, graph: str) -> "MultiDiGraph":
        from graphs.formats import to_networkx

        return to_networkx(self._graph(graph))

    def _graph(self, name: str) -> "Data":
        if name not in self.graphs:
            raise InputError(f"this answer has no {name} graph, only {', '.join(self.graphs)}")
        return self.graphs[name]

    def to_dict(self) -> dict[str, Any]:
        """The answer as `hopgraph ask --json` prints it."""
        table = {"columns": list(self.columns), "rows": list(map(_plain, self.rows))}
        return {
            "id": self.id,
            "question": self.question,
            "answer": self.text,
            "kind": self.kind,
            "confidence": self.confidence,
            "source": self.source,
            "values": _plain(self.values),
            **(table if self.columns else {}),
            "truncated": self.truncated,
            "evidence": _plain(self.evidence),
            "steps": _plain(self.steps),
            "compared": _plain(self.compared),
            "alternatives": _plain(self.alternatives),
            "passages": list(self.passages),
            "sparql": self.sparql,
            "seconds": self.seconds,
        }


class Proposal(NamedTuple):
    """One route's best guess, however unsure, and what to show if it is not given."""

    answer: Answer
    so_far: Sequence[Evidence | Fact] = ()
    signals: Mapping[str, float] = {}  # features of a reading, for the confidence
    is_computed: bool = False  # by a plan over tables


def cite(passage: "Passage", sentence: int, span: tuple[int, int] | None) -> Evidence:
    return Evidence(
        passage=passage.id,
        sentence=passage.first_sentence + sentence,
        text=passage.sentences[sentence],
        span=span,
        title=passage.title,
        document=passage.document,
        heading=passage.heading,
        headings=passage.headings_below_title,
        page=passage.page,
        row=passage.row,
        revision=passage.revision,
        file=passage.source or None,
    )


def _plain(records: list[Any]) -> list[dict[str, Any]]:
    fields = (asdict(record).items() for record in records)
    return [{k: list(v) if isinstance(v, tuple) else v for k, v in pairs} for pairs in fields]
