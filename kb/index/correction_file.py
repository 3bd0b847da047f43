"""The corrections of an index in a folder. They belong to no generation, so no sync drops them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from kb.corrections import FORMAT, Correction, check_format, question_key
from kb.errors import StoreError
from kb.index.manifest import replace_file

CORRECTIONS = "corrections.json"
_LOCK, _PATIENCE = "corrections.lock", 10  # seconds


class CorrectionFile:
    def __init__(self, root: Path) -> None:
        self._path = root / CORRECTIONS
        self._parsed: tuple[bytes | None, dict[str, Correction]] = None, {}

    def get(self, question: str) -> Correction | None:
        return self._read().get(question_key(question))

    def every(self) -> list[Correction]:
        return list(self._read().values())

    def put(self, correction: Correction) -> None:
        with self._changing() as corrections:
            corrections[question_key(correction.question)] = correction

    def delete(self, question: str) -> None:
        with self._changing() as corrections:
            corrections.pop(question_key(question), None)

    def _read(self) -> dict[str, Correction]:
        try:
            content = self._path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise StoreError(f"cannot read {self._path}: {error.strerror}") from error
        if content != self._parsed[0]:
            self._parsed = content, self._parse(content)
        return self._parsed[1]

    def _parse(self, content: bytes) -> dict[str, Correction]:
        try:
            stated = json.loads(content)
            check_format(stated["format"], self._path)
            return {
                question_key(c.question): c for c in map(Correction.read, stated["corrections"])
            }
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{self._path} is damaged; mend it, or move it away") from error

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Correction]]:
        """The lock is not the index's, so that a long `add` keeps no one from correcting."""
        from filelock import FileLock

        try:
            with FileLock(self._path.with_name(_LOCK), timeout=_PATIENCE):
                corrections = dict(self._read())
                yield corrections
                stated = list(map(asdict, corrections.values()))
                content = json.dumps({"format": FORMAT, "corrections": stated}, indent=1)
                replace_file(self._path, content.encode())
        except OSError as error:
            raise StoreError(f"cannot write {self._path}: {error.strerror or error}") from error
