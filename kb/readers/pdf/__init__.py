"""PDF files. Headings, paragraphs and tables are worked out from where the text stands."""

import logging
from collections.abc import Iterator
from pathlib import Path

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError

from kb.errors import InputError
from kb.readers.blocks import Block, Document, Doubt
from kb.readers.pdf.columns import in_reading_order
from kb.readers.pdf.lines import Content, page_content
from kb.readers.pdf.margins import without_running_lines
from kb.readers.pdf.typesetting import Typesetting
from kb.readers.pdf.unruled import with_cells_aligned
from kb.readers.pdf.words import is_coded, upright
from kb.readers.titles import headed

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of every oddity

_PICTURES = "is only pictures; a scan must go through OCR first"
_CODES = "has fonts that do not say which letters they draw, only (cid:N) codes; use OCR"


def read_pdf(path: Path) -> Document:
    pages, unread = [], dict[str, list[int]]()
    for number, height, content, fault in _pages(path):
        pages.append((height, content))
        if fault:
            unread.setdefault(fault, []).append(number)
    if not any(content for _, content in pages):
        raise InputError(f"{path}: no text in it: it {next(iter(unread), _PICTURES)}")
    ordered = [item for page in without_running_lines(pages) for item in in_reading_order(page)]
    blocks: list[Block] = list(Typesetting(ordered).blocks())
    blocks += (
        Doubt(f"not all of pages {some} was read. Each {why}") for why, some in unread.items()
    )
    return headed(path, blocks)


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
