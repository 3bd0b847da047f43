"""A user's correction of an answer, as an index keeps it, with what it rests on."""

import unicodedata
from dataclasses import dataclass
from typing import Any, Protocol

from kb.errors import StoreError

FORMAT = 1
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2013\u2014\xa0", "''\"\"---- ")


@dataclass(frozen=True)
class Quote:
    """A sentence, and a digest of its passage. Neither changes when the file is moved."""

    document: str
    sentence: str
    span: tuple[int, int] | None
    digest: str


@dataclass(frozen=True, kw_only=True)
class Correction:
    question: str
    answer: str | None  # None where the sources do not say
    made: str  # an ISO date
    items: tuple[str, ...] = ()  # of a list
    quotes: tuple[Quote, ...] = ()
    file: str = ""  # where it rests on a whole one, as a sum does
    fingerprint: str = ""  # of that file
    nearest: tuple[str, ...] = ()  # with no answer, digests of the passages that came closest

    @classmethod
    def read(cls, stated: dict[str, Any]) -> "Correction":
        quotes = (Quote(**q | {"span": q["span"] and tuple(q["span"])}) for q in stated["quotes"])
        tuples: dict[str, Any] = {name: tuple(stated[name]) for name in ("items", "nearest")}
        tuples["quotes"] = tuple(quotes)
        return cls(**stated | tuples)


class CorrectionStore(Protocol):
    """It has at most one correction for each `question_key`."""

    def get(self, question: str) -> Correction | None: ...

    def every(self) -> list[Correction]: ...

    def put(self, correction: Correction) -> None: ...

    def delete(self, question: str) -> None: ...


def question_key(question: str) -> str:
    """Signs inside a question count, since "C++" is not "C#"."""
    plain = with_plain_marks(unicodedata.normalize("NFKC", question)).casefold()
    return " ".join(plain.split()).rstrip("?!. ")


def with_plain_marks(text: str) -> str:
    """With the quotation marks and dashes that a keyboard has. Its length stays."""
    return text.translate(_PLAIN_MARKS)


def check_format(stated: int, place: object) -> None:
    if stated > FORMAT:
        raise StoreError(f"the corrections in {place} have a newer format; upgrade hopgraph")
