"""The unit of text that is indexed, retrieved, read and cited."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from kb.text.names import Span, name_keys
from kb.text.sentences import line_spans
from kb.text.words import STOP_STEMS, stems, terms

PartKind = Literal["paragraph", "item", "code", "note"]


class Part(NamedTuple):
    """A run of a passage's sentences that the author set apart."""

    kind: PartKind
    sentences: int
    depth: int = 0  # how many lists it is in
    marker: str = ""  # an item's bullet or number


@dataclass(frozen=True)
class Passage:
    """A few consecutive sentences of one document.

    `id` is what an answer cites. The parts of a long record share the record's id and number
    their sentences on from `first_sentence`, so only `key` is unique in an index.
    """

    id: str
    document: str
    sentences: tuple[str, ...]
    title: str = ""
    source: str = ""
    position: int = 0
    first_sentence: int = 0
    links: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()  # outermost first
    parts: tuple[Part, ...] = ()  # none where it is one paragraph
    page: int | None = None
    row: int | None = None
    table: int | None = None  # which of its document's tables the row is in
    cells: tuple[tuple[str, str], ...] = ()  # column and value; a long row's first passage has all
    revision: int | None = None
    subject: str = ""  # what a table row is about
    redirect: str = ""  # if set, this has no text, and its title is another name for that one

    @cached_property
    def key(self) -> str:
        return self.key_at(self.position)

    def key_at(self, position: int) -> str:
        """The key of the passage at another position of the same document."""
        return f"{self.source}\n{self.document}\n{position}"

    def positions_within(self, reach: int) -> list[int]:
        """Those before and after its own, whether or not the document goes that far."""
        return [self.position + step for step in range(-reach, reach + 1) if step]

    @cached_property
    def text(self) -> str:
        return " ".join(sentence.strip() for sentence in self.sentences)

    @property
    def laid_out(self) -> str:
        """The text for a person: a line for each paragraph, item, note and line of code."""
        left, lines = iter(self.sentences), []
        for part in self.parts:
            indent = "  " * part.depth
            opening = f"{indent[2:]}{part.marker} " if part.marker else indent
            between = f"\n{indent}" if part.kind == "code" else " "
            lines.append(opening + between.join(islice(left, part.sentences)))
        return "\n".join(lines) or self.text

    @cached_property
    def part_numbers(self) -> tuple[int, ...]:
        """For each sentence, which of `parts` it is in. Empty, if they are."""
        return tuple(n for n, part in enumerate(self.parts) for _ in range(part.sentences))

    def part_of(self, line: "Line") -> Part:
        whole = Part("paragraph", len(self.sentences))
        return self.parts[self.part_numbers[line.sentence]] if self.parts else whole

    def opens_part(self, line: "Line") -> bool:
        """Whether it is the first line of one of several parts."""
        numbers = self.part_numbers
        is_first = bool(numbers) and numbers.index(numbers[line.sentence]) == line.sentence
        return is_first and not line.offset

    def lead_in(self, line: "Line") -> "Line | None":
        """The line that introduces an item or some code, which may mean nothing without it."""

        def level(at: Line) -> float:
            part = self.part_of(at)
            return part.depth + (part.kind == "code") / 2

        before = reversed(self.lines[: self.lines.index(line)])
        return next((other for other in before if level(other) < level(line)), None)

    @cached_property
    def item_runs(self) -> list[list["Line"]]:
        """Each of its lists, inner ones too, as the first lines of the items."""
        runs: list[list[Line]] = []
        open_: dict[int, list[Line]] = {}
        for line in filter(self.opens_part, self.lines):
            part = self.part_of(line)
            open_ = {depth: run for depth, run in open_.items() if depth <= part.depth}
            if part.marker and part.depth not in open_:
                runs.append(open_.setdefault(part.depth, []))
            if part.marker:
                open_[part.depth].append(line)
        return runs

    @property
    def heading(self) -> str | None:
        return self.headings[-1] if self.headings else None

    @property
    def headings_below_title(self) -> tuple[str, ...]:
        return self.headings[1:] if self.headings[:1] == (self.title,) else self.headings

    @cached_property
    def caption(self) -> str:
        """The title and the headings: what a person would see above the text."""
        return ", ".join(dict.fromkeys(filter(None, (self.title, *self.headings))))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Keys of the names that other text may call this passage by, the fullest first."""
        called = filter(None, (self.subject, self.title, self.heading))
        return tuple(dict.fromkeys(key for name in called for key in name_keys(name)))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self._stems.split()) - STOP_STEMS

    def has_phrase(self, phrase: Iterable[str]) -> bool:
        """Whether these stems occur one after another."""
        return f" {' '.join(phrase)} " in self._stems

    @cached_property
    def _stems(self) -> str:
        return f" {' '.join(stems(f'{self.caption} {self.text}'))} "

    @cached_property
    def lines(self) -> tuple["Line", ...]:
        return tuple(
            Line(self.key, number, span.start, span.of(sentence))
            for number, sentence in enumerate(self.sentences)
            for span in line_spans(sentence)
        )


@dataclass(frozen=True, order=True)
class Line:
    """What a model sees as one sentence: a passage's sentence, or part of an overlong one."""

    passage: str  # its key
    sentence: int
    offset: int  # of `text` in the sentence
    text: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))


@dataclass(frozen=True)
class Mention:
    """A stretch of a line: a name, a value or an answer."""

    line: Line
    span: Span

    @property
    def text(self) -> str:
        return self.span.of(self.line.text)

    def meets(self, other: "Mention") -> bool:
        return self.line == other.line and self.span.meets(other.span)


def in_order(passages: Iterable[Passage]) -> list[Passage]:
    """Each document's passages together, and by position."""
    return sorted(passages, key=lambda passage: (passage.document, passage.position))
