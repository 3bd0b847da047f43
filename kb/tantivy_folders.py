"""tantivy's folders: opening one that cannot be written to, and what goes wrong in reading one."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tantivy
from tantivy import DocAddress, Index, IndexWriter, Query

from kb.errors import StoreError, gist

META = "meta.json"
_LOCK = ".tantivy-meta.lock"
_WRITER = re.compile(rb'"version":\{"major":(\d+),"minor":(\d+)')  # at the end of each file


class Searcher:
    """An index as it was when opened or last written to. Any damage is a `StoreError` here."""

    def __init__(self, index: Index, folder: Path | None = None) -> None:
        index.config_reader(reload_policy="manual")
        self.schema, self._folder = index.schema, folder
        self._opened: tuple[Index, tantivy.Searcher] | None = index, index.searcher()

    @classmethod
    def open(cls, folder: Path) -> "Searcher":
        with _reading(folder), _lockable(folder) as usable:
            return cls(Index.open(str(usable)), folder)

    @contextmanager
    def writing(self, memory: int) -> Iterator[IndexWriter]:
        """What is committed can be searched afterwards."""
        # One thread keeps documents in the order given, so equal scores rank alike every time.
        writer = (index := self._parts()[0]).writer(memory, num_threads=1)
        try:
            yield writer
        finally:
            writer.wait_merging_threads()
        index.reload()
        self._opened = index, index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def search(self, query: Query, limit: int, **options: Any) -> Any:
        with _reading(self._folder):
            return self._searcher.search(query, limit, **options)

    def every(self, query: Query) -> list[DocAddress]:
        count = self.search(query, 1).count
        return [address for _, address in self.search(query, count).hits] if count else []

    def doc_freqs(self, field: str, terms: Iterable[str]) -> list[int]:
        with _reading(self._folder):
            count = self._searcher.doc_freq
            return [count(field, term) for term in terms]

    def stored(self, address: DocAddress, field: str) -> bytes:
        with _reading(self._folder):
            return self._searcher.doc(address)[field][0]  # type: ignore[no-any-return]

    def close(self) -> None:
        self._opened = None

    @property
    def _searcher(self) -> tantivy.Searcher:
        return self._parts()[1]

    def _parts(self) -> tuple[Index, tantivy.Searcher]:
        if self._opened is None:
            raise StoreError("the index was closed while it was being read")
        return self._opened


def is_by_this_tantivy(folder: Path) -> bool:
    """All that can be known of the analyser of a store that was made without its fingerprint."""
    version = tantivy.__version__  # type: ignore[attr-defined]
    running = tuple(re.findall(rb"\d+", version.encode())[:2])
    for path in folder.glob("*.fieldnorm"):  # the smallest file of each segment
        writer = _WRITER.search(path.read_bytes()[-200:])
        if not writer or writer.groups() != running:
            return False
    return True


@contextmanager
def _reading(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        is_panic = type(error).__name__ == "PanicException"  # Rust's, which is no Exception
        if folder is None or not (is_panic or isinstance(error, ValueError | OSError)):
            raise
        raise StoreError.of_damage(folder, gist(error)) from error


@contextmanager
def _lockable(folder: Path) -> Iterator[Path]:
    """Even a reader takes a lock, until it has mapped the files. It can take it beside links."""
    if os.access(folder / _LOCK if (folder / _LOCK).exists() else folder, os.W_OK):
        yield folder
        return
    with TemporaryDirectory(prefix="hopgraph-", ignore_cleanup_errors=True) as scratch:
        link = shutil.copy if os.name == "nt" else os.symlink  # there, a link takes a privilege
        for file in folder.glob("[!.]*"):
            link(file, Path(scratch, file.name))
        yield Path(scratch)
