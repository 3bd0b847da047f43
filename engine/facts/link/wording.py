"""A question's words, and the numbers, dates and quotations that it spells out by itself."""

import re
from collections.abc import Iterator, Sequence
from datetime import time
from decimal import Decimal
from typing import NamedTuple

from kb.tables.catalogue import cell_name
from kb.tables.days import MONTHS, moments_in
from kb.tables.numbers import amount_in
from kb.text.names import Span
from kb.text.units import NUMBER_WORDS, SCALES
from kb.text.words import STOP_STEMS

MOST_WORDS = 64
_WORD = re.compile(r"[^\W_]+|[<>=%#$€£]")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|'(.+?)'(?!\w)|[“\u2018](.+?)[”\u2019](?!\w))""")
_DIGITS = re.compile(r"(?<![\w.])(?:(?<![^\s(])-)?[$€£]?\d(?:[\d,.:]*\d)?([a-z]*)", re.IGNORECASE)
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()
_NUMBERS = NUMBER_WORDS | {word: n for n, word in enumerate(_ORDINALS)}
_NUMBERS |= {"once": 1, "single": 1, "twice": 2, "thrice": 3, "dozen": 12, "hundred": 100}
_SPELLED = re.compile(
    rf"\b({'|'.join(_NUMBERS)})\b(?:(?<=ty)[ -]({'|'.join(NUMBER_WORDS)})\b)?", re.IGNORECASE
)
_SCALE = re.compile(rf" ?(k|{'|'.join(SCALES)})\b", re.IGNORECASE)
_DENYING = re.compile(
    r"\b(not|no|never|none|neither|nor|without|except|excluding|other than|besides|non)\b"
    r"|n['\u2019]t\b",
    re.IGNORECASE,
)
_WHETHER = re.compile(
    r"\s*(is|are|was|were|do|does|did|has|have)\b(?!.*\b(how|number of|count)\b)", re.IGNORECASE
)
_MAY_BE = re.compile(
    r"\s*(can|could|may|must|should|shall|will|would)\b(?!.*\b(how|number|count)\b)", re.IGNORECASE
)
_LONGEST_DATE = 7  # words


class Word(NamedTuple):
    span: Span
    text: str
    stem: str
    is_quoted: bool
    is_capitalised: bool  # where a sentence need not be

    @property
    def is_stop(self) -> bool:
        return self.stem in STOP_STEMS or not self.stem


def words_of(question: str) -> list[Word]:
    quoted = list(quotations(question))
    found = []
    for match in list(_WORD.finditer(question))[:MOST_WORDS]:
        span = Span(*match.span())
        opens = question[: span.start].rstrip()[-1:] in ".?!"
        is_capitalised = match[0][0].isupper() and not opens and match[0] != "I"
        is_quoted = any(quote.holds(span) for quote in quoted)
        found.append(Word(span, match[0], cell_name(match[0]), is_quoted, is_capitalised))
    return found


def denies(question: str, names: Sequence[Span] = ()) -> bool:
    """Whether it has a negation, outside those names."""
    found = (Span(*match.span()) for match in _DENYING.finditer(question))
    return any(not any(map(span.meets, names)) for span in found)


def asks_whether(question: str) -> bool:
    return bool(_WHETHER.match(question))


def asks_what_may_be(question: str) -> bool:
    """Rows say what is so, and not what can or must be."""
    return bool(_MAY_BE.match(question))


def quotations(question: str) -> Iterator[Span]:
    return (Span(*match.span(match.lastindex or 0)) for match in _QUOTED.finditer(question))


def numbers(question: str) -> Iterator[tuple[Span, Decimal]]:
    """`5 million` is also 5, since a column may count in millions."""
    found = []
    for match in _DIGITS.finditer(question):
        span = Span(match.start(), match.start(1))
        if amount := amount_in(span.of(question)) or amount_in(span.of(question).lstrip("0")):
            found.append((span, amount.readings.get(".", next(iter(amount.readings.values())))))
    for match in _SPELLED.finditer(question):
        parts = (_NUMBERS.get(word.lower(), 0) for word in match.groups() if word)
        found.append((Span(*match.span()), Decimal(sum(parts))))
    for span, number in found:
        yield span, number
        if scale := _SCALE.match(question, span.end):
            yield Span(span.start, scale.end()), number * SCALES.get(scale[1].lower(), 1000)


def dates(question: str, words: list[Word]) -> Iterator[tuple[Span, str]]:
    """Each as far as it is given, in ISO's order. `03/04/2020` has two readings."""
    taken: list[Span] = []
    for length in range(_LONGEST_DATE, 1, -1):
        for first, last in zip(words, words[length - 1 :], strict=False):
            span = Span(first.span.start, last.span.end)
            text = span.of(question).replace(" of ", " ")
            if not any(span.meets(other) for other in taken) and (read := moments_in(text)):
                taken.append(span)
                has_day = len(text.split()) != 2 or not text[0].isalpha()
                for moment in dict.fromkeys(read.values()):
                    parts = 7 if not has_day else 10 if moment.time() == time() else 19
                    yield span, moment.isoformat()[:parts]
    for word, following in zip(words, [*words[1:], None], strict=False):
        if any(span.meets(word.span) for span in taken):
            continue
        if re.fullmatch(r"[12]\d{3}", word.text, re.ASCII):
            yield word.span, word.text
        elif word.text.lower() in MONTHS:
            month = f"--{MONTHS.index(word.text.lower()) + 1:02}"
            yield word.span, month
            if following and (day := re.fullmatch(r"(\d\d?)(st|nd|rd|th)?", following.text)):
                yield Span(word.span.start, following.span.end), f"{month}-{int(day[1]):02}"
