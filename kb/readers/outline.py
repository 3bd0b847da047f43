"""What every document format is reduced to, and how that becomes passages."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from kb.passage import Passage
from kb.text.sentences import PASSAGE_CHARS, pack, split_sentences

_SHORT_BLOCK = 200  # characters; anything shorter says too little to stand alone
_ABSOLUTE_URL = re.compile(r"[a-zA-Z][\w+.-]*:|//")


class Heading(NamedTuple):
    text: str
    level: int
    page: int | None = None


@dataclass(frozen=True)
class Block:
    """A paragraph, a list item or a table row."""

    sentences: tuple[str, ...]
    links: tuple[str, ...] = ()
    page: int | None = None
    row: int | None = None
    subject: str = ""
    heading: str | None = None

    def __len__(self) -> int:
        return sum(map(len, self.sentences))


Element = Heading | Block


def tidy(text: str) -> str:
    return " ".join(text.replace("\xad", "").split())


def paragraph(text: str, links: Iterable[str] = (), page: int | None = None) -> Block:
    return Block(tuple(split_sentences(tidy(text))), tuple(links), page)


def preformatted(text: str) -> Block:
    """Each line is a sentence."""
    return Block(tuple(split_sentences(text.replace("\n", "\n\n"))))


def linked_files(path: Path, targets: Iterable[str]) -> list[str]:
    """The files that relative links lead to, as the document ids that they have in an index."""
    relative = (href for href in targets if not _ABSOLUTE_URL.match(href))
    files = (unquote(re.split("[#?]", href)[0]) for href in relative)
    return [os.path.normpath(path.parent / file) for file in files if file]


def file_passages(path: Path, elements: Iterable[Element], title: str = "") -> Iterator[Passage]:
    """The title is an opening top-level heading, else the one given, else the file's name."""
    rest = (
        element
        for element in elements
        if (element.text if isinstance(element, Heading) else element)
    )
    first = next(rest, None)
    if isinstance(first, Heading) and first.level == 1:
        title = first.text
    title = title or re.sub(r"[-_]+", " ", path.stem)
    every = chain([first], rest) if first is not None else ()
    return passages_of(Passage(str(path), str(path), (), title, str(path)), every)


def passages_of(document: Passage, elements: Iterable[Element]) -> Iterator[Passage]:
    """Each is a copy of `document`, with a part of its text."""
    blocks = _merged(_under_headings(elements))
    parts = ((block, part) for block in blocks for part in pack(block.sentences))
    for position, (block, sentences) in enumerate(parts):
        yield replace(
            document,
            id=f"{document.id}#{position + 1}",
            sentences=sentences,
            position=position,
            links=tuple(dict.fromkeys(block.links)),
            heading=block.heading,
            page=block.page,
            row=block.row,
            subject=block.subject,
        )


def _under_headings(elements: Iterable[Element]) -> Iterator[Block]:
    """A heading with no text under it becomes text itself, since nothing else would carry it."""
    heading, is_bare = Heading("", 0), False
    for element in chain(elements, [Heading("", 0)]):
        if isinstance(element, Heading):
            if is_bare and not (heading.level == 1 and element.level > 1):
                yield replace(paragraph(heading.text, page=heading.page), heading=heading.text)
            heading, is_bare = element, True
        elif element.sentences:
            is_bare = False
            yield replace(element, heading=heading.text or None)


def _merged(blocks: Iterable[Block]) -> Iterator[Block]:
    held = None
    for block in blocks:
        if held and _belong_together(held, block):
            held = replace(
                held, sentences=held.sentences + block.sentences, links=held.links + block.links
            )
        else:
            yield from [held] if held else []
            held = block
    yield from [held] if held else []


def _belong_together(first: Block, second: Block) -> bool:
    if (first.heading, first.page) != (second.heading, second.page) or first.row or second.row:
        return False
    return min(len(first), len(second)) < _SHORT_BLOCK and len(first) + len(second) <= PASSAGE_CHARS
