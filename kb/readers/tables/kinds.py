"""What sort of thing a cell holds, and so how likely a row is to name the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import pairwise
from math import log

from kb.readers.tables.grid import GridRow
from kb.text.words import STOP_WORDS, common_words


class Kind(Enum):
    EMPTY = auto()
    LABEL = auto()  # what columns are usually called: "Start date"
    WORDS = auto()  # other words of the dictionary: "Coastal erosion"
    NAME = auto()  # words that are not in it: "Ira Bellamy"
    PERIOD = auto()  # a year, a quarter or a date
    VALUE = auto()  # a number, a code or an address
    SENTENCE = auto()


# Rough shares of each kind, among the names of columns and among values.
_SHARES = {
    Kind.LABEL: (0.58, 0.05),
    Kind.WORDS: (0.22, 0.20),
    Kind.NAME: (0.10, 0.30),
    Kind.PERIOD: (0.06, 0.05),
    Kind.VALUE: (0.02, 0.35),
    Kind.SENTENCE: (0.02, 0.05),
}
_PRIOR_CELLS = 0.5  # how many cells the usual shares count for, beside a column's own
_MOST_WORDS = 6
_LABELS = frozenset(
    """
    account action activity address age agent amount answer applicant approver area assignee
    attribute author balance brand budget building capacity carrier category channel city class
    client code colour color comment company condition contact cost count country course created
    currency customer date day deadline default definition department description destination
    detail distance division driver due duration editor effective email employee end event example
    expiry feature fee field floor format frequency function gender grade group height holder host
    hour id identifier industry item job key kind label language lead length level limit line link
    location manager meaning method metric model month name nationality no note notice number
    office option order organisation organization organiser organizer origin outcome owner
    parameter part payment percent percentage period person phase phone place plan point position
    price priority product project property purpose qty quantity quarter question rank rate rating
    reason recipient reference region remark requirement responsibility result revenue reviewed
    reviewer revision risk role room route salary sale score section sender service setting sex
    shelf shift site size sku source speaker speed sponsor staff stage start state status step
    store subject summary supervisor supplier surname task team telephone term tier time title
    topic total town type unit updated url user value vendor venue version volume website week
    weight width year zone
    """.split()
)
_NOTHING = re.compile(r"[-\u2013\u2014?.]*|n/?a|nan|null|none|tb[acd]|#[\w/]+[!?]?", re.IGNORECASE)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_PERIOD = re.compile(
    rf"""(19|20)\d\d([-/\u2013]\d\d(\d\d)?)? | (q[1-4]|h[12]|fy)[\d /-]*
    | (\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([ t]\d\d?:.*)?
    | (\d\d?\w{{0,2}}[ -])?{_MONTH}[ ,-]+\d[\w ,]* | \d\d?\w{{0,2}}[ -]{_MONTH}""",
    re.IGNORECASE | re.VERBOSE,
)
_STARTS_AS_VALUE = re.compile(r"\W*\d|\S*(@|://)")
_IDENTIFIER = re.compile(r"[A-Za-z_]+(_id|_ID|[a-z]I[dD]|_(?i:name|code|date|type))")
_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[A-Z]+(?![^\W\d_A-Z])|[^\W\d_]+")
_ENDINGS = (
    ("", ""),
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("d", ""),
    ("ing", ""),
    ("ing", "e"),
)


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if _NOTHING.fullmatch(text):
        return Kind.EMPTY
    if _PERIOD.fullmatch(text):
        return Kind.PERIOD
    plain = _plain(text)
    words = _words(plain)
    if len(words) > _MOST_WORDS or (len(words) > 2 and text.endswith(".")):
        return Kind.SENTENCE
    if text.endswith(":") or text in ("#", "%"):
        return Kind.LABEL
    if _STARTS_AS_VALUE.match(text):
        return Kind.VALUE
    if _IDENTIFIER.fullmatch(text):
        return Kind.LABEL
    if are_common(text):
        head = next((a for a, b in pairwise(words) if b == "of"), words[-1])
        if _lemmas(head) & _LABELS or (len(words) > 1 and head in ("by", "on", "to")):
            return Kind.VALUE if words == ["no"] and text[-1] != "." else Kind.LABEL
    if any(map(str.isdigit, plain)) or not words or words == ["yes"]:
        return Kind.VALUE
    is_like_a_name = " " in plain.strip() and plain.istitle()  # "Rose Hill"
    return Kind.WORDS if are_common(text) and not is_like_a_name else Kind.NAME


def are_common(text: str) -> bool:
    """Whether it is a few words, all of them in the dictionary."""
    words = _words(_plain(text))
    return 0 < len(words) <= _MOST_WORDS and all(map(_is_common, words))


def column_kinds(rows: Sequence[GridRow], column: int) -> Counter[Kind]:
    kinds = Counter(kind_of(row.at(column).text) for row in rows)
    del kinds[Kind.EMPTY]
    return kinds


def share(kinds: Counter[Kind], *wanted: Kind) -> float:
    return sum(kinds[kind] for kind in wanted) / max(kinds.total(), 1)


def header_odds(row: GridRow, others: Sequence[GridRow]) -> dict[int, float]:
    """For each cell, the log odds that it names its column, and is not one more like `others`."""
    odds = {}
    for column in row.columns:
        if (kind := kind_of(row.at(column).text)) != Kind.EMPTY:
            as_name, as_value = _SHARES[kind]
            seen = column_kinds(others, column)
            expected = (seen[kind] + _PRIOR_CELLS * as_value) / (seen.total() + _PRIOR_CELLS)
            odds[column] = min(log(as_name / expected), 4)  # one odd cell proves little
    return odds


def mean_odds(row: GridRow, others: Sequence[GridRow]) -> float:
    odds = header_odds(row, others)
    return sum(odds.values()) / max(len(odds), 1)


def _plain(text: str) -> str:
    """Without the unit or the remark that follows in brackets."""
    return re.sub(r"(?<=.)[(\[].*", "", text[:200], flags=re.DOTALL)


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _lemmas(word: str) -> set[str]:
    return {word.removesuffix(end) + new for end, new in _ENDINGS if word.endswith(end)}


def _is_common(word: str) -> bool:
    return word in STOP_WORDS or not _common_words().isdisjoint(_lemmas(word))


@cache
def _common_words() -> frozenset[str]:
    return _LABELS.union(common_words().split())
