"""Bytes to text."""

from pathlib import Path

from bs4 import UnicodeDammit

from kb.errors import InputError


def decode(data: bytes) -> str:
    """Tries a byte-order mark, UTF-8 and Windows-1252, in that order."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_text(path: Path) -> str:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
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
