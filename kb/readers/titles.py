"""Chooses what a document is called."""

import re
from collections.abc import Iterable
from pathlib import Path

from kb.readers.blocks import TITLE_LEVEL, Block, Document, Doubt, Heading
from kb.readers.characters import tidy
from kb.text.words import terms

_FRONT_PAGES = ("index", "readme")


def title_of_file(path: Path) -> str:
    """A folder's front page is called after the folder."""
    is_front = path.stem.lower().lstrip("_") in _FRONT_PAGES and path.parent.name
    return tidy(re.sub(r"[-_]+", " ", path.parent.name if is_front else path.stem))


def headed(path: Path, content: Iterable[Block], otherwise: str = "") -> Document:
    """The opening heading is the title, unless it is only the first of several like it."""
    blocks = list(content)
    first, second, *_ = [*(b for b in blocks if not isinstance(b, Doubt)), None, None]
    headings = [block for block in blocks if isinstance(block, Heading) and block.text]
    if headings and headings[0].level == TITLE_LEVEL:
        return Document(blocks, headings[0].text)
    if not isinstance(first, Heading) or first.level != 1:
        return Document(blocks, otherwise)
    peers = [heading for heading in headings[1:] if heading.level == 1]
    is_named = set(terms(first.text)) & set(terms(f"{title_of_file(path)} {otherwise}"))
    if peers and peers[0] is not second and not is_named:
        return Document(blocks, otherwise)
    return Document(blocks, first.text)
