"""Checks what a caller asks, before any model is loaded."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TypeVar

from engine.settings import Part
from kb.errors import InputError
from kb.readers.decoding import require_unicode

MAX_QUESTION_CHARS = 2000

Choice = TypeVar("Choice", bound=StrEnum)


def checked_question(question: object) -> str:
    if not isinstance(question, str):
        raise InputError(f"a question must be a string, not {type(question).__name__}")
    if not question.strip():
        raise InputError("the question is empty")
    if len(question) > MAX_QUESTION_CHARS:
        raise InputError(
            f"the question is too long: {len(question):,} characters, "
            f"and the limit is {MAX_QUESTION_CHARS:,}"
        )
    return " ".join(require_unicode(question, "the question").split())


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
