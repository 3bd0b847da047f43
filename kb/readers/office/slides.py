"""PPTX decks. A slide is a page, under its title, and its speaker's notes follow it."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import zip_longest
from pathlib import Path
from typing import Any

from lxml import etree
from pptx import Presentation

from kb.readers.blocks import Block, Document, Doubt, Heading, Item, List, Table
from kb.readers.equations import linear
from kb.readers.html import html_blocks
from kb.readers.html.tree import Element, styled
from kb.readers.limits import check_zip
from kb.readers.office.package import parsed_xml, remove, transitional, unwrap
from kb.readers.office.slide_order import in_reading_order, role_of

_FURNITURE = ("DATE", "FOOTER", "HEADER", "SLIDE_NUMBER")
_BULLETED = ("BODY", "OBJECT")
_SLIDE_LEVEL = 2
_RELATIONSHIPS = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def read_slides(path: Path) -> Document:
    check_zip(path)
    slides = list(Presentation(transitional(path, _without_fallbacks)).slides)
    blocks: list[Block] = []
    for page, slide in enumerate(slides, 1):
        markup = "".join(_shapes(slide.shapes, slide))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            markup += "".join(f"<p>{escape(line.text)}</p>" for line in notes.paragraphs)
        blocks.append(Heading("", _SLIDE_LEVEL))
        blocks += (_on_page(block, page) for block in html_blocks(markup))
        if slide.element.find(".//{*}oleObj") is not None:
            blocks.append(Doubt(f"the file embedded in slide {page} was not read"))
    has_cover = any(
        role_of(shape) == "CENTER_TITLE" for slide in slides[:1] for shape in slide.shapes
    )
    titles = (b.text for b in blocks[1:2] if isinstance(b, Heading) and has_cover)
    return Document(blocks, next(titles, ""))


def _without_fallbacks(markup: bytes) -> bytes:
    """A shape with an equation is stored as one of two choices, and python-pptx reads neither."""
    if b"AlternateContent" not in markup or b"<p:sld" not in markup[:300]:
        return markup
    root = parsed_xml(markup)
    for choices in list(root.iter("{*}AlternateContent")):
        for other in choices[1:]:
            remove(other)
        for wrapper in (*choices, choices):
            unwrap(wrapper)
    return bytes(etree.tostring(root))


def _shapes(shapes: Any, slide: Any) -> Iterator[str]:
    for shape in in_reading_order(list(shapes)):
        if isinstance(shape, list):
            rows = ("".join(f"<td>{_text(box.element, slide)}" for box in row) for row in shape)
            yield f"<table><tr>{'<tr>'.join(rows)}</table>"
            continue
        role = role_of(shape)
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, slide)
        elif role in ("TITLE", "CENTER_TITLE", "VERTICAL_TITLE"):
            lines = ("".join(_run(r, slide) for r in line) for line in shape.element.iter("{*}p"))
            opens_part = slide.slide_layout.element.get("type") == "secHead"
            yield "<h{0}>{1}</h{0}>".format(_SLIDE_LEVEL - opens_part, " ".join(lines))
        elif getattr(shape, "has_table", False):
            yield _table(shape.element, slide)
        elif getattr(shape, "has_chart", False):
            yield _chart(shape.chart)
        elif (diagram := shape.element.find(".//{*}relIds")) is not None:
            points = slide.part.related_part(diagram.get(f"{_RELATIONSHIPS}dm"))
            yield _text(parsed_xml(points.blob), slide, is_list=True)
        elif role not in _FURNITURE:
            yield _text(
                shape.element, slide, is_list=role in _BULLETED and _has_bullets(shape, slide)
            )


def _has_bullets(shape: Any, slide: Any) -> bool:
    model = slide.slide_layout.placeholders.get(idx=shape.placeholder_format.idx)
    return model is None or model.element.find(".//{*}lvl1pPr/{*}buNone") is None


def _text(holder: Element, slide: Any, *, is_list: bool = False) -> str:
    markup = ""
    for paragraph in holder.iter("{*}p"):
        text = "".join(_run(run, slide) for run in paragraph)
        marks = paragraph.xpath("*[local-name()='pPr']/*[starts-with(local-name(), 'bu')]")
        bullets = {etree.QName(mark).localname for mark in marks}
        if "buNone" not in bullets and (is_list or bullets & {"buChar", "buAutoNum"}):
            depth = 1 + int(next(iter(paragraph.xpath("*/@lvl")), 0))
            markup += f"{'<ul><li>' * depth}{text}{'</li></ul>' * depth}"
        else:
            markup += f"<p>{text}</p>"
    return markup


def _run(run: Element, slide: Any) -> str:
    name, settings = etree.QName(run).localname, run.find("{*}rPr")
    if name in ("br", "m"):
        return "<br>" if name == "br" else escape(linear(run))
    text = escape(run.findtext("{*}t") or "")
    if settings is None:
        return text
    shift = float(settings.get("baseline", "0").rstrip("%"))
    is_struck = settings.get("strike", "noStrike") != "noStrike"
    is_bold = settings.get("b") in ("1", "true")
    text = styled(text, is_bold=is_bold, is_struck=is_struck, shift=shift)
    for link in settings.iterfind("{*}hlinkClick"):
        target = slide.part.rels.get(link.get(f"{_RELATIONSHIPS}id"))
        if target and target.is_external:
            text = f'<a href="{escape(target.target_ref)}">{text}</a>'
    return text


def _table(frame: Element, slide: Any) -> str:
    def cell(own: Element) -> str:
        spans = (escape(own.get(name, "1")) for name in ("rowSpan", "gridSpan"))
        return '<td rowspan="{}" colspan="{}">'.format(*spans) + _text(own, slide)

    def is_covered(own: Element) -> bool:
        return bool({own.get("hMerge"), own.get("vMerge")} & {"1", "true"})

    rows = ([c for c in row.iter("{*}tc") if not is_covered(c)] for row in frame.iter("{*}tr"))
    return f"<table>{''.join('<tr>' + ''.join(map(cell, row)) for row in rows)}</table>"


def _chart(chart: Any) -> str:
    """As the table that it was drawn from."""
    title = chart.chart_title.text_frame.text if chart.has_title else ""
    markup = ""
    for plot in chart.plots:
        names = [" ".join(labels) for labels in plot.categories.flattened_labels]
        figures = [
            ["" if v is None else f"{v:.15g}" for v in series.values] for series in plot.series
        ]
        header = "".join(f"<th>{escape(series.name or '')}" for series in plot.series)
        rows = ("<td>".join(map(escape, row)) for row in zip_longest(names, *figures, fillvalue=""))
        body = "".join(f"<tr><td>{row}" for row in rows)
        markup += f"<table><caption>{escape(title)}</caption><tr><th>{header}{body}</table>"
    return markup


def _on_page(block: Block, page: int) -> Block:
    match block:
        case List(items):
            return List([Item([_on_page(b, page) for b in i.blocks], i.marker) for i in items])
        case Table(rows):
            return replace(block, rows=[row._replace(page=page) for row in rows])
        case Doubt():
            return block
    return replace(block, page=page)
