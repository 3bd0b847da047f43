"""Drops the headers, footers and page numbers that recur in a PDF's margins."""

import re
from collections import Counter
from collections.abc import Sequence

from kb.readers.pdf.lines import Content, PdfLine

_MARGIN = 0.1  # of a page's height
_APART = r"[|•·\u2013\u2014-]"
# A number that says it is the page's, or that stands by itself. "Invoice 7041" has none.
_PAGE_NUMBER = re.compile(
    rf"""(\b(page|pg|p|seite|página)\.?\ ?|(^|{_APART}\ )\W*) (\d{{1,3}}|[ivx]{{1,5}})
    (\ ?(of|/|von|de)\ ?\d+)? (?=\W*$|\ {_APART}) | \bpage\ \d+""",
    re.IGNORECASE | re.VERBOSE,
)
_LEAST_WORDS = 3  # of a footer whose bare number is taken for the page's, if the two are equal


def without_running_lines(pages: Sequence[tuple[float, list[Content]]]) -> list[list[Content]]:
    """Takes each page's height and content."""
    keys = [[_key(item, height) for item in items] for height, items in pages]
    seen = Counter(key for page in keys for key in set(page) if key)
    often = max(2, len(pages) / 3)
    # A header with its chapter's name recurs less, but its place always has the page's number.
    numbered = Counter(top for text, top in seen.elements() if _is_numbered(text))
    running = {
        (text, top)
        for (text, top), n in seen.items()
        if n >= often or text == "#" or (n > 1 and _is_numbered(text) and numbered[top] >= often)
    }
    return [
        [
            item
            for place, (item, key) in enumerate(zip(items, own, strict=True))
            if key not in running or _heads_table(item, items[place + 1 : place + 2])
        ]
        for (_, items), own in zip(pages, keys, strict=True)
    ]


def _key(item: Content, height: float) -> tuple[str, int] | None:
    if not isinstance(item, PdfLine) or _MARGIN < item.top / height < 1 - _MARGIN:
        return None
    text = " ".join(_PAGE_NUMBER.sub("#", run.text) for run in item.runs).lower()
    if len(text.split()) > _LEAST_WORDS and item.top > height / 2:
        text = re.sub(rf"^{item.page}\b|\b{item.page}$", "#", text)
    is_figures = len(item.runs) > 2 and text.count("#") > 1  # a table's row, and not a footer
    return None if is_figures else (re.sub(r"^[^\w#]*#[^\w#]*$", "#", text), round(item.top / 4))


def _is_numbered(text: str) -> bool:
    return text.startswith("# ") or text.endswith(" #")


def _heads_table(line: Content, following: Sequence[Content]) -> bool:
    return isinstance(line, PdfLine) and any(
        isinstance(row, PdfLine)
        and len(row.runs) == len(line.runs) > 1
        and 0 < row.top - line.top < 2.2 * line.size
        for row in following
    )
