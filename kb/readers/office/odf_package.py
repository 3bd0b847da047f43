"""An OpenDocument file's content, and what its styles do to text."""

from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree

from kb.errors import InputError
from kb.readers.html.tree import Element
from kb.readers.limits import check_zip
from kb.readers.office.package import parsed_xml
from kb.readers.tables.grid import stated_span


class Look(NamedTuple):
    names: tuple[str, ...]  # of the style, and of those that it is based on
    is_bold: bool
    is_unread: bool  # struck out, or hidden
    shift: int  # 1 for a superscript, -1 for a subscript


class OdfPackage:
    def __init__(self, path: Path) -> None:
        check_zip(path)
        with ZipFile(path) as package:
            names = [name for name in package.namelist() if name.endswith(".xml")]
            self.parts = {name: package.read(name) for name in names}
        if b"encryption-data" in self.parts.get("META-INF/manifest.xml", b""):
            raise InputError(f"{path}: encrypted, and needs a password")
        content = parsed_xml(self.parts.pop("content.xml"))
        roots = parsed_xml(self.parts.get("styles.xml", b"<none/>")), content
        self._styles = {stated(s, "name"): s for root in roots for s in root.iter("{*}style")}
        [self.body] = content.iterfind("{*}body")
        self.look = cache(self._look)

    def _look(self, style: str) -> Look:
        names: list[str] = []
        while style in self._styles and style not in names:
            names.append(style)
            style = stated(self._styles[style], "parent-style-name")
        own = (p for name in reversed(names) for p in self._styles[name].iter("{*}text-properties"))
        settings = {etree.QName(k).localname: str(v) for p in own for k, v in p.attrib.items()}
        position = settings.get("text-position", "0").split()[0].rstrip("%")
        shift = {"super": 1, "sub": -1}.get(position) or float(position)
        is_struck = settings.get("text-line-through-style", "none") != "none"
        is_unread = is_struck or settings.get("display") == "none"
        is_bold = settings.get("font-weight") == "bold"
        return Look((*names, style), is_bold, is_unread, (shift > 0) - (shift < 0))


def stated(element: Element, attribute: str) -> str:
    """An attribute's value, whatever its namespace."""
    return next((str(v) for k, v in element.items() if k.endswith(f"}}{attribute}")), "")


def stated_count(element: Element, what: str) -> int:
    """How far a cell spans, or how often a cell or a row is repeated: at least 1."""
    return stated_span(stated(element, f"number-{what}"))


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
