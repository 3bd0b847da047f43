"""Parses HTML, and asks small things of its elements."""

import html
import re
from functools import cache
from typing import TypeAlias

from lxml import etree

from kb.readers.limits import MAX_NESTING

Element: TypeAlias = etree._Element  # noqa: SLF001

HEADINGS = {f"h{level}": level for level in range(1, 7)}
_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
# The parser drops whatever follows these end tags, and lxml refuses to move these characters.
_UNPARSED = re.compile(
    r"</(?:body|html)\s*>|\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", re.I
)
_FRACTION = re.compile(r"<sup>(\d+)</sup>\s*(?:/|\u2044|&frasl;)\s*<sub>(\d+)</sub>")
_TOO_DEEP = "/*" * (MAX_NESTING + 1)
_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
_compiled = cache(etree.XPath)


def parsed(markup: str) -> Element:
    plain = _UNPARSED.sub("", _CDATA.sub(lambda text: html.escape(text[1]), markup))
    plain = _FRACTION.sub(r" \1/\2", plain)
    root = etree.fromstring(f"<html><body>{plain}".encode(errors="replace"), _PARSER)
    if found(root, _TOO_DEEP):
        raise RecursionError
    return root


def found(element: Element, path: str) -> list[Element]:
    return list(_compiled(path)(element))


def styled(markup: str, *, is_bold: bool, is_struck: bool, shift: float) -> str:
    """Another format's run of text, as HTML. `shift` is above 0 for a superscript."""
    tags = {"b": is_bold, "sup": shift > 0, "sub": shift < 0, "s": is_struck}
    for tag in (tag for tag, applies in tags.items() if applies):
        markup = f"<{tag}>{markup}</{tag}>"
    return markup


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def roles(element: Element) -> str:
    """What the element says that it is, in lower case."""
    return " ".join(element.get(name, "") for name in ("class", "role", "epub:type")).lower()


def empty(element: Element, tag: str = "span", text: str = "") -> None:
    """Puts a plain element in its place."""
    element.clear(keep_tail=True)
    element.tag, element.text = tag, text
