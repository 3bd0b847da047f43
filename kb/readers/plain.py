"""Plain text, where only blank lines, bullets and short lines show the structure."""

import re
from collections.abc import Iterator
from pathlib import Path

from kb.readers.blocks import GUESSED_LEVEL, Block, Document, Heading, Item, List, Paragraph
from kb.readers.characters import tidy
from kb.readers.decoding import read_text

_BLANK_LINE = re.compile(r"\n\s*\n")
_ITEM = re.compile(r"^[ \t]*([-*•]|\d{1,2}[.)])\s", re.MULTILINE)
_UNDERLINED = re.compile(r"^(\S.{0,78})\n([-=~])\2{2,}[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"[^\W\d_][^\n:]{0,58}[^\s.,;:!?\"']")
_MOST_HEADING_WORDS = 8
_LEVELS = {"=": 2, "-": 3, "~": 4}
_CAPITALS_LEVEL = GUESSED_LEVEL - 2


def read_plain(path: Path) -> Document:
    return Document(plain_blocks(read_text(path)))


def plain_blocks(text: str) -> Iterator[Block]:
    parts = [*_UNDERLINED.split(text), "", ""]
    for body, heading, rule in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        chunks = _BLANK_LINE.split(body.strip())
        for chunk, following in zip(chunks, [*chunks[1:], ""], strict=True):
            yield from _chunk_blocks(chunk, following)
        yield from [Heading(tidy(heading), _LEVELS[rule])] if heading else []


def _chunk_blocks(chunk: str, following: str) -> Iterator[Block]:
    if _is_heading(chunk) and following:
        yield Heading(
            tidy(chunk), _CAPITALS_LEVEL if chunk.isupper() else GUESSED_LEVEL, is_guess=True
        )
        return
    lead, *rest = _ITEM.split(chunk)
    yield from [Paragraph(tidy(lead))] if lead.strip() else []
    items = [
        Item([Paragraph(tidy(text))], marker if marker[0].isdigit() else "-")
        for marker, text in zip(rest[::2], rest[1::2], strict=True)
    ]
    yield from [List(items)] if items else []


def _is_heading(chunk: str) -> bool:
    return bool(_HEADING.fullmatch(chunk.strip())) and len(chunk.split()) <= _MOST_HEADING_WORDS
