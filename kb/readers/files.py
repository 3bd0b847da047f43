"""Chooses a file's reader, and lists the files of a folder."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.compression import inner_suffix, is_packed
from kb.readers.decoding import require_unicode

# A reader is imported only when it is needed, since some of their libraries load slowly.
_STREAMED = {
    "records:read_json_lines": ".jsonl .ndjson",
    "wiki_dump:read_wiki_dump": ".xml",
}
_READERS = _STREAMED | {
    "delimited:read_delimited": ".csv .tsv",
    "html:read_html": ".html .htm .xhtml",
    "json_data:read_json": ".json",
    "markdown:read_markdown": ".md .markdown",
    "pdf:read_pdf": ".pdf",
    "plain:read_plain": ".txt .text",
    "spreadsheet:read_spreadsheet": ".xlsx .xlsm",
    "word:read_word": ".docx",
}
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_log = logging.getLogger("hopgraph")


def read_file(path: Path, *, any_as_text: bool = False) -> Iterator[Passage]:
    require_unicode(str(path), f"the file name {str(path)!a}")
    readers, suffix = _STREAMED if is_packed(path) else _READERS, inner_suffix(path)
    name = next((name for name, suffixes in readers.items() if suffix in suffixes.split()), None)
    if not name and not any_as_text:
        raise InputError(
            f"{path}: unsupported format ({''.join(path.suffixes[-2:]) or 'no extension'})"
        )
    passages: Iterator[Passage] = resolve_name(f"kb.readers.{name or 'plain:read_plain'}")(path)
    return passages


def list_files(folder: Path, passing_over: Path) -> Iterator[Path]:
    """Every visible file below `folder`, in a fixed order. Links to folders are not followed."""

    def refuse(error: OSError) -> None:
        # Carrying on would look as if the folder's files had been deleted.
        raise InputError(f"{error.filename}: {error.strerror}") from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(f for f in folders if _visible(f) and Path(parent, f) != passing_over)
        for link in (
            path for name in folders if os.path.islink(path := os.path.join(parent, name))
        ):
            _log.warning("%s is a link to a folder, and was not followed.", link)
        yield from (Path(parent, name) for name in sorted(files) if _visible(name))


def _visible(name: str) -> bool:
    return (
        not name.startswith((".", "~$")) and not name.endswith("~") and name.lower() not in _LITTER
    )
