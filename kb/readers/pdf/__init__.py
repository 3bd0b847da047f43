"""PDF files. Headings, paragraphs and tables are worked out from where the text stands."""

import logging
from collections.abc import Iterator
from pathlib import Path

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError

from kb.errors import InputError
from kb.readers.blocks import Block, Document, Doubt, Heading
from kb.readers.pdf.columns import in_reading_order
from kb.readers.pdf.lines import Content, page_content
from kb.readers.pdf.margins import without_running_lines
from kb.readers.pdf.typesetting import Typesetting
from kb.readers.pdf.unruled import with_cells_aligned
from kb.readers.pdf.words import is_coded, upright
from kb.readers.titles import headed

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of every oddity

_PICTURES = "only pictures, which must go through OCR first"
_CODES = "(cid:N) codes for letters, which only OCR can read"
_COVER_LINES = 15


def read_pdf(path: Path) -> Document:
    pages, unread = [], dict[str, list[int]]()
    for number, height, content, fault in _pages(path):
        pages.append((height, content))
        if fault:
            unread.setdefault(fault, []).append(number)
    if not any(content for _, content in pages):
        raise InputError(f"{path}: no text in it, but {next(iter(unread), _PICTURES)}")
    ordered = [item for page in without_running_lines(pages) for item in in_reading_order(page)]
    blocks: list[Block] = list(Typesetting(ordered).blocks())
    losses = [Doubt(f"pages {some} have {what}") for what, some in unread.items()]
    has_cover = len(pages) > 2 and len(pages[0][1]) < _COVER_LINES
    if has_cover and blocks and isinstance(first := blocks[0], Heading) and first.page == 1:
        return Document([*losses, *blocks], first.text)
    return headed(path, [*losses, *blocks])


def _pages(path: Path) -> Iterator[tuple[int, float, list[Content], str]]:
    """Each page's number, height and content, and why any of it could not be read."""
    try:
        with pdfplumber.open(path) as pdf:
            for stored in pdf.pages:
                page = upright(stored)
                content = with_cells_aligned(page_content(page))
                fault = (
                    _CODES if is_coded(page) else _PICTURES if page.images and not content else ""
                )
                yield page.page_number, page.height, content, fault
                stored.close()
    except Exception as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError(f"{path}: encrypted, and needs a password") from error
        raise
