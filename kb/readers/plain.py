"""Plain text, where only blank lines and short lines show the structure."""

import re
from collections.abc import Iterator
from pathlib import Path

from kb.passage import Passage
from kb.readers.decoding import read_text
from kb.readers.outline import Element, Heading, file_passages, paragraph, tidy

_BLANK_LINE = re.compile(r"\n\s*\n")
_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*•]|\d{1,2}[.)])\s)")
_UNDERLINED = re.compile(r"^(\S.{0,78})\n[-=~]{3,}[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"[^\W\d_][^\n:]{0,58}[^\s.,;:!?\"']")
_MOST_HEADING_WORDS = 8


def read_plain(path: Path) -> Iterator[Passage]:
    return file_passages(path, _elements(read_text(path)))


def _elements(text: str) -> Iterator[Element]:
    chunks = _BLANK_LINE.split(_UNDERLINED.sub(r"\n\1\n", text).strip())
    for chunk, following in zip(chunks, [*chunks[1:], ""], strict=True):
        if _is_heading(chunk) and following and not _is_heading(following):
            yield Heading(tidy(chunk), 2)
            yield paragraph(chunk)  # it is only a guess, so the words stay in the text too
        else:
            yield from map(paragraph, _ITEM.split(chunk))


def _is_heading(chunk: str) -> bool:
    return bool(_HEADING.fullmatch(chunk.strip())) and len(chunk.split()) <= _MOST_HEADING_WORDS
