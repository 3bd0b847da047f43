"""Plain text, where only blank lines, bullets and short lines show the structure."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from kb.readers.blocks import GUESSED_LEVEL, Block, Document, Heading, Item, List, Paragraph
from kb.readers.characters import tidy, tidy_lines
from kb.readers.decoding import read_text
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, GridRow

_BLANK_LINE = re.compile(r"\n\s*\n")
_ITEM = re.compile(r"^[ \t]*([-*•]|\d{1,2}[.)])\s", re.MULTILINE)
_UNDERLINED = re.compile(r"^(\S.{0,78})\n([-=~])\2{2,}[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"[^\W\d_][^\n:]{0,58}[^\s.,;:!?\"']")
_MOST_HEADING_WORDS = 8
_LEVELS = {"=": 2, "-": 3, "~": 4}
_CAPITALS_LEVEL = GUESSED_LEVEL - 2
_NARROWEST_WRAP = 50  # characters


def read_plain(path: Path) -> Document:
    return Document(plain_blocks(read_text(path)))


def plain_blocks(text: str) -> Iterator[Block]:
    parts = [*_UNDERLINED.split(text), "", ""]
    for body, heading, rule in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        for chunk, following in pairwise([*_BLANK_LINE.split(body.strip()), ""]):
            if _is_heading(chunk) and following:
                level = _CAPITALS_LEVEL if chunk.isupper() else GUESSED_LEVEL
                yield Heading(tidy(chunk), level, is_guess=True)
            else:
                yield from table_blocks(rows) if (rows := _rows(chunk)) else _prose(chunk)
        yield from [Heading(tidy(heading), _LEVELS[rule])] if heading else []


def _prose(chunk: str) -> Iterator[Block]:
    lead, *rest = _ITEM.split(chunk)
    yield from [Paragraph(_unwrapped(lead))] if lead.strip() else []
    items = [
        Item([Paragraph(_unwrapped(text))], marker if marker[0].isdigit() else "-")
        for marker, text in zip(rest[::2], rest[1::2], strict=True)
    ]
    yield from [List(items)] if items else []


def _unwrapped(text: str) -> str:
    """A line was ended on purpose if the next word would have fitted on it."""
    lines = text.strip().split("\n")
    width = max(_NARROWEST_WRAP, 0.8 * max(map(len, lines)))
    is_short = (
        len(line) + len(after.lstrip().partition(" ")[0]) < width for line, after in pairwise(lines)
    )
    ends = ["\n" if is_so else " " for is_so in is_short]
    return tidy_lines("".join(line + end for line, end in zip(lines, [*ends, ""], strict=True)))


def _rows(chunk: str) -> list[GridRow]:
    """Of a table whose cells are apart by tabs, or by runs of spaces that line them up."""
    lines = [line for line in chunk.split("\n") if line.strip(" \t-=+|")]
    if len(lines) < 2 or _ITEM.match(chunk):
        return []
    if all("\t" in line.strip() or line.count("\t") > 1 for line in lines):
        cells = [line.split("\t") for line in lines]
    else:
        cells = [re.split(r"(?<![.!?])  +", line.strip()) for line in lines]
        if len(lines) < 3 or len(cells[0]) < 2 or len(set(map(len, cells))) > 1:
            return []
    return [GridRow(list(map(Cell, row)), number or 1) for number, row in enumerate(cells)]


def _is_heading(chunk: str) -> bool:
    return bool(_HEADING.fullmatch(chunk.strip())) and len(chunk.split()) <= _MOST_HEADING_WORDS
