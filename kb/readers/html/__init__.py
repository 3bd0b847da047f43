"""HTML pages, and the HTML that several other formats are turned into."""

import re
from pathlib import Path

from lxml import etree

from kb.readers.blocks import Block, Document
from kb.readers.characters import tidy
from kb.readers.decoding import read_text
from kb.readers.html.confluence import unwrap_macros
from kb.readers.html.flow import Flow
from kb.readers.html.habits import restate
from kb.readers.html.notes import take_notes
from kb.readers.html.panels import reveal_panels
from kb.readers.html.tree import Element, parsed
from kb.readers.titles import headed


def read_html(path: Path) -> Document:
    markup = read_text(path)
    page = parsed(markup)
    if re.search("<ac:|<ri:", markup):
        unwrap_macros(page)
    titles = (title for title in page.iter("title") if not list(title.iterancestors("svg")))
    title = next((tidy(title.text or "") for title in titles), "")
    return headed(path, tree_blocks(page), title)


def html_blocks(markup: str) -> list[Block]:
    return tree_blocks(parsed(markup))


def tree_blocks(root: Element) -> list[Block]:
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction, etree.Entity)
    restate(root)
    reveal_panels(root)
    return Flow(take_notes(root)).blocks_of(root)
