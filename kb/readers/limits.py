"""How large a file may be. Past a limit it is refused before it can exhaust memory."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import InputError

MAX_FILE_BYTES = 500_000_000  # of a file that is read whole; streamed formats have no limit
MAX_UNPACKED_BYTES = 1_000_000_000  # of a zipped format, such as DOCX
MAX_LINE_BYTES = 50_000_000  # of a JSON line, a table cell or a wiki page
MAX_NESTING = 200  # past it a reader raises RecursionError, which `parsing` puts into words

OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # what an old or encrypted Office file is wrapped in


def check_size(path: Path) -> None:
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: too large ({megabytes(size)}; the limit is {megabytes(MAX_FILE_BYTES)})"
        )


def check_zip(path: Path) -> None:
    with path.open("rb") as file:
        opening = file.read(4)
    if opening in (b"", OFFICE_CONTAINER):
        cause = "encrypted, or in the old binary Office format" if opening else "the file is empty"
        raise InputError(f"{path}: {cause}")
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        limit = megabytes(MAX_UNPACKED_BYTES)
        raise InputError(
            f"{path}: too large when unpacked ({megabytes(size)}; the limit is {limit})"
        )


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


@contextmanager
def parsing(path: Path, form: str) -> Iterator[None]:
    """Whatever a format's library raises on a bad file becomes one line that names the file."""
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested more than {MAX_NESTING} levels deep") from error
    except Exception as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0][:120]
        raise InputError(
            f"{path}: corrupt, or not {form} ({reason or type(error).__name__})"
        ) from error
