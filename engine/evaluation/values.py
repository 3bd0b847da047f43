"""Compares a knowledge base's values with a gold file's, whichever way each is spelled."""

import re
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal

from kb.rdf.wikibase import WIKIDATA
from kb.text.overlap import precision_recall

_DATE = re.compile(r"(?P<year>-?\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d))?(?:T.*)?")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?")
_MIDNIGHT = re.compile(r"[t ]00:00:00z?$")


def value_overlap(found: Iterable[str], wanted: Sequence[str]) -> tuple[float, float]:
    """Precision and recall. Where the gold values are years, a date counts as its year."""
    by_year = all(len(value) == 4 and value.isdecimal() for value in wanted)
    one, other = (list({_meaning(value, by_year) for value in side}) for side in (found, wanted))
    return precision_recall(one, other)


def _meaning(value: str, by_year: bool) -> Hashable:
    if date := _DATE.fullmatch(value):
        rest = date["month"], date["day"] or "01"
        # RDF pads a year to the first of January.
        return Decimal(date["year"]) if by_year or rest == ("01", "01") else (date["year"], *rest)
    return Decimal(value) if _NUMBER.fullmatch(value) else value.removeprefix(f"{WIKIDATA}entity/")


def cell_overlap(found: Iterable[str], wanted: Iterable[str]) -> tuple[float, float]:
    """Precision and recall of a table's cells, as they are written."""
    return precision_recall(*(list(set(map(plain_cell, side))) for side in (found, wanted)))


def plain_cell(text: str) -> str:
    """Without case, midnight or a full stop, and with a fraction cut to five digits."""
    text = _MIDNIGHT.sub("", " ".join(text.lower().split()).rstrip("."))
    if not _NUMBER.fullmatch(digits := text.replace(",", "")):
        return text
    return f"{float(digits):.0f}" if float(digits).is_integer() else f"{float(digits):.5g}"
