"""Rewrites what mammoth would drop or misread in a Word file into markup that it knows."""

from copy import deepcopy

from lxml import etree

from kb.readers.equations import linear
from kb.readers.html.tree import Element
from kb.readers.office.package import parsed_xml, remove, unwrap

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_W = f"{{{_WORD}}}"
_NAMESPACES = {
    "w": _WORD,
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
}
_ON = "[not(@w:val='0' or @w:val='false')]"
_UNSHOWN = f"""//w:r[w:rPr/w:vanish{_ON} or w:rPr/w:dstrike{_ON}] | //w:rt
    | //w:sdtContent[../w:sdtPr/w:showingPlcHdr{_ON}]//w:t
    | //w:sdt[w:sdtPr//w:docPartGallery/@w:val='Table of Contents']"""
_WRAPPERS = "//w:fldSimple | //w:dir | //w:bdo | //w:ruby | //w:rubyBase"
_INHERITED = ("outlineLvl", "vertAlign", "strike", "dstrike", "vanish", "b")
_DEEPEST_HEADING = 6

Styles = dict[str, dict[str, Element]]  # by a style's id, and by a property's name


def style_properties(markup: bytes) -> Styles:
    styles = {
        style.get(f"{_W}styleId", ""): style for style in parsed_xml(markup).iter(f"{_W}style")
    }
    found: Styles = {}
    for name in styles:
        lineage = [name]
        while (base := _value(styles[lineage[-1]], "w:basedOn")) in styles and base not in lineage:
            lineage.append(base)
        stated = (p for own in reversed(lineage) for p in _all(styles[own], "w:pPr/* | w:rPr/*"))
        found[name] = {n: p for p in stated if (n := etree.QName(p).localname) in _INHERITED}
        if _value(styles[name], "w:name").lower() in ("title", "subtitle", "toc heading"):
            found[name] = {}
    return found


def simplified(styles: Styles, markup: bytes) -> bytes:
    if b"<w:p" not in markup or b"<w:styles" in markup[:300]:
        return markup
    root = parsed_xml(markup)
    for paragraph in root.iter(f"{_W}p"):
        _apply_styles(paragraph, styles)
    for element in _all(root, _UNSHOWN):
        remove(element)
    for element in _all(root, _WRAPPERS):
        unwrap(element)
    for equation in _all(root, "//m:oMathPara | //m:oMath[not(parent::m:oMathPara)]"):
        text = linear(equation)
        equation.clear()
        equation.tag = f"{_W}r"
        etree.SubElement(equation, f"{_W}t").text = text
    for mark in _all(root, "//w:cr | //w:ptab | //w:br"):  # a page's end must not join two words
        mark.tag = f"{_W}tab" if mark.tag == f"{_W}ptab" else f"{_W}br"
        mark.attrib.clear()
    for box in _all(
        root, "//w:drawing//w:txbxContent[not(ancestor::mc:Choice/../mc:Fallback/w:pict)]"
    ):
        _lift_text_box(box)
    for skip in _all(root, "//w:trPr/w:gridBefore"):
        cell = etree.Element(f"{_W}tc")
        etree.SubElement(etree.SubElement(cell, f"{_W}tcPr"), f"{_W}gridSpan", dict(skip.attrib))
        _all(skip, "..")[0].addnext(cell)
    for cell in _all(root, "//w:tc[w:tcPr/w:hMerge[not(@w:val='restart')]]"):  # an older merge
        for first in _all(cell, "preceding-sibling::w:tc[w:tcPr/w:hMerge/@w:val='restart'][1]"):
            cell.extend(map(deepcopy, _all(first, "w:p")))
    return bytes(etree.tostring(root))


def _apply_styles(paragraph: Element, styles: Styles) -> None:
    """mammoth goes by a style's name, and not by what the style does."""
    own = styles.get(_value(paragraph, "w:pPr/w:pStyle"), {})
    level = _value(paragraph, "w:pPr/w:outlineLvl")
    level = level or (own["outlineLvl"].get(f"{_W}val", "") if "outlineLvl" in own else "")
    if (
        level.isdecimal()
        and int(level) < 9
        and (settings := paragraph.find(f"{_W}pPr")) is not None
    ):
        for stated in _all(settings, "w:pStyle"):
            remove(stated)
        name = f"Heading{min(int(level) + 1, _DEEPEST_HEADING)}"
        etree.SubElement(settings, f"{_W}pStyle", {f"{_W}val": name})
    for run in paragraph.iter(f"{_W}r"):
        style = run.find(f"{_W}rPr/{_W}rStyle")
        inherited = own if style is None else own | styles.get(style.get(f"{_W}val", ""), {})
        for name, setting in inherited.items():
            if name != "outlineLvl" and run.find(f"{_W}rPr/{_W}{name}") is None:
                settings = run.find(f"{_W}rPr")
                settings = etree.SubElement(run, f"{_W}rPr") if settings is None else settings
                settings.append(deepcopy(setting))


def _lift_text_box(box: Element) -> None:
    for run in _all(box, "ancestor::w:r[1]"):
        etree.SubElement(run, f"{_W}pict").append(box)


def _all(element: Element, path: str) -> list[Element]:
    return list(element.xpath(path, namespaces=_NAMESPACES))


def _value(element: Element, path: str) -> str:
    found = element.find(path, _NAMESPACES)
    return "" if found is None else found.get(f"{_W}val", "")
