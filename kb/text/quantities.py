"""Dates and amounts in text, as exact values that can be put in order."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from kb.text.dates import DAYS_IN_YEAR, bare_years, spelled_dates
from kb.text.names import Span
from kb.text.units import GROUPS, MONEY_SCALES, NUMBER_WORDS, SCALES, UNITS, Unit

DATE, COUNT = "date", "count"


def _either(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_WORD, _SCALE = _either(NUMBER_WORDS), _either(SCALES)
_AMOUNT = re.compile(
    rf"""(?<![\w.])(?P<minus>(?<![^\s(])[-\u2212])?
    (?P<currency>(?:us\$|[$€£¥]|usd|eur|gbp)\ ?)?
    (?P<number>(?:\d{{1,3}}(?:[,\u00a0\u202f]\d{{3}}){{1,6}}(?!\d)|\d{{1,18}}(?!\d))(?:\.\d{{1,12}})?
        |(?:{_WORD}|{_either(GROUPS)}|a(?=\ (?:{_SCALE})))\b)
    (?P<more>(?:[\s-](?:{_SCALE})\b(?:(?:\ and)?\ (?:{_WORD})\b)?|(?<=ty)[\ -](?:{_WORD})\b)*)
    (?(currency)(?P<short>{_either(MONEY_SCALES)})?|(?:[\s-]?(?P<unit>{_either(UNITS)}))?)
    (?P<inches>(?<=ft)\ \d\d?\ in)?(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)


class Quantity(NamedTuple):
    """A value between `low` and `high`: a year is all of its days, and an amount is one point."""

    span: Span
    dimension: str
    low: Fraction
    high: Fraction

    def order(self, other: "Quantity") -> int | None:
        """1 if this is the larger or later, -1 if the other is, 0 if equal, None if unknown."""
        if self.dimension != other.dimension:
            return None
        if (self.low, self.high) == (other.low, other.high):
            return 0
        return 1 if self.low > other.high else -1 if self.high < other.low else None


def quantities(text: str) -> list[Quantity]:
    """Every reading: `1500` is both a year and a count, and the caller chooses."""
    spelled = [_date(*found) for found in spelled_dates(text)]
    amounts = [a for a in _amounts(text) if not any(a.span.meets(d.span) for d in spelled)]
    counts = {amount.span for amount in amounts if amount.dimension == COUNT}
    years = [_date(*found) for found in bare_years(text) if found[0] in counts]
    return sorted(spelled + years + amounts)


def durations(found: Iterable[Quantity]) -> Iterator[Quantity]:
    """The time from each date to the next, such as a life or a term of office."""
    seconds = UNITS["year"].size / DAYS_IN_YEAR
    for start, end in pairwise(quantity for quantity in found if quantity.dimension == DATE):
        if end.order(start) == 1:
            shortest, longest = end.low - start.high, end.high - start.low
            span = Span(start.span.start, end.span.end)
            yield Quantity(span, "time", shortest * seconds, longest * seconds)


def _date(span: Span, first_day: int, last_day: int) -> Quantity:
    return Quantity(span, DATE, Fraction(first_day), Fraction(last_day))


def _amounts(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    for match in _AMOUNT.finditer(text):
        unit = UNITS.get((match["currency"] or match["unit"] or "").strip().lower(), Unit(COUNT))
        value, span = (_number(match) + unit.zero) * unit.size, Span(*match.span())
        if match["inches"]:
            value += int(match["inches"].split()[0]) * UNITS["inch"].size
        last = found[-1] if found else None
        continues = last and text[last.span.end : span.start] in (" ", " and ")
        if last and continues and last.dimension == unit.dimension != COUNT:
            is_remainder = value < last.low and match["unit"] and not _same_unit(match, last)
            if is_remainder:  # 2 hours 30 minutes
                value, span = found.pop().low + value, Span(last.span.start, span.end)
        found.append(Quantity(span, unit.dimension, value, value))
    return found


def _same_unit(match: re.Match[str], earlier: Quantity) -> bool:
    unit = re.escape(match["unit"].strip().rstrip("s"))
    return bool(re.search(rf"(?<![^\W\d]){unit}", earlier.span.of(match.string)))  # not km for m


def _number(match: re.Match[str]) -> Fraction:
    spelled = match["number"].lower()
    named = (NUMBER_WORDS | GROUPS).get(spelled, 1)
    part = Fraction(re.sub(r"[^\d.]", "", spelled)) if spelled[0].isdigit() else Fraction(named)
    total = Fraction(0)
    for word in re.findall(r"\w+", match["more"].lower()):
        part = part * SCALES.get(word, 1) + NUMBER_WORDS.get(word, 0)
        if SCALES.get(word, 1) >= 1000:
            total, part = total + part, Fraction(0)
    scale = MONEY_SCALES.get((match["short"] or "").lower(), 1)
    return (total + part) * scale * (-1 if match["minus"] else 1)
