"""ODT files: the body with its tracked changes accepted, and no comments, headers or footers."""

from html import escape
from pathlib import Path

from kb.readers.blocks import Document, Doubt
from kb.readers.equations import linear
from kb.readers.html import html_blocks
from kb.readers.html.tree import Element, styled
from kb.readers.office.odf_package import OdfPackage, name_of, stated, stated_count
from kb.readers.office.package import parsed_xml
from kb.readers.tables.grid import stated_span
from kb.readers.titles import headed

_UNREAD = frozenset(
    "tracked-changes annotation table-of-content note-citation covered-table-cell number "
    "forms sequence-decls binary-data ruby-text".split()
)
_TAGS = {
    "list": "ul",
    "list-item": "li",
    "list-header": "li",
    "table": "table",
    "table-row": "tr",
    "table-header-rows": "thead",
}
_SPACES = {"s": " ", "tab": " ", "line-break": "<br>"}
_WIDEST_REPEAT = 100


def read_opendocument(path: Path) -> Document:
    writer = _HtmlWriter(OdfPackage(path))
    blocks = html_blocks(writer.markup(writer.package.body))
    if writer.has_objects:
        blocks.append(Doubt("its charts or embedded files were not read"))
    return headed(path, blocks)


class _HtmlWriter:
    def __init__(self, package: OdfPackage) -> None:
        self.package, self.has_objects = package, False
        self._asides: list[str] = []  # notes and text boxes, which wait for their paragraph's end
        self._notes = 0

    def markup(self, element: Element) -> str:
        name = name_of(element)
        if name in _SPACES or name in _UNREAD or _is_description(element):
            return _SPACES.get(name, "")
        if name in ("p", "h"):
            return self._paragraph(element)
        if name == "object":
            return self._object(element)
        inner = self._inner(element)
        if name == "note":
            self._notes += 1
            self._asides.append(f'<aside id="note-{self._notes}">{inner}</aside>')
            return f'<a role="doc-noteref" href="#note-{self._notes}"></a>'
        if name in ("text-box", "custom-shape") and list(element.iterancestors("{*}p", "{*}h")):
            self._asides.append(inner)
            return ""
        if name == "a":  # the file counts as a folder, so a link to its neighbour starts with ..
            return f'<a href="{escape(stated(element, "href").removeprefix("../"))}">{inner}</a>'
        if name == "table-cell":
            rows, columns, repeats = (
                stated_count(element, what)
                for what in ("rows-spanned", "columns-spanned", "columns-repeated")
            )
            return f"<td rowspan={rows} colspan={columns}>{inner}</td>" * min(
                repeats, _WIDEST_REPEAT
            )
        if name == "frame" and not inner.strip() and (said := element.findtext("{*}title")):
            return f'<img alt="{escape(said)}">'
        return (
            f"<{_TAGS[name]}>{inner}</{_TAGS[name]}>"
            if name in _TAGS
            else self._styled(element, inner)
        )

    def _inner(self, element: Element) -> str:
        children = (
            self.markup(child) + escape(child.tail or "") for child in element.iterchildren("*")
        )
        return escape(element.text or "") + "".join(children)

    def _paragraph(self, element: Element) -> str:
        outer, self._asides = self._asides, []
        inner = self._styled(element, self._inner(element))
        asides, self._asides = "".join(self._asides), outer
        names = self.package.look(stated(element, "style-name")).names
        tag = "pre" if "Preformatted_20_Text" in names else "p"
        if name_of(element) == "h":
            tag = f"h{min(stated_span(stated(element, 'outline-level')), 6)}"
        if "Title" in names[:2] and "Subtitle" not in names:
            return f'<h1 class="title">{inner}</h1>{asides}'
        return f"<{tag}>{inner}</{tag}>{asides}"

    def _styled(self, element: Element, inner: str) -> str:
        look = self.package.look(stated(element, "style-name"))
        return styled(inner, is_bold=look.is_bold, is_struck=look.is_unread, shift=look.shift)

    def _object(self, element: Element) -> str:
        folder = stated(element, "href").removeprefix("./").rstrip("/")
        content = self.package.parts.get(f"{folder}/content.xml")
        math = next((parsed_xml(content) if content else element).iter("{*}math"), None)
        self.has_objects |= math is None
        return "" if math is None else escape(linear(math))


def _is_description(element: Element) -> bool:
    """Of a picture. A field that shows the document's title has the same name."""
    return name_of(element) in ("title", "desc") and "svg" in str(element.tag)
