"""Tells the rows that sum up others from the records."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from kb.tables.numbers import amount_in

_WORD = r"(?:(?:grand|sub)[ -]?)?totals?|sum|overall|average|mean"
_CALLED = re.compile(rf"\W*(?:{_WORD})\b.{{0,30}}|.{{0,30}}\b(?:{_WORD})\W*", re.IGNORECASE)
_ONLY = re.compile(
    r"\W*(?:(?:grand|sub|career)[ -]?)?totals?\W*(?:\(.*\))?|average:?", re.IGNORECASE
)
_ROUNDING = Decimal("0.002")
_FEWEST_UNLABELLED = 3  # rows above a sum that has no label; 1, 2, 3 adds up by chance


def summaries(columns: Mapping[str, Sequence[str]]) -> set[int]:
    """Total may be a firm, so the row must also add up, or else be the last and bear no more."""
    rows = list(zip(*columns.values(), strict=True))
    found: set[int] = set()
    for number, row in enumerate(rows):
        label = next((text for text in row[:3] if any(map(str.isalpha, text))), "")
        is_last = number == len(rows) - 1 and number > 0
        is_unlabelled = is_last and not label and not row[0] and number >= _FEWEST_UNLABELLED
        if not is_unlabelled and not _CALLED.fullmatch(label):
            continue
        is_bare = all(text == label or amount_in(text) or len(text) < 2 for text in row)
        closes = is_last or _is_only_called(rows[number + 1 : number + 2])
        closes = closes and is_bare and bool(_ONLY.fullmatch(label))
        since = range(max(found, default=-1) + 1, number)
        above = (n for n in range(number) if n not in found)
        below = range(1, len(rows)) if number == 0 else ()
        if closes or any(_adds_up(row, [rows[n] for n in part]) for part in (since, above, below)):
            found.add(number)
    return found


def _is_only_called(rows: Sequence[Sequence[str]]) -> bool:
    return any(_ONLY.fullmatch(text) for row in rows for text in row[:2])


def _adds_up(row: Sequence[str], parts: Sequence[Sequence[str]]) -> bool:
    for place, text in enumerate(row):
        stated = amount_in(text)
        for mark, total in stated.readings.items() if stated and parts else ():
            amounts = filter(None, (amount_in(part[place]) for part in parts))
            summed = sum(amount.readings.get(mark, 0) for amount in amounts)
            if total and abs(summed - total) <= _ROUNDING * abs(total):
                return True
    return False
