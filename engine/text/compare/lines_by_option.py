"""Works out which of a comparison's two options each line of a reading is about."""

from collections.abc import Sequence
from functools import cached_property

from engine.text.compare.comparables import Comparable, comparables
from engine.text.excerpts import Excerpt
from kb.passage import Line, Mention
from kb.text.names import Span, likeness, locate, locate_title, plain_title, proper_names
from kb.text.words import STOP_WORDS, words

_ALIKE = 0.5
_MOST_VALUES = 40  # for one side

Owner = int | None  # an option's number, or neither


class LinesByOption:
    """A passage belongs to the option that it is about, or to the side that names its subject.

    Text that names both options changes sides wherever it turns from one to the other.
    """

    def __init__(self, options: Sequence[str], excerpts: Sequence[Excerpt]) -> None:
        self._options = [plain_title(option) for option in options]
        self._turns: dict[Line, list[tuple[int, Owner]]] = {}
        self._bridged: set[Line] = set()
        owners = [self._owner(part, options) for part in excerpts]
        for part, owner in zip(excerpts, owners, strict=True):
            self._assign(part, owner)
        for _ in range(2):  # a side may be two bridges long
            for part, owner in zip(excerpts, owners, strict=True):
                if owner is None and self._may_be_bridge(part):
                    self._bridge(part, excerpts)
        for part in excerpts:
            self._bridge_within(part)

    def lines(self, side: int) -> list[Line]:
        return [line for line in self._turns if side in self._sides_in(line)]

    def values(self, side: int) -> list[Comparable]:
        found = (value for line in self.lines(side) for value in comparables(line))
        own = [value for value in found if side in self._sides_at(value.mention)]
        return sorted(own, key=lambda value: value.quantity is None)[:_MOST_VALUES]

    @cached_property
    def _both_have_bridges(self) -> bool:
        return len({side for line in self._bridged for side in self._sides_in(line)}) == 2

    def are_level(self, one: Comparable, other: Comparable) -> bool:
        """Where both sides have a bridge, a director's date is no match for a film's."""
        is_far = {value.mention.line in self._bridged for value in (one, other)}
        return len(is_far) == 1 or not self._both_have_bridges

    def _owner(self, part: Excerpt, options: Sequence[str]) -> Owner:
        title, heading = part.passage.title, part.passage.heading or ""
        for name, own in ((title, options), (plain_title(title), self._options)):
            fit = [likeness(name, option) for option in own]
            if max(fit) > _ALIKE and fit[0] != fit[1]:
                return fit.index(max(fit))
        headed = [side for side, option in enumerate(self._options) if locate(option, heading)]
        return headed[0] if len(headed) == 1 else None

    def _assign(self, part: Excerpt, owner: Owner) -> None:
        current = owner
        for line in part.lines:
            named = [] if owner is not None else self._named(line)
            if named:  # what comes before a line's first name is about that name too
                self._turns[line] = [(0, named[0][1]), *named[1:]]
                current = named[-1][1]
            else:
                self._turns[line] = [(0, current)]

    def _named(self, line: Line) -> list[tuple[int, Owner]]:
        spans = [self._find(side, line.text) for side in (0, 1)]
        if spans[0] and spans[1] and spans[0].meets(spans[1]):
            spans[len(self._options[0]) >= len(self._options[1])] = None
        return sorted((span.start, side) for side, span in enumerate(spans) if span)

    def _find(self, side: int, text: str) -> Span | None:
        option, other = self._options[side], self._options[1 - side]
        own = set(words(option)) - set(words(other)) - STOP_WORDS
        names = (span for span in proper_names(text) if own & set(words(span.of(text))))
        alike = (span for span in names if likeness(span.of(text), option) >= _ALIKE)
        return locate(option, text) or next(alike, None)

    def _may_be_bridge(self, part: Excerpt) -> bool:
        """A text opens about its title, though it may name an option, as a director's does."""
        if part.passage.title and not part.passage.position and part.lines[0] not in self._bridged:
            subject = _subject(part.lines[0])
            return all(likeness(subject, option) <= _ALIKE for option in self._options)
        return not any(self._sides_in(line) for line in part.lines)

    def _bridge(self, part: Excerpt, excerpts: Sequence[Excerpt]) -> None:
        subject = plain_title(part.passage.title) or _subject(part.lines[0])
        lines = [line for other in excerpts if other is not part for line in other.lines]
        if sides := self._sides_naming(subject, lines):
            self._turns.update({line: [(0, side) for side in sides] for line in part.lines})
            self._bridged.update(part.lines)

    def _bridge_within(self, part: Excerpt) -> None:
        """In one text about both sides, a line about a bridge goes with the line that named it."""
        if len({side for line in part.lines for side in self._sides_in(line)}) == 2:
            for number, line in enumerate(part.lines):
                sides = self._sides_naming(_subject(line), part.lines[:number])
                if len(sides) == 1 and not self._named(line) and not part.passage.title:
                    self._turns[line] = [(0, sides[0])]
                    self._bridged.add(line)

    def _sides_naming(self, subject: str, lines: Sequence[Line]) -> list[int]:
        exact = [Mention(at, span) for at in lines if (span := locate_title(subject, at.text))]
        names = (Mention(at, span) for at in lines for span in proper_names(at.text))
        found = exact or [name for name in names if likeness(name.text, subject) > _ALIKE]
        return sorted({side for name in found for side in self._sides_at(name)})

    def _sides_in(self, line: Line) -> set[int]:
        return {side for _, side in self._turns[line] if side is not None}

    def _sides_at(self, mention: Mention) -> set[int]:
        turns = self._turns[mention.line]
        last = max(place for place, _ in turns if place <= mention.span.start)
        return {side for place, side in turns if place == last and side is not None}


def _subject(line: Line) -> str:
    return next((span.of(line.text) for span in proper_names(line.text) if span.start < 20), "")
