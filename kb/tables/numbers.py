"""Cells that hold a number, an amount of money, a percentage or a measure."""

import re
from decimal import Decimal
from typing import NamedTuple

from kb.tables.schema import CLOCK
from kb.text.units import MONEY_SCALES, SCALES, UNITS

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN)"
_MINUS = r"[-\u2212\u2013]"
_NUMBER = re.compile(
    rf"""(?P<open>\()? (?P<minus>{_MINUS})?\+? (?P<currency>{_CURRENCY})?\s? (?P<sign>{_MINUS})?
    (?P<digits>\d{{1,3}}(?:[\s'\u2019]\d{{3}})+(?:[.,]\d+)? | [\d.,]*\d) (?P<power>[eE][-+]?\d\d?)?
    \s?(?P<unit>{_CURRENCY} | % | [^\W\d_]+(?:[ /][^\W\d_]+)?[²³]?)? (?(open)\)) \.?""",
    re.VERBOSE,
)
_TIME = re.compile(r"\d{1,3}(?::[0-5]\d){1,2}(?:\.\d+)?")
_REMARK = re.compile(r"(?<=\S)\s*(?:[*†‡+]+|\[[^\]]*\]|\([^()]*\))$")
_GROUPED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?"),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
_ORDINALS = ("st", "nd", "rd", "th")
_MOST_DIGITS = 18  # what every SPARQL engine computes with exactly


class Amount(NamedTuple):
    readings: dict[str, Decimal]  # by the decimal mark, for each that fits
    unit: str = ""


def amount_in(cell: str) -> Amount | None:
    """Digits after a leading zero are a code, as in a postal address."""
    if cell.isascii() and cell.isdigit():
        is_code = len(cell) > _MOST_DIGITS or (cell[0] == "0" and len(cell) > 1)
        return None if is_code else Amount(dict.fromkeys(_GROUPED, Decimal(cell)))
    cell = _REMARK.sub("", cell)
    if _TIME.fullmatch(cell):
        parts = enumerate(map(Decimal, reversed(cell.split(":"))))
        return Amount(dict.fromkeys(_GROUPED, sum((60**n * p for n, p in parts), Decimal())), CLOCK)
    match = _NUMBER.fullmatch(cell)
    if not match or re.match(r"0\d", match["digits"]):
        return None
    scale, unit = _scale_and_unit(match["unit"] or "", match["currency"] or "")
    scale *= -1 if match["open"] or match["minus"] or match["sign"] else 1
    digits = re.sub(r"[\s'\u2019]", "", match["digits"])
    readings = {
        mark: scale * Decimal(_plain(digits, mark) + (match["power"] or ""))
        for mark, grouped in _GROUPED.items()
        if grouped.fullmatch(digits)
    }
    is_small = all(abs(number) < 10**_MOST_DIGITS for number in readings.values())
    return Amount(readings, unit) if readings and is_small else None


def is_measure(unit: str) -> bool:
    """Whether it is a known unit or currency, and not the letters of a code such as 4B."""
    return unit in UNITS or unit == CLOCK or bool(re.fullmatch(_CURRENCY, unit))


def _plain(digits: str, mark: str) -> str:
    return re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")


def _scale_and_unit(after: str, currency: str) -> tuple[int, str]:
    scales = SCALES | MONEY_SCALES if currency else SCALES
    first, _, rest = after.partition(" ")
    scale, unit = (scales[first.lower()], rest) if first.lower() in scales else (1, after)
    if currency or re.fullmatch(_CURRENCY, unit):
        return scale, currency or unit
    unit = unit.lower()
    return scale, "" if unit in _ORDINALS else unit.removesuffix("s") if len(unit) > 2 else unit
