"""What every format is reduced to. Links are as the author typed them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TITLE_LEVEL = 0  # of a heading that is styled as the document's title
GUESSED_LEVEL = 9  # of a line that only looks like a heading, so it ranks below the real ones


@dataclass(frozen=True)
class Heading:
    """With no text, it only ends the sections of its level and below."""

    text: str
    level: int
    page: int | None = None
    is_guess: bool = False  # from its looks alone, so its words stay in the text too


@dataclass(frozen=True)
class Paragraph:
    text: str  # a line break in it ends a sentence
    links: Sequence[str] = ()
    page: int | None = None


@dataclass(frozen=True)
class Code:
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Note:
    """A footnote. It follows the block that has its mark."""

    text: str
    links: Sequence[str] = ()
    page: int | None = None


class Item(NamedTuple):
    blocks: Sequence["Block"]
    marker: str = "-"


@dataclass(frozen=True)
class List:
    items: Sequence[Item]


class Row(NamedTuple):
    cells: Sequence[tuple[str, str]]  # column and value, for those that have a value
    number: int  # as a person would count to it
    links: Sequence[str] = ()
    page: int | None = None
    inner: Sequence["Block"] = ()  # the notes and the tables that its cells hold


@dataclass(frozen=True)
class Table:
    """A long table, or one with sections, comes as several of these."""

    rows: Sequence[Row]
    captions: Sequence[str] = ()
    continues: bool = False  # the table before it
    is_form: bool = False  # labels beside their values, of which each row holds several


@dataclass(frozen=True)
class Doubt:
    """Not content: what was left unread, or could be read in two ways. The user is told."""

    message: str


Block = Heading | Paragraph | List | Table | Code | Note | Doubt


class Document(NamedTuple):
    blocks: Iterable[Block]
    title: str = ""  # else the file's name is used
