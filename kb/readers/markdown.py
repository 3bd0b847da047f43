"""Markdown files, read as the text that a person sees, with headings, links and table rows."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from kb.passage import Passage
from kb.readers.decoding import read_text
from kb.readers.limits import MAX_NESTING, check_nesting, parsing
from kb.readers.outline import (
    Element,
    Heading,
    file_passages,
    linked_files,
    paragraph,
    preformatted,
    tidy,
)
from kb.readers.tables import TableRow, row_block

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?)\n---\n", re.DOTALL)
_PARSER = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING + 10})


def read_markdown(path: Path) -> Iterator[Passage]:
    source = read_text(path)
    front = _FRONT_MATTER.match(source)
    with parsing(path, "Markdown"):
        tokens = _PARSER.parse(source[front.end() :] if front else source)
        check_nesting(path, max((token.level for token in tokens), default=0))
        elements = [e for node in SyntaxTreeNode(tokens).walk() for e in _elements(node, path)]
    if front:  # it goes under the title, where there is one
        elements.insert(bool(elements) and isinstance(elements[0], Heading), preformatted(front[1]))
    return file_passages(path, elements)


def _elements(node: SyntaxTreeNode, path: Path) -> Iterator[Element]:
    if node.type == "heading":
        yield Heading(_text(node), int(node.tag[1]))
    elif node.type == "paragraph":
        yield paragraph(_text(node), _links(node, path))
    elif node.type in ("fence", "code_block"):
        yield preformatted(node.content)
    elif node.type == "html_block":
        from kb.readers.html import html_elements

        yield from html_elements(node.content, path)
    elif node.type == "table":
        header, *rows = (row for row in node.walk() if row.type == "tr")
        for number, row in enumerate(rows, 1):
            fields = zip(map(_text, header.children), map(_text, row.children), strict=True)
            yield row_block(fields, TableRow((), number, _links(row, path)))


def _text(node: SyntaxTreeNode) -> str:
    leaves = (leaf for leaf in node.walk() if not leaf.children)
    shown = (leaf for leaf in leaves if leaf.type != "html_inline" or leaf.content[:3] == "<br")
    return tidy(
        "".join(leaf.content if leaf.type in ("text", "code_inline") else " " for leaf in shown)
    )


def _links(node: SyntaxTreeNode, path: Path) -> list[str]:
    return linked_files(
        path, (str(link.attrs["href"]) for link in node.walk() if link.type == "link")
    )
