"""Drops the headers, footers and page numbers that recur in a PDF's margins."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kb.readers.pdf.lines import Content, PdfLine

_MARGIN = 0.1  # of a page's height
_APART = r"[|•·\u2013\u2014-]"
# A number that says it is the page's, or that stands by itself. "Invoice 7041" has none.
_PAGE_NUMBER = re.compile(
    rf"""\b(page|pg|p|seite|página)\b\.?\ ?\d+(\ ?(of|/|von|de)\ ?\d+)?
    | (^|{_APART}\ )\W* ((?P<bare>\d{{1,3}})|[ivx]{{1,5}}) (\ ?(of|/)\ ?\d+)?
    (?=\W*$|\ {_APART})""",
    re.IGNORECASE | re.VERBOSE,
)
_LEAST_WORDS = 3  # of a footer whose last word is taken for the page's number, if the two are equal
_MOST_UNNUMBERED = 30  # pages, before the one that is called 1


class _Key(NamedTuple):
    """What a running line has in common from page to page."""

    text: str  # with # for the page's number
    top: int
    offset: int  # of that number, from the page's place in the file

    @property
    def is_numbered(self) -> bool:
        return self.text.startswith("# ") or self.text.endswith(" #")


def without_running_lines(pages: Sequence[tuple[float, list[Content]]]) -> list[list[Content]]:
    """Takes each page's height and content."""
    keys = [[_key(item, height) for item in items] for height, items in pages]
    seen, often = Counter(key for page in keys for key in set(page) if key), max(2, len(pages) / 3)
    # A header with its chapter's name recurs less, but its place always has the page's number.
    places = Counter(key[1:] for key in seen.elements() if key.is_numbered)
    running = {
        key
        for key, count in seen.items()
        if count >= often
        or (key.text == "#" and key.offset <= 0)
        or (count > 1 and key.is_numbered and places[key[1:]] >= often)
    }
    return [
        [
            item
            for place, (item, key) in enumerate(zip(items, own, strict=True))
            if key not in running or _heads_table(item, items[place + 1 : place + 2])
        ]
        for (_, items), own in zip(pages, keys, strict=True)
    ]


def _key(item: Content, height: float) -> _Key | None:
    if not isinstance(item, PdfLine) or _MARGIN < item.top / height < 1 - _MARGIN:
        return None
    offsets = []

    def masked(number: re.Match[str]) -> str:
        offsets.append(int(number["bare"] or item.page) - item.page)
        return "#" if abs(offsets[-1]) <= _MOST_UNNUMBERED else number[0]

    text = " ".join(_PAGE_NUMBER.sub(masked, run.text) for run in item.runs).lower()
    if len(text.split()) > _LEAST_WORDS and item.top > height / 2:
        text = re.sub(rf"^{item.page}\b|\b{item.page}$", "#", text)
    offset = offsets[0] if offsets and "#" in text else 0
    return _Key(re.sub(r"^[^\w#]*#[^\w#]*$", "#", text), round(item.top / 4), offset)


def _heads_table(line: Content, following: Sequence[Content]) -> bool:
    return isinstance(line, PdfLine) and any(
        isinstance(row, PdfLine)
        and len(row.runs) == len(line.runs) > 1
        and 0 < row.top - line.top < 2.2 * line.size
        for row in following
    )
