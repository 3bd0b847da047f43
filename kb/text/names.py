"""Finds the stretches of a sentence that may name something."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from kb.text.words import STOP_WORDS, words

_LONGEST_TITLE = 14  # words
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")
_INSIDE_NAME = re.compile(r"\s*[-'\u2019&]?\s*")
_AFTER_INITIAL = re.compile(r"\.\s*")
_IDENTIFIER = re.compile(
    r"(?<![\w.@-])(?:[\w.+-]{1,64}@\w[\w.-]*\w|#[a-z][\w-]*\w|[a-z][a-z\d]*(?:[-_.][a-z\d]+)+(?![\w@]))"
)
_BRACKETED = re.compile(r"\((?:the )?([^()]{2,80})\)")
_SHORT_FORM = re.compile(r"[A-Z][A-Z&]{1,7}s?")
_PARTICLES = frozenset(words("of the de del della di da du la le van von der den al el bin y"))


class Span(NamedTuple):
    """Character offsets; the end is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def meets(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def name_key(name: str) -> str:
    """One spelling for a name, whatever its case, accents and punctuation."""
    return " ".join(words(name))


def plain_title(title: str) -> str:
    """`Old School (film)` is written `Old School` in running text."""
    return _QUALIFIER.sub("", title) or title


def name_keys(title: str) -> list[str]:
    """The keys of a title in full, without its qualifier, and up to its first comma."""
    plain = plain_title(title)
    keys = map(name_key, dict.fromkeys((title, plain, plain.split(",")[0])))
    return [key for key in dict.fromkeys(keys) if key]


def phrases(text: str, *, any_case: bool = False) -> Iterator[tuple[str, Span]]:
    """Every run of words that could be a title, with its key."""
    found = list(_WORD.finditer(text))
    keys = [name_key(word[0]) for word in found]
    for first, word in enumerate(found):
        if word[0][0].islower() and not any_case:
            continue
        for last in range(first, min(first + _LONGEST_TITLE, len(found))):
            if last > first or keys[first] not in STOP_WORDS:
                yield " ".join(keys[first : last + 1]), Span(word.start(), found[last].end())


def locate(name: str, text: str) -> Span | None:
    """The first place where `text` has this name, in any case or punctuation."""
    key = name_key(name)
    if not key or key not in name_key(text):
        return None
    return next((span for found, span in phrases(text, any_case=True) if found == key), None)


def locate_title(title: str, text: str) -> Span | None:
    """Where `text` names a page with this title, by the fullest form that it uses."""
    return next(filter(None, (locate(key, text) for key in name_keys(title))), None)


@lru_cache(maxsize=4096)
def likeness(first: str, second: str) -> float:
    """Dice's coefficient of two names' words, leaving out function words where it can."""
    one, other = (set(words(name)) - STOP_WORDS or set(words(name)) for name in (first, second))
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def proper_names(text: str) -> list[Span]:
    """Runs of capitalised words, such as `Bank of England` and `J. R. R. Tolkien`."""
    runs: list[list[re.Match[str]]] = [[]]
    for word in _WORD.finditer(text):
        after_of = bool(runs[-1]) and runs[-1][-1][0] == "of" and word[0] == "the"
        if runs[-1] and (after_of or not _continues(runs[-1][-1], word)):
            runs.append([])
        if runs[-1] or (word[0][0].isupper() and word[0].lower() not in STOP_WORDS):
            runs[-1].append(word)
    trimmed = ([word for word in run if word[0] not in _PARTICLES] for run in runs)
    spans = (Span(run[0].start(), run[-1].end()) for run in trimmed if run)
    return [span for span in spans if span.end - span.start > 1]


def identifiers(text: str) -> list[Span]:
    """Names that need no capital: e-mail addresses, `#channels`, `pg-main`, `order_v2`."""
    return [Span(*match.span()) for match in _IDENTIFIER.finditer(text)]


def abbreviations(text: str) -> Iterator[tuple[str, str]]:
    """(short, long) for each `Long Form (LF)` or `LF (long form)` in the text."""
    for match in _BRACKETED.finditer(text):
        before, inside = _WORD.findall(text[max(match.start() - 120, 0) : match.start()]), match[1]
        if _SHORT_FORM.fullmatch(inside):
            endings = (
                before[-length:] for length in range(2, min(len(before), 2 * len(inside)) + 1)
            )
            yield from islice(((inside, " ".join(e)) for e in endings if _spells(e, inside)), 1)
        elif (
            before
            and _SHORT_FORM.fullmatch(before[-1])
            and _spells(_WORD.findall(inside), before[-1])
        ):
            yield before[-1], inside


def _spells(long: list[str], short: str) -> bool:
    content = [word for word in long if word.lower() not in STOP_WORDS]
    initials = ("".join(word[0] for word in chosen).upper() for chosen in (content, long))
    return short.removesuffix("s").replace("&", "") in initials


def _continues(previous: re.Match[str], word: re.Match[str]) -> bool:
    gap = word.string[previous.end() : word.start()]
    if word[0][0].isdigit():
        return gap == "-"  # a code such as B-52
    if len(previous[0]) <= 2 and _AFTER_INITIAL.fullmatch(gap):
        return word[0][0].isupper() and word[0].lower() not in STOP_WORDS
    return bool(_INSIDE_NAME.fullmatch(gap)) and (word[0][0].isupper() or word[0] in _PARTICLES)
