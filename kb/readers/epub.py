"""EPUB books: their chapters, in reading order."""

import posixpath
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from kb.errors import InputError
from kb.readers.blocks import Document
from kb.readers.characters import tidy
from kb.readers.decoding import decode
from kb.readers.html import tree_blocks
from kb.readers.html.tree import Element, parsed
from kb.readers.limits import check_zip
from kb.readers.office.package import parsed_xml


def read_epub(path: Path) -> Document:
    check_zip(path)
    with ZipFile(path) as book:
        [place, *_] = parsed_xml(book.read("META-INF/container.xml")).xpath("//@full-path")
        package = parsed_xml(book.read(place))
        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = (items[entry.get("idref")] for entry in package.iter("{*}itemref"))
        names = [_resolved(place, item.get("href", "")) for item in spine if _is_text(item)]
        if "META-INF/encryption.xml" in book.namelist():
            locked = parsed_xml(book.read("META-INF/encryption.xml")).xpath("//@URI")
            if set(names) & set(map(unquote, locked)):
                raise InputError(f"{path}: encrypted (DRM)")
        whole = etree.Element("div")
        whole.extend(_chapter(decode(book.read(name)), name) for name in names)
    return Document(tree_blocks(whole), tidy(package.findtext(".//{*}title") or ""))


def _is_text(item: Element) -> bool:
    return "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()


def _chapter(markup: str, name: str) -> Element:
    """Anchors take the chapter's name, so that a note can be found from another chapter."""
    chapter = parsed(markup)
    for element in chapter.xpath("//*[@id]"):
        element.set("id", f"{name}:{element.get('id')}")
    for link in chapter.xpath("//a[@href]"):
        file, _, anchor = link.get("href").partition("#")
        link.set("href", f"#{_resolved(name, file) if file else name}:{anchor}")
    return chapter


def _resolved(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href)))
