"""The zip archives of XML that office files are."""

import re
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from kb.readers.html.tree import Element

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def parsed_xml(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


def is_strict(path: Path) -> bool:
    with ZipFile(path) as package:
        return "_rels/.rels" in package.namelist() and bool(
            _STRICT.search(package.read("_rels/.rels"))
        )


def transitional(path: Path, edit: Callable[[bytes], bytes] = bytes) -> BytesIO:
    """A copy without pictures, in the form that libraries read: Strict has other namespaces."""
    with ZipFile(path) as package, ZipFile(copied := BytesIO(), "w") as copy:
        for name in dict.fromkeys(package.namelist()):
            data = package.read(name) if name.endswith((".xml", ".rels")) else b""
            copy.writestr(
                name, edit(_STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data))
            )
    return copied


def unwrap(element: Element) -> None:
    """Its children take its place."""
    for child in list(element):
        element.addprevious(child)
    remove(element)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
