"""Where the process listens, and what tells that it has gone stale."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]
_PACKAGES = ("engine", "graphs", "kb", "nn")
_UNUSED = ("__pycache__", "training")
# These are read once, as the models load. Every other variable goes along with each request.
_FIXED = ("HOPGRAPH_MODELS", "HOPGRAPH_PRECISION", "HF_", "OMP_", "CUDA_", "PYTHON", "XDG_CACHE")


def socket_path() -> Path:
    """In a folder that only this user can enter. Raises an `OSError` if there is none."""
    if not hasattr(os, "getuid"):
        raise OSError("this system has no Unix sockets")
    parent = os.environ.get("XDG_RUNTIME_DIR") or tempfile.gettempdir()
    folder = Path(parent, f"hopgraph-{os.getuid()}").absolute()
    folder.mkdir(0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise OSError(f"{folder} is not this user's alone")
    fixed = sorted(pair for pair in os.environ.items() if pair[0].startswith(_FIXED))
    return folder / _digest([sys.executable, _ROOT, fixed])


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Held while a socket is made or taken away, so that two commands start one process."""
    import fcntl

    with path.with_name("lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def installation() -> str:
    """Changes with any of hopgraph's files, and when any package is installed or removed."""
    libraries = [
        place for place in sys.path if place.endswith("-packages") and Path(place).exists()
    ]
    files = [file for package in _PACKAGES for file in _files(str(_ROOT / package))]
    stats = ((place, os.stat(place)) for place in sorted(libraries + files))
    return _digest([(place, own.st_mtime_ns, own.st_size) for place, own in stats])


def _files(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in (entry for entry in entries if entry.name not in _UNUSED):
            yield from _files(entry.path) if entry.is_dir() else [entry.path]


def _digest(parts: object) -> str:
    return blake2b(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()
