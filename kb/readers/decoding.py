"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from kb.errors import InputError

_stated_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


def decode(data: bytes, declared: str | None = None) -> str:
    """Tries a byte-order mark, a declared or stated encoding, UTF-8 and Windows-1252, in order."""
    import bs4  # slow to load, and few commands read a file

    encodings = [*filter(None, [declared, _stated_encoding.get()]), "utf-8", "windows-1252"]
    return bs4.UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


@contextmanager
def stating(encoding: str | None) -> Iterator[None]:
    """Within this, text files are taken to have the user's encoding."""
    try:
        "a".encode(encoding or "utf-8")
    except LookupError as error:
        raise InputError(f"{encoding!r} is not a known text encoding") from error
    token = _stated_encoding.set(encoding)
    try:
        yield
    finally:
        _stated_encoding.reset(token)


def read_text(path: Path) -> str:
    text = decode(data) if (data := path.read_bytes()) else ""
    if "\0" in text:
        raise InputError(f"{path}: not a text file (it holds NUL bytes)")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def require_unicode(text: str, what: str) -> str:
    """JSON escapes and the command line can carry half a character, which no store accepts."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{what} is not valid Unicode") from error
    return text
