"""Walks HTML in reading order, gathering its text into blocks."""

import re
from collections.abc import Iterator, Sequence

from kb.readers.blocks import (
    GUESSED_LEVEL,
    TITLE_LEVEL,
    Block,
    Code,
    Heading,
    Item,
    List,
    Note,
    Paragraph,
    Table,
)
from kb.readers.characters import lowered, raised, tidy, tidy_lines
from kb.readers.equations import linear
from kb.readers.html.layout import is_layout, rows_of
from kb.readers.html.notes import Notes
from kb.readers.html.panels import LABEL
from kb.readers.html.shown import is_content, symbol
from kb.readers.html.tree import HEADINGS, Element, text_of
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, Spanning, spanned_rows, stated_span

_INLINE = frozenset(
    "a abbr acronym b bdi bdo big button cite code data dfn em font i ins kbd label mark nobr q "
    "ruby samp small span strong time tt u var wbr".split()
)
_SYMBOLS = frozenset("img svg input select time i span div".split())
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(bold|[6-9]00)")
_SHIFT_STYLE = re.compile(r"vertical-align\s*:\s*(sup|sub)")
_TYPED_BULLET = re.compile(r"(?:^|\n)[-*•·▪◦\u2013] (?!\d)")
_LEVELS_APART = GUESSED_LEVEL + 1  # between a panel's headings and those around it
_LONGEST_GUESS = 8  # words
_LEAST_DESCRIPTION = 4  # words, for a picture on its own to be worth reading


class Flow:
    def __init__(self, notes: Notes, *, in_cell: bool = False) -> None:
        self._page_notes, self._in_cell = notes, in_cell
        self.blocks: list[Block] = []
        self._text: list[str] = []
        self._links: list[str] = []
        self._notes: list[Block] = []
        self._term = ""  # what the next paragraph defines
        self._base_level = self._bold_depth = 0
        self._is_bold = self._is_pictures = True  # of the paragraph so far
        self.is_all_bold, self._is_part = True, False

    def blocks_of(self, parent: Element) -> list[Block]:
        self._children(parent)
        self._end_paragraph(is_last=True)
        return self.blocks

    def _inner(self, parent: Element, *, in_cell: bool = False) -> "Flow":
        """A flow of its own, which has read an item, a cell or a heading."""
        flow = Flow(self._page_notes, in_cell=in_cell or self._in_cell)
        flow._is_part, flow._bold_depth = True, self._bold_depth + _is_bold(parent)
        flow.blocks_of(parent)
        return flow

    def _children(self, parent: Element) -> None:
        self._add(parent.text)
        for child in parent:
            self._element(child)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        if text:
            self._text.append(text.replace("\n", " "))
            if not text.isspace():
                self._is_pictures = False
                self._is_bold &= self._bold_depth > 0 or text.strip() == ":"

    def _element(self, element: Element) -> None:
        tag = element.tag
        if element in self._page_notes.linked:
            self._note(self._page_notes.linked[element])
        elif tag in _SYMBOLS and (said := symbol(element, self._in_cell)) is not None:
            self._text += [said] if self._in_cell or is_content(element) else []
        elif not is_content(element):
            self._text.append(" " if tag in ("nav", "div", "p", "li") else "")
        elif tag == "br":
            self._text.append("\n")
        elif tag == "math":
            self._add(linear(element))
        elif shift := tag if tag in ("sup", "sub") else _shift(element):
            self._shifted(element, shift == "sup")
        elif tag in _INLINE:
            self._inline(element)
        else:
            self._end_paragraph(
                is_last=tag in HEADINGS or tag in ("dt", "pre", "table", "ul", "ol")
            )
            self._panel(element) if element.get(LABEL) or tag == "aside" else self._block(element)

    def _inline(self, element: Element) -> None:
        self._links += filter(None, [element.get("href")])
        self._bold_depth += (is_bold := _is_bold(element))
        self._children(element)
        self._bold_depth -= is_bold

    def _shifted(self, element: Element, is_raised: bool) -> None:
        start = len(self._text)
        self._children(element)
        before, text = "".join(self._text[:start][-8:])[-20:], "".join(self._text[start:])
        self._text[start:] = [
            raised(before, text, self._page_notes.numbers) if is_raised else lowered(before, text)
        ]

    def _note(self, note: Element | None) -> None:
        if note is not None:
            marks = dict.fromkeys(m for m in note.iter("a") if m in self._page_notes.linked)
            blocks = Flow(self._page_notes._replace(linked=marks)).blocks_of(note)
            self._notes.append(Note("\n".join(_lines(blocks)), list(_links(blocks))))

    def _panel(self, panel: Element) -> None:
        """Its label and its headings hold for nothing after it."""
        label = panel.get(LABEL, "")
        if self._is_part:
            self._term = label
            self._block(panel)
            return
        self._base_level += _LEVELS_APART
        self.blocks.append(Heading(label, self._base_level))
        self._block(panel)
        self.blocks.append(Heading("", self._base_level))
        self._base_level -= _LEVELS_APART

    def _block(self, element: Element) -> None:
        tag, classes = element.tag, element.get("class", "").split()
        if tag in HEADINGS or tag == "dt" or "admonition-title" in classes:
            self._heading(element, TITLE_LEVEL if tag == "h1" and "title" in classes else None)
        elif tag == "pre":
            for line_break in element.iter("br"):
                line_break.text = "\n"
            self.blocks.append(Code(text_of(element)))
        elif tag in ("ul", "ol", "menu"):
            self._list(element)
        elif tag == "table" and not is_layout(element, rows := rows_of(element)):
            self._table(element, rows)
        else:
            start = len(self.blocks)
            self._children(element)
            self._end_paragraph(is_last=tag == "dd")
            if tag == "section" and element.xpath("boolean(parent::section)"):
                opening = self.blocks[start : start + 1]
                self.blocks += (Heading("", b.level) for b in opening if isinstance(b, Heading))

    def _heading(self, element: Element, level: int | None) -> None:
        blocks = self._inner(element).blocks
        text = tidy(" ".join(_lines(blocks))).removesuffix("¶").rstrip()
        if element.tag not in HEADINGS:
            self._term = text
            self._links += _links(blocks)
        elif text:
            level = self._base_level + (HEADINGS[element.tag] if level is None else level)
            self.blocks.append(Heading(text, level))
        self._notes += (block for block in blocks if isinstance(block, Note))

    def _list(self, element: Element) -> None:
        if next(element.iterfind("li/h2"), None) is not None:  # sections, which are only numbered
            self._children(element)
            self._end_paragraph()
            return
        items = [Item([Paragraph(element.text)])] if (element.text or "").strip() else []
        number = stated_span(element.get("start")) - 1
        for child in element:
            if child.tag == "li":
                number = stated_span(child.get("value") or str(number + 1))
                inner = self._inner(child) if is_content(child) else Flow(self._page_notes)
            else:
                inner = Flow(self._page_notes, in_cell=self._in_cell)
                inner._is_part = True
                inner._element(child)
                inner._end_paragraph(is_last=True)
            blocks = inner.blocks + [Paragraph(text) for text in [child.tail or ""] if text.strip()]
            items += [Item(blocks, f"{number}." if element.tag == "ol" else "-")] if blocks else []
        self.is_all_bold = False
        self.blocks += [List(items)] if items else []

    def _table(self, table: Element, rows: list[list[Element]]) -> None:
        titles = [block for c in table.iterfind("caption") for block in self._inner(c).blocks]
        grid = spanned_rows(map(self._cell, row) for row in rows if _is_shown(row))
        is_blank = all(
            cell.tag == "th" and not text_of(cell).strip() and not len(cell) for cell in rows[0]
        )
        caption = tidy(" ".join(_lines(titles)))
        self.blocks += table_blocks(grid, caption, is_headless=bool(rows[0]) and is_blank)
        self.blocks += (block for block in titles if isinstance(block, Note))

    def _cell(self, element: Element) -> Spanning:
        flow = self._inner(element, in_cell=True) if is_content(element) else Flow(self._page_notes)
        is_header = element.tag == "th" or element.xpath("boolean(parent::*/parent::thead)")
        inner = [block for block in flow.blocks if isinstance(block, Table | Note)]
        text = "\n".join(_lines(flow.blocks))
        is_bold = bool(text) and flow.is_all_bold
        cell = Cell(text, bool(is_header) or is_bold, links=list(_links(flow.blocks)), inner=inner)
        return Spanning(cell, *(stated_span(element.get(name)) for name in ("rowspan", "colspan")))

    def _end_paragraph(self, *, is_last: bool = False) -> None:
        """`is_last` where no paragraph follows that a pending term could open."""
        if not (self._term or self._notes or "".join(self._text).strip()):
            self._text, self._links = [], []
            return
        text = tidy_lines("".join(self._text))
        if self._is_pictures and not self._in_cell and len(text.split()) < _LEAST_DESCRIPTION:
            text = ""
        is_apart = not (self._is_part or self._term or self._is_pictures or self._links)
        is_heading = self._is_bold and is_apart and _is_headline(text)
        self.is_all_bold &= not text or (self._is_bold and not self._is_pictures)
        if self._term and (text or is_last):
            term = self._term if self._term[-1] in ":?.!" else f"{self._term}:"
            text, self._term = f"{term} {text}".rstrip(), ""
        if is_heading:
            self.blocks.append(Heading(text, self._base_level + GUESSED_LEVEL, is_guess=True))
        elif text:
            self.blocks += _with_typed_bullets(text, self._links)
        self.blocks += self._notes
        self._text, self._links, self._notes = [], self._links if self._term else [], []
        self._is_bold = self._is_pictures = True


def _with_typed_bullets(text: str, links: Sequence[str]) -> list[Block]:
    lead, *items = _TYPED_BULLET.split(text)
    listed = [Item([Paragraph(item, links)]) for item in items]
    return [*[Paragraph(lead, links)] * bool(lead), *[List(listed)] * bool(items)]


def _is_headline(text: str) -> bool:
    return 0 < len(text.split()) <= _LONGEST_GUESS and text[-1] not in ".,;:!" and "\n" not in text


def _is_bold(element: Element) -> bool:
    style = element.get("style", "")
    if "font-weight" in style:
        return bool(_BOLD_STYLE.search(style))
    return element.tag in ("b", "strong")


def _shift(element: Element) -> str | None:
    found = element.tag == "span" and _SHIFT_STYLE.search(element.get("style", ""))
    return found[1] if found else None


def _is_shown(row: Sequence[Element]) -> bool:
    """A row that is folded away still counts, but not one that is struck out."""
    return not row or "line-through" not in row[0].getparent().get("style", "")


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, List):
            yield from (line for item in block.items for line in _lines(item.blocks))
        elif isinstance(block, Paragraph | Code | Heading) and block.text:
            yield block.text


def _links(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, List):
            yield from (link for item in block.items for link in _links(item.blocks))
        elif isinstance(block, Paragraph):
            yield from block.links
