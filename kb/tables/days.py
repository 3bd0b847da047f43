"""Cells that hold a date, with or without a time."""

import re
from contextlib import suppress
from datetime import datetime

DAY_FIRST, MONTH_FIRST = "day first", "month first"
MONTHS = (
    "january february march april may june july august september october november december"
).split()

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_TIME = r"""(?:(?:T|,?\s+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?
    \s?(?P<half>[ap]m)?\s?(?:Z|UTC|[-+]\d\d:?\d\d)?)?"""
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling + _TIME, re.IGNORECASE | re.VERBOSE)
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.\s?(?P<month>\d\d?)\.\s?(?P<year>\d{4})",  # no one puts the month first
        r"(?P<one>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4}|(?<=/)\d\d)",
        rf"{_DAY}(?:\sof)?[\s.-]+{_MONTH}[\s,-]+(?P<year>\d{{4}}|\d\d)",
        rf"{_MONTH}\s+{_DAY}[\s,]+(?P<year>\d{{4}})",
        rf"{_MONTH}[\s,-]+(?P<year>\d{{4}})",
    )
]
_PIVOT = 69  # a two-digit year below it is in this century, as in POSIX


def moments_in(cell: str) -> dict[str, datetime]:
    """By the order of day and month, for each that fits."""
    matches = (spelling.fullmatch(cell) for spelling in _SPELLINGS)
    match = next(filter(None, matches), None)
    if match is None:
        return {}
    parts = {name: text for name, text in match.groupdict().items() if text}
    day, month = parts.get("one", parts.get("day", "1")), parts.get("other") or parts["month"]
    other = (month, day) if "one" in parts else (day, month)
    found = {}
    for order, (own_day, own_month) in ((DAY_FIRST, (day, month)), (MONTH_FIRST, other)):
        with suppress(ValueError):
            found[order] = _moment(parts, month_number(own_month), int(own_day))
    return found


def month_number(text: str) -> int:
    """0 for a word that is no month."""
    if text.isdigit():
        return int(text)
    begun = (n for n, name in enumerate(MONTHS, 1) if name.startswith(text.lower()))
    return next(begun, 0) if len(text) > 2 else 0


def _moment(parts: dict[str, str], month: int, day: int) -> datetime:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < _PIVOT else 1900
    hour, minute, second = (int(parts.get(name, 0)) for name in ("hour", "minute", "second"))
    if "half" in parts:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    return datetime(year, month, day, hour, minute, second)
