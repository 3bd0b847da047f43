"""HTML pages, without their navigation and scripts."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from kb.passage import Passage
from kb.readers.decoding import read_text
from kb.readers.limits import check_nesting
from kb.readers.outline import (
    Element,
    Heading,
    file_passages,
    linked_files,
    paragraph,
    preformatted,
    tidy,
)
from kb.readers.tables import Cell, TableRow, spanned_rows, table_blocks

_NOT_CONTENT = """
    script, style, noscript, template, svg, iframe, nav, button, select, [hidden],
    [aria-hidden=true], [role=navigation], [role=banner], [role=contentinfo], [role=search],
    footer:not(article *, main *, blockquote *), header:not(article *, main *, :has(h1)),
    .breadcrumb, .breadcrumbs, .navbar, .nav, #nav, #footer
"""
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark q s samp small span "
    "strong sub sup time tt u var wbr".split()
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}


def read_html(path: Path) -> Iterator[Passage]:
    page = _parsed(read_text(path), path)
    title = tidy(page.title.get_text()) if page.title else ""
    return file_passages(path, _elements(page.body, path) if page.body else (), title)


def html_elements(markup: str, path: Path) -> Iterator[Element]:
    return _elements(_parsed(markup, path), path)


def _parsed(markup: str, path: Path) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # that it looks like XML, or like a file name
        page = BeautifulSoup(markup, "lxml")
    level, depth = [page], 0
    while level := [child for tag in level for child in tag.children if isinstance(child, Tag)]:  # type: ignore[misc]
        check_nesting(path, depth := depth + 1)
    for tag in page.select(_NOT_CONTENT):
        tag.extract()
    return page


def _elements(parent: Tag, path: Path) -> Iterator[Element]:
    run: list[Tag | NavigableString] = []
    for child in [*parent.children, None]:
        if type(child) is NavigableString or (isinstance(child, Tag) and _is_inline(child)):
            run.append(child)
        elif child is None or isinstance(child, Tag):
            links = [link for part in run for link in _links(part, path)]
            yield paragraph("".join(map(_text, run)), links)
            run = []
            yield from _block(child, path) if child else ()


def _block(tag: Tag, path: Path) -> Iterator[Element]:
    if tag.name in _HEADINGS:
        yield Heading(tidy(_text(tag)).removesuffix("¶").rstrip(), _HEADINGS[tag.name])
    elif tag.name == "pre":
        yield preformatted(tag.get_text())
    elif tag.name == "table" and not tag.find(["table", *_HEADINGS]):  # or it is only layout
        yield paragraph(_text(tag.caption) if tag.caption else "")
        yield from table_blocks(_rows(tag, path))
    else:
        yield from _elements(tag, path)


def _rows(table: Tag, path: Path) -> Iterator[TableRow]:
    def cell(tag: Tag) -> Cell:
        spans = (str(tag.get(name, "")) for name in ("rowspan", "colspan"))
        return Cell(_text(tag), _links(tag, path), *spans)

    return spanned_rows(map(cell, row.find_all(["td", "th"])) for row in table.find_all("tr"))


def _is_inline(tag: Tag) -> bool:
    return tag.name == "br" or (
        tag.name in _INLINE and not tag.find(["p", "div", "table", *_HEADINGS])
    )


def _text(node: Tag | NavigableString) -> str:
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""  # not a comment
    inner = "".join(_text(child) for child in node.children)  # type: ignore[arg-type]
    return inner if node.name in _INLINE else f" {inner} "


def _links(node: Tag | NavigableString, path: Path) -> list[str]:
    anchors = [node, *node.find_all("a")] if isinstance(node, Tag) else []
    return linked_files(
        path, (str(anchor["href"]) for anchor in anchors if anchor.has_attr("href"))
    )
