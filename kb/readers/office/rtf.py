"""RTF files."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

import anydoc

from kb.errors import InputError
from kb.readers.blocks import Document
from kb.readers.html import html_blocks
from kb.readers.html.tree import styled
from kb.readers.titles import headed

# anydoc reports italics, which we do not need, but no superscripts, which it would glue to the
# number before them. So it is given the one as the other. It is given hidden text as struck out.
_STYLE_WORD = re.compile(rb"\\[\\{}]|\\(i|v|super|nosupersub|up)(-?\d+)?(?![a-z\d])")
_UNUSED_WORD = b"\\kerning0"
_HEADING_STYLE = re.compile(rb"\{(\\s\d+)\b[^{};]* heading ([1-9]);", re.IGNORECASE)


def read_rtf(path: Path) -> Document:
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data:
        return Document([])
    if not data.startswith(b"{\\rtf"):
        raise InputError(f"{path}: not RTF, whatever its name says")
    document = anydoc.to_document(_STYLE_WORD.sub(_restyled, _outlined(data)), "rtf")
    notes = (f'<aside id="note:{escape(n.id)}">{_blocks(n.blocks)}</aside>' for n in document.notes)
    return headed(path, html_blocks(_blocks(document.blocks) + "".join(notes)))


def _outlined(data: bytes) -> bytes:
    """Some programs mark a heading only by its style's name."""
    levels = {style: int(level) - 1 for style, level in _HEADING_STYLE.findall(data)}

    def outlined(word: re.Match[bytes]) -> bytes:
        return word[0] + (b"\\outlinelevel%d" % levels[word[0]] if word[0] in levels else b"")

    return re.sub(rb"\\\\|\\s\d+", outlined, data)


def _restyled(word: re.Match[bytes]) -> bytes:
    if word[1] == b"v":
        return b"\\strike" + (word[2] or b"")
    if not word[1] or word[1] == b"i":
        return _UNUSED_WORD if word[1] else word[0]
    return b"\\i0" if word[1] == b"nosupersub" or word[2] == b"0" else b"\\i"


def _blocks(blocks: Iterable[anydoc.Block] | None) -> str:
    return "".join(map(_block, blocks or ()))


def _block(block: anydoc.Block) -> str:
    if block.list:
        tag = "ol" if block.list.marker == "decimal" else "ul"
        items = "".join(f"<li>{_blocks(item.blocks)}</li>" for item in block.list.items)
        return f"<{tag} start={block.list.start}>{items}</{tag}>"
    if block.table:
        rows = ([slot.cell for slot in row if slot.cell] for row in block.table.grid)
        return f"<table>{''.join('<tr>' + ''.join(map(_cell, row)) for row in rows)}</table>"
    tag = {"heading": f"h{block.level}", "code_block": "pre"}.get(block.kind, "div")
    return (
        f"<{tag}>{escape(block.text or '')}{_inlines(block.content)}{_blocks(block.blocks)}</{tag}>"
    )


def _cell(cell: anydoc.Cell) -> str:
    return f"<td rowspan={cell.row_span} colspan={cell.col_span}>{_blocks(cell.blocks)}</td>"


def _inlines(inlines: Iterable[anydoc.Inline] | None) -> str:
    return "".join(map(_inline, inlines or ()))


def _inline(inline: anydoc.Inline) -> str:
    if inline.target:
        return f'<a href="{escape(inline.target.value)}">{_inlines(inline.content)}</a>'
    if inline.note_id:
        return f'<a role="doc-noteref" href="#note:{escape(inline.note_id)}"></a>'
    if inline.kind == "checkbox":
        return f"<input type=checkbox{' checked' * bool(inline.checked)}>"
    text = "<br>" if inline.kind == "line_break" else escape(inline.text or "")
    if style := inline.style:
        return styled(text, is_bold=style.bold, is_struck=style.strike, shift=style.italic)
    return text
