"""Keeps a wiki's replies on disk for a while."""

import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from kb.user_cache import cache_folder

_LIFETIME = 24 * 3600  # seconds


class ReplyCache:
    """A cache that cannot be read or written only makes things slower."""

    def __init__(self) -> None:
        self._folder = cache_folder("wiki")
        with suppress(OSError):
            for stale in filter(_has_expired, list(self._folder.glob("*.reply"))):
                stale.unlink()

    def get(self, url: str) -> bytes | None:
        with suppress(OSError):
            return None if _has_expired(self._path(url)) else self._path(url).read_bytes()
        return None

    def put(self, url: str, body: bytes) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self._folder / f"{uuid4().hex}.reply"
            draft.write_bytes(body)
            draft.replace(self._path(url))

    def _path(self, url: str) -> Path:
        return self._folder / f"{sha256(url.encode()).hexdigest()}.reply"


def _has_expired(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _LIFETIME
