"""The dates, amounts, durations and names of a line, any of which a comparison may rest on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kb.passage import Line, Mention
from kb.text.names import proper_names
from kb.text.quantities import DATE, Quantity, durations, quantities
from kb.text.words import terms

_BEFORE_BIRTH = re.compile(r"\bborn\W+(?:[io]n )?$", re.IGNORECASE)
_BEFORE_END = re.compile(r"(?:[\u2013\u2014] ?| - )$")


@dataclass(frozen=True)
class Comparable:
    mention: Mention
    quantity: Quantity | None = None  # None for a name
    is_duration: bool = False
    is_start: bool = False  # a birth, or the first date of a range
    is_end: bool = False

    @property
    def cues(self) -> list[str]:
        """The terms next to it, within its cell or clause."""
        text, (start, end) = self.mention.line.text, self.mention.span
        before, after = text[:start].rpartition(";")[2], text[end:].partition(";")[0]
        return terms(" ".join(before.split()[-3:] + after.split()[:1]))


def comparables(line: Line) -> Iterator[Comparable]:
    found = quantities(line.text)
    dates = [quantity for quantity in found if quantity.dimension == DATE]
    ranges = {
        start: end
        for start, end in pairwise(dates)
        if end.order(start) == 1 and _BEFORE_END.search(line.text, start.span.end, end.span.start)
    }
    for quantity in found:
        is_birth = bool(_BEFORE_BIRTH.search(line.text, endpos=quantity.span.start))
        is_start, is_end = is_birth or quantity in ranges, quantity in ranges.values()
        yield Comparable(Mention(line, quantity.span), quantity, is_start=is_start, is_end=is_end)
    yield from (Comparable(Mention(line, time.span), time, True) for time in durations(found))
    for span in proper_names(line.text):
        if not any(span.meets(quantity.span) for quantity in found):  # not a month
            yield Comparable(Mention(line, span))
