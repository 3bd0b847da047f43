"""What the formats of workbooks share."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kb.readers.blocks import Block, Heading
from kb.readers.characters import lowered, raised, tidy
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import GridRow

_UNNAMED = re.compile(r"Sheet ?\d*")
_SIGNS = {
    "Wingdings": dict(zip("üûþý¨o", "✓✗☑☒☐☐", strict=True)),
    "Wingdings 2": dict(zip("PORT£", "✓✗☑☒☐", strict=True)),
    "Webdings": dict(zip("ar", "✓✗", strict=True)),
}


class Run(NamedTuple):
    """A stretch of a cell's text that has one look."""

    text: str
    is_struck: bool = False
    shift: int = 0  # 1 for a superscript, -1 for a subscript


def cell_text(runs: Iterable[Run]) -> str:
    text = ""
    for run in runs:
        if not run.is_struck:
            text += (
                (raised if run.shift > 0 else lowered)(text, run.text) if run.shift else run.text
            )
    return text.replace("\n", " ")


def in_font(text: str, font: str | None) -> str:
    """A tick or a cross that is typed as a letter of a font of signs."""
    return _SIGNS.get(font or "", {}).get(text, text)


def sheet_blocks(name: str, rows: Iterable[GridRow], *, is_alone: bool) -> Iterator[Block]:
    blocks = table_blocks(rows)
    if first := next(blocks, None):
        if not (is_alone and _UNNAMED.fullmatch(name)):
            yield Heading(tidy(name), 2)
        yield first
        yield from blocks
