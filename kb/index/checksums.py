"""The checksums of an index's files, by which damage is found before it can change an answer."""

import os
import re
import zlib
from pathlib import Path

from kb.index.manifest import Manifest

_TRANSIENT = re.compile(r".*\.lock|LOCK|LOG(\.old.*)?")  # opening a store may write these


def seal(root: Path, manifest: Manifest, known: Manifest) -> None:
    """Records the checksums that are not `known`."""
    for name in manifest.named():
        manifest.checksums[name] = known.checksums.get(name) or {
            file: _checksum(os.path.join(root, name + file)) for file in _files(root / name)
        }


def damaged_file(root: Path, manifest: Manifest, name: str) -> str | None:
    """The first one of a store or an archive that is missing or has changed."""
    for file, expected in manifest.checksums.get(name, {}).items():
        path = os.path.join(root, name + file)
        try:
            if _checksum(path) != expected:
                return path
        except PermissionError:
            raise
        except OSError:
            return path
    return None


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*"))


def share(folder: Path) -> None:
    """tantivy keeps some files to their owner. They get the permissions that their folder has."""
    for file in folder.glob("*.json"):
        if file.stat().st_mode & 0o666 != (wanted := folder.stat().st_mode & 0o666):
            file.chmod(wanted)


def _files(path: Path) -> list[str]:
    """As what must follow `path`, which may itself be a file."""
    if path.is_file():
        return [""]
    inside = (f for f in path.rglob("*") if f.is_file() and not _TRANSIENT.fullmatch(f.name))
    return sorted(f"/{file.relative_to(path).as_posix()}" for file in inside)


def _checksum(path: str) -> int:
    checksum = 1  # so that an empty file has one too
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):
            checksum = zlib.crc32(block, checksum)
    return checksum
