"""Chooses a file's reader, and lists the files of a folder."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.blocks import Block, Document, Doubt
from kb.readers.compression import inner_suffix, is_packed
from kb.readers.cutting import passages_of
from kb.readers.decoding import require_unicode
from kb.readers.limits import check_size, parsing
from kb.readers.titles import title_of_file

# A reader is imported only when it is needed, since some of their libraries load slowly.
# These files hold many documents, and are streamed:
_COLLECTIONS = {
    "json_data:read_json_lines": ".jsonl .ndjson",
    "wiki_dump:read_wiki_dump": ".xml",
}
# These hold one. With each, what it is called in an error.
_DOCUMENTS = {
    "epub:read_epub": (".epub", "an EPUB book"),
    "html:read_html": (".html .htm .xhtml", "HTML"),
    "json_data:read_json": (".json", "JSON"),
    "mail:read_mail": (".eml", "an e-mail"),
    "markdown:read_markdown": (".md .markdown .mdx", "Markdown"),
    "notebook:read_notebook": (".ipynb", "a notebook"),
    "office.opendocument:read_opendocument": (".odt", "an ODT document"),
    "office.rtf:read_rtf": (".rtf", "RTF"),
    "office.slides:read_slides": (".pptx .pptm", "a PPTX deck"),
    "office.word:read_word": (".docx .docm", "a DOCX document"),
    "pdf:read_pdf": (".pdf", "a PDF"),
    "plain:read_plain": (".txt .text", "text"),
    "restructured:read_restructured": (".rst", "reStructuredText"),
    "sheets.delimited:read_delimited": (".csv .tsv", "CSV"),
    "sheets.ods:read_ods": (".ods", "an ODS workbook"),
    "sheets.xls:read_xls": (".xls", "an XLS workbook"),
    "sheets.xlsx:read_xlsx": (".xlsx .xlsm", "an XLSX workbook"),
    "yaml_data:read_yaml": (".yaml .yml", "YAML"),
}
_BY_SUFFIX = {s: (name, form) for name, (all_, form) in _DOCUMENTS.items() for s in all_.split()}
_MOST_DOUBTS = 3  # of one file
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_ABSOLUTE_URL = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_log = logging.getLogger("hopgraph")


def read_file(path: Path, *, any_as_text: bool = False) -> Iterator[Passage]:
    require_unicode(str(path), f"the file name {str(path)!a}")
    for name, suffixes in _COLLECTIONS.items():
        if inner_suffix(path) in suffixes.split():
            yield from resolve_name(f"kb.readers.{name}")(path)
            return
    name, form = _reader(path, any_as_text)
    with parsing(path, form):
        check_size(path)
        read = resolve_name(f"kb.readers.{name}")(path)
        yield from document_passages(path, read) if isinstance(read, Document) else read


def read_blocks(path: Path) -> list[Block]:
    """Of a file that is part of another, such as an attachment."""
    name, form = _reader(path, any_as_text=False)
    with parsing(path, form):
        read = resolve_name(f"kb.readers.{name}")(path)
        if not isinstance(read, Document):
            raise InputError(f"{path}: it holds several documents")
        return list(read.blocks)


def document_passages(path: Path, document: Document) -> Iterator[Passage]:
    whole = Passage(str(path), str(path), (), document.title or title_of_file(path), str(path))
    return passages_of(whole, _telling_doubts(path, document.blocks), partial(_linked_files, path))


def list_files(folder: Path, passing_over: Path) -> Iterator[Path]:
    """Every visible file below `folder`, in a fixed order. Links to folders are not followed."""

    def refuse(error: OSError) -> None:
        # Carrying on would look as if the folder's files had been deleted.
        raise InputError(f"{error.filename}: {error.strerror}") from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(f for f in folders if is_visible(f) and Path(parent, f) != passing_over)
        for link in (
            path for name in folders if os.path.islink(path := os.path.join(parent, name))
        ):
            _log.warning("%s is a link to a folder, and was not followed.", link)
        yield from (Path(parent, name) for name in sorted(files) if is_visible(name))


def _reader(path: Path, any_as_text: bool) -> tuple[str, str]:
    if not is_packed(path) and path.suffix.lower() in _BY_SUFFIX:
        return _BY_SUFFIX[path.suffix.lower()]
    if any_as_text:
        return _BY_SUFFIX[".txt"]
    suffix = "".join(path.suffixes[-2:]) or "no extension"
    raise InputError(f"{path}: unsupported format ({suffix})")


def _telling_doubts(path: Path, blocks: Iterable[Block]) -> Iterator[Block]:
    doubts: dict[str, None] = {}
    for block in blocks:
        if isinstance(block, Doubt):
            doubts[block.message] = None
        else:
            yield block
    for message in list(doubts)[:_MOST_DOUBTS]:
        _log.warning("%s: %s", path, message)
    if len(doubts) > _MOST_DOUBTS:
        _log.warning("%s: and %d more; see `hopgraph show`", path, len(doubts) - _MOST_DOUBTS)


def _linked_files(path: Path, targets: Iterable[str]) -> list[str]:
    """The files that relative links lead to, as the document ids that they have in an index."""
    relative = (href for href in targets if not _ABSOLUTE_URL.match(href))
    files = (unquote(re.split("[#?]", href)[0]) for href in relative)
    return [os.path.normpath(path.parent / file) for file in files if file]


def is_visible(name: str) -> bool:
    return (
        not name.startswith((".", "~$")) and not name.endswith("~") and name.lower() not in _LITTER
    )
