"""Gets a PDF page's lines and ruled tables, in reading order."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_COLUMN_GAP = 1.1  # in font sizes; a space between words is about a quarter
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Run(NamedTuple):
    """Words with only ordinary spaces between them."""

    text: str
    left: float
    right: float


@dataclass
class PdfLine:
    runs: list[Run]
    top: float
    size: float
    is_bold: bool
    page: int
    links: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)


@dataclass
class PdfTable:
    rows: list[list[str]]
    top: float
    page: int


def page_content(page: Any) -> list[PdfLine | PdfTable]:
    """The order is the file's own, which keeps the columns of a page apart."""
    tables = [t for t in page.find_tables() if len(t.rows) > 1 and len(t.rows[0].cells) > 1]
    content: list[PdfLine | PdfTable] = []
    links, placed = page.hyperlinks, set()
    for words in _lines(
        page.extract_words(use_text_flow=True, return_chars=True, x_tolerance_ratio=0.15)
    ):
        holder = next((table for table in tables if _inside(words[0], table.bbox)), None)
        if holder is None:
            content.append(_line(words, page.page_number, links))
        elif holder not in placed:
            placed.add(holder)
            rows = [
                [(cell or "").translate(_LIGATURES) for cell in row] for row in holder.extract()
            ]
            content.append(PdfTable(rows, holder.bbox[1], page.page_number))
    return content


def _lines(words: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    lines: list[list[dict[str, Any]]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if (
            last
            and abs(word["bottom"] - last["bottom"]) < last["height"] / 2
            and word["x0"] >= last["x0"]
        ):
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _line(words: list[dict[str, Any]], page: int, links: list[dict[str, Any]]) -> PdfLine:
    chars = [char for word in words for char in word["chars"]]
    [(size, _)] = Counter(round(char["size"], 1) for char in chars).most_common(1)
    runs: list[Run] = []
    for word in words:
        text = word["text"].translate(_LIGATURES).replace("(cid:127)", "•")
        if runs and word["x0"] - runs[-1].right < _COLUMN_GAP * size:
            runs[-1] = Run(f"{runs[-1].text} {text}", runs[-1].left, word["x1"])
        else:
            runs.append(Run(text, word["x0"], word["x1"]))
    is_bold = all("bold" in str(char["fontname"]).lower() for char in chars)
    boxes = (
        (link["uri"], [link[side] for side in ("x0", "top", "x1", "bottom")]) for link in links
    )
    own = [uri for uri, box in boxes if any(_inside(word, box) for word in words)]
    return PdfLine(runs, words[0]["top"], size, is_bold, page, own)


def _inside(word: dict[str, Any], box: Any) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x <= box[2] and box[1] <= y <= box[3])
