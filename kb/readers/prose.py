"""Gathers the blocks of a text or Markdown file into passages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kb.passage import Passage
from kb.readers.decoding import read_text
from kb.text.sentences import pack, split_sentences

_SHORT_BLOCK = 200  # characters; anything shorter says too little to stand alone
_PARAGRAPH_OR_ITEM = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*•]|\d{1,2}[.)])\s)")


@dataclass
class Block:
    """A paragraph, a list item or a table row."""

    sentences: list[str]
    heading: str | None = None
    links: list[str] = field(default_factory=list)
    row: int | None = None


def unwrapped_sentences(text: str) -> list[str]:
    return split_sentences(" ".join(text.split()))


def read_plain(path: Path) -> Iterator[Passage]:
    blocks = (Block(unwrapped_sentences(p)) for p in _PARAGRAPH_OR_ITEM.split(read_text(path)))
    return file_passages(path, None, blocks)


def file_passages(path: Path, title: str | None, blocks: Iterable[Block]) -> Iterator[Passage]:
    """A file without a title goes by its name."""
    parts = ((block, part) for block in _merge_short(blocks) for part in pack(block.sentences))
    for position, (block, sentences) in enumerate(parts):
        yield Passage(
            id=f"{path}#{position + 1}",
            document=str(path),
            sentences=sentences,
            title=title or re.sub(r"[-_]+", " ", path.stem),
            source=str(path),
            position=position,
            links=tuple(block.links),
            heading=block.heading,
            row=block.row,
        )


def _merge_short(blocks: Iterable[Block]) -> list[Block]:
    merged: list[Block] = []
    for block in blocks:
        if merged and _belong_together(merged[-1], block):
            merged[-1].sentences += block.sentences
            merged[-1].links += block.links
        else:
            merged.append(block)
    return merged


def _belong_together(first: Block, second: Block) -> bool:
    if first.heading != second.heading or first.row or second.row:
        return False
    return any(sum(map(len, block.sentences)) < _SHORT_BLOCK for block in (first, second))
