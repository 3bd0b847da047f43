"""Checks what a caller asks, before any model is loaded."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TypeVar

from engine.settings import Part
from kb.errors import InputError
from kb.readers.decoding import require_unicode

MAX_QUESTION_CHARS, MAX_HITS = 2000, 1000

Choice = TypeVar("Choice", bound=StrEnum)


def checked_text(text: object, what: str = "question") -> str:
    if not isinstance(text, str):
        raise InputError(f"the {what} must be a string, not {type(text).__name__}")
    if not text.strip():
        raise InputError(f"the {what} is empty")
    if len(text) > MAX_QUESTION_CHARS:
        raise InputError(
            f"the {what} is too long: {len(text):,} characters, "
            f"and the limit is {MAX_QUESTION_CHARS:,}"
        )
    return " ".join(require_unicode(text, f"the {what}").split())


def checked_limit(value: object) -> int:
    if not isinstance(value, int) or not 1 <= value <= MAX_HITS:
        raise InputError(f"the limit must be a whole number from 1 to {MAX_HITS:,}, not {value!r}")
    return value


def checked_threshold(value: object, default: float) -> float:
    if value is None:
        return default
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f"the minimum confidence must be a number from 0 to 1, not {value!r}")
    return float(value)


def checked_choice(value: object, choices: type[Choice], what: str) -> Choice:
    if value not in list(choices):
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
    return choices(str(value))


def checked_parts(names: object) -> frozenset[Part]:
    """One name, several, or None."""
    if names is None:
        return frozenset()
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return frozenset(checked_choice(name, Part, "without") for name in listed)
