"""Markdown files, read as the text that a person sees, with headings, links and table rows."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from kb.passage import Passage
from kb.readers.decoding import read_text
from kb.readers.prose import Block, file_passages, unwrapped_sentences
from kb.text.sentences import split_sentences

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?)\n---\n", re.DOTALL)
_ABSOLUTE_URL = re.compile(r"[a-zA-Z][\w+.-]*:|//")


def read_markdown(path: Path) -> Iterator[Passage]:
    # Left alone, front matter would parse as a heading; fenced, each field is a sentence.
    source = _FRONT_MATTER.sub(r"```\n\1\n```\n", read_text(path))
    tree = SyntaxTreeNode(MarkdownIt("js-default", {"html": True}).parse(source))
    first = next((node for node in tree.children if node.type == "heading"), None)
    title = _text(first) if first and first.tag == "h1" else None
    return file_passages(path, title, _blocks(tree, path))


def _blocks(tree: SyntaxTreeNode, path: Path) -> Iterator[Block]:
    heading = None
    for node in tree.walk():
        if node.type == "heading":
            heading = _text(node)
            following = node.next_sibling
            if following is None or (following.type == "heading" and following.tag <= node.tag):
                yield Block(unwrapped_sentences(heading), heading)  # nothing else would carry it
        elif node.type == "paragraph":
            yield Block(unwrapped_sentences(_text(node)), heading, _links(node, path))
        elif node.type in ("fence", "code_block"):
            yield Block(split_sentences(node.content.replace("\n", "\n\n")), heading)
        elif node.type == "html_block":
            visible = BeautifulSoup(node.content, "html.parser").get_text(" ")
            yield Block(unwrapped_sentences(visible), heading)
        elif node.type == "table":
            header, *rows = (row for row in node.walk() if row.type == "tr")
            for number, row in enumerate(rows, 1):
                yield Block([_row_text(header, row)], heading, _links(row, path), number)


def _row_text(header: SyntaxTreeNode, row: SyntaxTreeNode) -> str:
    cells = zip(map(_text, header.children), map(_text, row.children), strict=True)
    return "; ".join(f"{column}: {cell}" if column else cell for column, cell in cells if cell)


def _text(node: SyntaxTreeNode) -> str:
    leaves = (leaf for leaf in node.walk() if not leaf.children)
    shown = (leaf for leaf in leaves if leaf.type != "html_inline" or leaf.content[:3] == "<br")
    return "".join(
        leaf.content if leaf.type in ("text", "code_inline") else " " for leaf in shown
    ).strip()


def _links(node: SyntaxTreeNode, path: Path) -> list[str]:
    """The files linked to, as the document ids that they have in an index."""
    targets = (str(link.attrs["href"]) for link in node.walk() if link.type == "link")
    files = (unquote(href.partition("#")[0]) for href in targets if not _ABSOLUTE_URL.match(href))
    return [os.path.normpath(path.parent / file) for file in files if file]
