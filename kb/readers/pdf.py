"""PDF files. Headings, paragraphs and tables are worked out from where the text stands."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.limits import check_size, parsing
from kb.readers.outline import Element, Heading, file_passages, linked_files, paragraph
from kb.readers.pdf_lines import PdfLine, PdfTable, page_content
from kb.readers.tables import TableRow, table_blocks

_MARGIN = 0.1  # of a page's height, where running headers and footers stand
_PAGE_NUMBER = re.compile(r"\W*(page )?#( ?(of|/) ?#)?\W*")
_BULLET = re.compile(r"(?:[-*•●▪\u2013\uf0b7]|\d{1,2}[.)])\s")
_LARGER, _LONGEST_HEADING = 1.12, 90
_log = logging.getLogger("hopgraph")
logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of every oddity

Content = PdfLine | PdfTable


def read_pdf(path: Path) -> Iterator[Passage]:
    with parsing(path, "a PDF"):
        check_size(path)
        content = _without_running_lines(_pages(path))
    return file_passages(path, _Typesetting(path, content).elements())


def _pages(path: Path) -> list[tuple[float, list[Content]]]:
    """Each page's height and content."""
    pages, pictures = [], []
    try:
        with pdfplumber.open(path) as pdf:
            for page in pdf.pages:
                pages.append((page.height, page_content(page)))
                pictures += [page.page_number] if page.images and not pages[-1][1] else []
                page.close()
    except Exception as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError(f"{path}: encrypted, and needs a password") from error
        raise
    if not any(content for _, content in pages):
        raise InputError(f"{path}: no text in it; a scan must go through OCR first")
    if pictures:
        _log.warning("%s: these pages are only pictures, and were not read: %s", path, pictures)
    return pages


def _without_running_lines(pages: list[tuple[float, list[Content]]]) -> list[Content]:
    def marginal(item: Content, height: float) -> tuple[str, int] | None:
        if isinstance(item, PdfLine) and not _MARGIN < item.top / height < 1 - _MARGIN:
            numbered = (
                item.text.lower() if len(item.text) > 60 else re.sub(r"\d+", "#", item.text.lower())
            )
            return numbered, round(item.top / 4)
        return None

    seen = Counter(
        key for height, items in pages for item in items if (key := marginal(item, height))
    )
    running = {
        key
        for key, n in seen.items()
        if n >= max(2, len(pages) / 3) or _PAGE_NUMBER.fullmatch(key[0])
    }
    return [
        item for height, items in pages for item in items if marginal(item, height) not in running
    ]


class _Typesetting:
    def __init__(self, path: Path, content: list[Content]) -> None:
        self._path, self._content = path, content
        lines = [item for item in content if isinstance(item, PdfLine)]
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._body = max(sizes, key=sizes.__getitem__, default=0)
        self._largest = max(sizes, default=0)
        self._right = max((line.runs[-1].right for line in lines), default=0)
        steps = sorted(
            b.top - a.top
            for a, b in pairwise(lines)
            if a.size == b.size == self._body and b.top > a.top
        )
        self._leading = min(steps[len(steps) // 5], 2.1 * self._body) if steps else 0
        self._words = {word for line in lines for word in re.findall(r"[\w-]+", line.text)}

    def elements(self) -> Iterator[Element]:
        group: list[Content] = []
        for item in self._content:
            if group and not self._continues(group, item):
                yield from self._element(group)
                group = []
            group.append(item)
        yield from self._element(group) if group else ()

    def _continues(self, group: Sequence[Content], item: Content) -> bool:
        first, last = group[0], group[-1]
        if isinstance(last, PdfTable) and isinstance(item, PdfTable):
            return item.page > last.page and len(item.rows[0]) == len(last.rows[0])
        if not (
            isinstance(first, PdfLine) and isinstance(last, PdfLine) and isinstance(item, PdfLine)
        ):
            return False
        if _has_columns(first):
            return _has_columns(item) or item.runs[0].left > first.runs[0].right
        if _has_columns(item) or _BULLET.match(item.text) or abs(item.size - last.size) > 0.5:
            return False
        if item.page != last.page or item.top < last.top:  # a new page, or a new column
            return item.text[0].islower()
        ended_early = last.runs[-1].right < 0.6 * self._right and not item.text[0].islower()
        ended_early &= last.text[-1] in ".!?:" or last.is_bold != item.is_bold or len(group) == 1
        return (
            item.top - last.top < 1.2 * self._leading * last.size / self._body and not ended_early
        )

    def _element(self, group: Sequence[Content]) -> Iterator[Element]:
        lines = [item for item in group if isinstance(item, PdfLine)]
        if not lines or (_has_columns(lines[0]) and len(lines) > 1):
            ruled = [(row, t.page) for t in group if isinstance(t, PdfTable) for row in t.rows]
            rows = enumerate(ruled or _aligned_rows(lines))
            yield from table_blocks(
                TableRow([self._unwrapped(c.split("\n")) for c in cells], n or 1, (), page)
                for n, (cells, page) in rows
            )
            return
        first, text = lines[0], self._unwrapped([line.text for line in lines])
        stands_out = first.size >= _LARGER * self._body or (
            all(line.is_bold for line in lines) and text[-1] not in ".:"
        )
        if stands_out and len(text) <= _LONGEST_HEADING:
            yield Heading(text, 1 if first.size == self._largest > self._body else 2, first.page)
        else:
            links = linked_files(self._path, (link for line in lines for link in line.links))
            yield paragraph(re.sub(r"^[•●▪\uf0b7]\s*", "", text), links, first.page)

    def _unwrapped(self, lines: Sequence[str]) -> str:
        """A hyphen at a line's end stays unless the document has the word without it."""

        def mend(match: re.Match[str]) -> str:
            joined = match[1] + match[2]
            is_split = joined in self._words or (
                joined.isalpha()
                and match[2].islower()
                and match[2] not in self._words
                and len(match[2]) < 5
            )
            return joined if is_split else f"{match[1]}-{match[2]}"

        return re.sub(r"(\w+)-\n(\w+)", mend, "\n".join(lines)).replace("\n", " ")


def _has_columns(line: PdfLine) -> bool:
    return len(line.runs) > 1 + bool(_BULLET.match(line.text))


def _aligned_rows(lines: Sequence[PdfLine]) -> list[tuple[list[str], int]]:
    """A table without rules takes its columns from its first line. Cells may wrap."""
    columns, rows = lines[0].runs, list[tuple[list[str], int]]()
    for line in lines:
        overlaps = (
            [min(run.right, c.right) - max(run.left, c.left) for c in columns] for run in line.runs
        )
        places = [own.index(max(own)) for own in overlaps]
        if places[0] == 0 or not rows:
            rows.append(([""] * len(columns), line.page))
        for place, run in zip(places, line.runs, strict=True):
            rows[-1][0][place] = f"{rows[-1][0][place]}\n{run.text}".strip()
    return rows
