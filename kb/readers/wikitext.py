"""Reduces a wiki page's source to headings, paragraphs, lists and table rows, with their links."""

import re
from collections.abc import Iterator
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from kb.readers.blocks import Block, Heading, Item, List, Paragraph, Row, Table
from kb.readers.characters import lowered, raised, tidy
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, GridRow, Spanning, spanned_rows, stated_span

_UNREAD_TAGS = frozenset(
    "ref references gallery imagemap timeline math chem ce score graph mapframe templatedata "
    "syntaxhighlight source hiero includeonly inputbox categorytree s del strike".split()
)
_APPENDICES = frozenset(
    ["references", "external links", "see also", "notes", "further reading", "bibliography"]
)
_NOT_PROSE = re.compile(r"\s*(file|image|media|category|[a-z]{2,3}(-[a-z]+)*):(?! )", re.IGNORECASE)
# These are cut before parsing, since an unbalanced one would leave its surroundings unparsed.
_DROPPED = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>.*?</ref\s*>|__[A-Z]+__",
    re.DOTALL | re.IGNORECASE,
)
_LEFTOVERS = re.compile(
    r"'{2,}|\[\[|\]\]|\{\{|\}\}|\{\||\|\}|</?[a-zA-Z][^<>\n]*>|={2,}|\bthumb\||\b(?:colspan|rowspan|bgcolor|style|align|class|width)=(?:\"[^\"]*\"|\S+)|^\s*[|!].*",
    re.MULTILINE,
)
_EMPTY_BRACKETS = re.compile(r"\s*\([\s,;:]*\)|(?<=\()[\s,;:]+")
_LINK_MARK = re.compile("\x01(.*?)\x02", re.DOTALL)
_ITEM_MARK = "\x03"
# Templates that only format their arguments, and which of those they show.
_SHOWN = {
    "nowrap": [0],
    "nobr": [0],
    "small": [0],
    "abbr": [0],
    "lang": [1],
    "transl": [-1],
    "convert": [0, 1],
    "cvt": [0, 1],
    "flag": [0],
    "sortname": [0, 1],
    "as of": [0],
    "circa": [0],
    "oldstyledate": [0, 1],
}


def wikitext_blocks(source: str) -> Iterator[Block]:
    code = mwparserfromhell.parse(_DROPPED.sub("", source), skip_style_tags=True)
    prose, boxes, skipping = "", list[Block](), False
    for node in [*code.nodes, None]:
        is_table = isinstance(node, nodes.Tag) and node.tag == "table"
        if node is None or is_table or isinstance(node, nodes.Heading):
            yield from _paragraphs(prose)
            yield from boxes  # after the introduction, which should be a page's first passage
            prose, boxes = "", []
        if isinstance(node, nodes.Heading):
            title, _ = _cleaned(_text(node.title))
            skipping = title.lower() in _APPENDICES or (skipping and node.level > 2)
            yield from () if skipping else [Heading(title, max(node.level, 2))]
        elif node is None or skipping:
            continue
        elif is_table:
            yield from (b for b in table_blocks(_rows(node)) if isinstance(b, Paragraph | Table))
        elif isinstance(node, nodes.Template) and str(node.name).strip().lower().startswith(
            "infobox"
        ):
            boxes.append(_infobox(node))
        else:
            prose += _node_text(node, prose[-20:])


def _paragraphs(prose: str) -> Iterator[Block]:
    for chunk in re.split(r"\n\s*\n", prose):
        lead, *items = chunk.split(_ITEM_MARK)
        yield from _paragraph(lead)
        listed = [Item(blocks) for item in items if (blocks := _paragraph(item))]
        yield from [List(listed)] if listed else []


def _paragraph(marked: str) -> list[Paragraph]:
    text, links = _cleaned(marked)
    return [Paragraph(text, links)] if any(map(str.isalnum, text)) else []


def _infobox(template: Any) -> Block:
    named = [
        (str(p.name).strip().lower().replace("_", " "), *_cleaned(_text(p.value)))
        for p in template.params
        if p.showkey
    ]
    shown = [
        field
        for field in named
        if not re.search(r"image|caption|logo|map|size|width|style|\balt\b", field[0])
    ]
    links = [link for _, _, own in shown for link in own]
    return Table([Row([(_cleaned(name)[0], text) for name, text, _ in shown if text], 1, links)])


def _rows(table: Any) -> Iterator[GridRow]:
    tags = table.contents.filter_tags(recursive=False)
    opening = [tag for tag in tags if tag.tag in ("td", "th")]  # before the first row marker
    rows = [row.contents.filter_tags(recursive=False) for row in tags if row.tag == "tr"]
    cells = ([_cell(tag) for tag in row if tag.tag in ("td", "th")] for row in (opening, *rows))
    return spanned_rows(filter(None, cells))


def _cell(tag: Any) -> Spanning:
    spans = (str(tag.get(name).value) if tag.has(name) else "" for name in ("rowspan", "colspan"))
    text, links = _cleaned(_text(tag.contents).removeprefix("+"))
    return Spanning(Cell(text, tag.tag == "th", links=links), *map(stated_span, spans))


def _text(code: Any) -> str:
    text = ""
    for node in code.nodes if code else ():
        text += _node_text(node, text[-20:])
    return text


def _node_text(node: Any, before: str) -> str:
    """A link's target travels in the text, between two control characters."""
    if isinstance(node, nodes.Wikilink):
        title = _text(node.title).strip()
        target = title.partition("#")[0].replace("_", " ")
        return (
            ""
            if _NOT_PROSE.match(title)
            else f"\x01{target[:1].upper()}{target[1:]}\x02{_text(node.text) or title.lstrip(':')}"
        )
    if isinstance(node, nodes.Tag):
        name = str(node.tag).lower()
        if name in ("li", "dt", "dd"):
            return f"{_ITEM_MARK}{_text(node.contents)}"
        if name in ("sup", "sub"):
            return (raised if name == "sup" else lowered)(before, _cleaned(_text(node.contents))[0])
        return (
            ""
            if name in _UNREAD_TAGS
            else f"{_text(node.contents)}{' ' * (name in ('br', 'td', 'th', 'p', 'div'))}"
        )
    if isinstance(node, nodes.Template):
        return _template_text(
            str(node.name).strip().lower(),
            [_text(p.value).strip() for p in node.params if not p.showkey],
        )
    if isinstance(node, nodes.ExternalLink):
        return _text(node.title) if node.brackets else str(node.url)
    if isinstance(node, nodes.HTMLEntity):
        return str(node.normalize())
    return str(node) if isinstance(node, nodes.Text) else ""


def _template_text(name: str, arguments: list[str]) -> str:
    if re.match(r"(birth|death|start|end)[ _]date|dts$", name) and len(arguments) >= 3:
        return "-".join(part.zfill(2) for part in arguments[:3])
    if name in ("ndash", "snd", "mdash", "nbsp"):
        return " " if name == "nbsp" else " \u2013 "
    return " ".join(arguments[n] for n in _SHOWN.get(name, ()) if arguments and n < len(arguments))


def _cleaned(marked: str) -> tuple[str, list[str]]:
    text = _LEFTOVERS.sub("", _LINK_MARK.sub("", marked)).replace(_ITEM_MARK, " ")
    return tidy(_EMPTY_BRACKETS.sub("", text)), [
        link for link in _LINK_MARK.findall(marked) if link
    ]
