"""Dates in their usual spellings, each as the first and last day that it can mean."""

import re
from collections.abc import Iterator

from kb.text.names import Span

# Days are numbered as if every month had 31, which keeps their order and needs no calendar.
DAYS_IN_YEAR = 12 * 31

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = r"""(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?
    |aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"""
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_ERA = r"(?P<era>\ ?(?:BCE?|B\.C\.))"
_YEAR = rf"(?P<year>\d{{3,4}}|\d\d?(?=\ ?(?:BC|AD))){_ERA}?"
_SPELLINGS = [
    re.compile(rf"(?<!\w){spelling}(?![^\WT]|,\d{{3}})", re.IGNORECASE | re.VERBOSE)
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>1[0-2]|0?[1-9])[-/.](?P<day>3[01]|[12]\d|0?[1-9])",
        r"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
        rf"{_DAY}(?:\ of)?[\s.-]*{_MONTH}[\s,-]*{_YEAR}",
        rf"{_MONTH}\s*{_DAY}[\s,]+{_YEAR}",
        rf"{_MONTH}(?:\ of)?[\s,]+{_YEAR}",
        r"(?P<decade>\d{3}0)'?s",
        rf"(?P<century>\d\d?)(?:st|nd|rd|th)[\ -]century{_ERA}?",
        rf"(?P<year>\d{{1,4}})(?:{_ERA}|\ ?(?:AD|CE))",
    )
]
_BARE_YEAR = re.compile(r"\b(?:[12]\d{3}|[1-9]\d\d)\b")

Days = tuple[Span, int, int]


def spelled_dates(text: str) -> list[Days]:
    """Where two spellings overlap, the fuller one counts."""
    found: list[Days] = []
    for match in (match for spelling in _SPELLINGS for match in spelling.finditer(text)):
        span = Span(*match.span())
        if not any(span.meets(taken) for taken, _, _ in found):
            found.append((span, *_days({k: v for k, v in match.groupdict().items() if v})))
    return found


def bare_years(text: str) -> Iterator[Days]:
    """Numbers that may be years."""
    for match in _BARE_YEAR.finditer(text):
        yield Span(*match.span()), *_years(int(match[0]), 1)


def _days(parts: dict[str, str]) -> tuple[int, int]:
    sign = -1 if "era" in parts else 1
    if "decade" in parts:
        return _years(int(parts["decade"]), 10)
    if "century" in parts:
        return _years(min(sign * 100 * (int(parts["century"]) - n) for n in (0, 1)) + 1, 100)
    first, last = _years(sign * int(parts["year"]), 1)
    if "either" in parts:
        # 03/04/2020 is in March or in April, so it means the whole stretch between the two.
        one, other = int(parts["either"]), int(parts["other"])
        days = [31 * (m - 1) + d - 1 for m, d in ((one, other), (other, one)) if 1 <= m <= 12]
        return (first + min(days), first + max(days)) if days else (first, last)
    if "month" not in parts:
        return first, last
    month = parts["month"].casefold()
    first += 31 * (int(month) - 1 if month.isdigit() else _MONTHS.find(month[:3]) // 4)
    return (first + int(parts["day"]) - 1,) * 2 if "day" in parts else (first, first + 30)


def _years(first: int, count: int) -> tuple[int, int]:
    return first * DAYS_IN_YEAR, (first + count) * DAYS_IN_YEAR - 1
