"""Chooses a file's reader, and lists the files of a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.decoding import require_unicode
from kb.readers.jsonl import read_objects
from kb.readers.markdown import read_markdown
from kb.readers.prose import read_plain
from kb.readers.records import read_records


def _read_json_lines(path: Path) -> Iterator[Passage]:
    return read_records(read_objects(path), str(path))


_READERS: dict[str, Callable[[Path], Iterator[Passage]]] = {
    ".jsonl": _read_json_lines,
    ".jsonl.gz": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_plain,
}


def read_file(path: Path, *, any_as_text: bool = False) -> Iterator[Passage]:
    require_unicode(str(path), f"the file name {str(path)!a}")
    for ending, reader in _READERS.items():
        if path.name.lower().endswith(ending):
            return reader(path)
    if any_as_text:
        return read_plain(path)
    raise InputError(f"{path}: not a format that hopgraph reads ({', '.join(_READERS)})")


def list_files(folder: Path, passing_over: Path) -> Iterator[Path]:
    """Every visible file below `folder`, in a fixed order. Links to folders are not followed."""

    def refuse(error: OSError) -> None:
        # Carrying on would look as if the folder's files had been deleted.
        raise InputError(f"{error.filename}: {error.strerror}") from error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(f for f in folders if _visible(f) and Path(parent, f) != passing_over)
        paths = (Path(parent, name) for name in sorted(files) if _visible(name))
        yield from (path for path in paths if path.is_file())


def _visible(name: str) -> bool:
    return not name.startswith((".", "~$"))
