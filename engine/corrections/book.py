"""The corrections of one index: making, applying, listing and withdrawing them."""

import logging
from typing import Any

from engine.answers import UNKNOWN, Answer
from engine.corrections import forms
from engine.corrections.grounds import Search, grounded, standing
from engine.corrections.quoting import is_verdict
from kb.corrections import Correction, question_key
from kb.errors import InputError
from kb.index.index import Index
from kb.index.local import LocalIndex

_log = logging.getLogger("hopgraph")


class CorrectionBook:
    def __init__(self, index: Index) -> None:
        self._index = index

    def make(self, question: str, answer: str, target: str | None, search: Search) -> Answer:
        said: str | None = answer.lower().rstrip(".") if is_verdict(answer) else answer
        if question_key(answer) == question_key(UNKNOWN):
            said = None
        correction = grounded(self._index, search, question, said, target)
        if not (held := standing(correction, self._index)):
            raise InputError("the answer's passage cannot be found again; name its file as source")
        self._index.corrections.put(correction)
        return forms.as_answer(held)

    def apply(self, correction: Correction) -> Answer | None:
        if held := standing(correction, self._index):
            return forms.as_answer(held)
        _log.warning("The correction of %s has lapsed: its source has changed.", correction.made)
        return None

    def lines(self) -> list[dict[str, Any]]:
        return [forms.as_line(own, standing(own, self._index)) for own in self._every()]

    def labels(self) -> list[dict[str, Any]]:
        folder = self._index.root if isinstance(self._index, LocalIndex) else None
        found = (standing(own, self._index) for own in self._every())
        return [forms.as_label(held, folder) for held in found if held]

    def withdraw(self, question: str) -> None:
        if not self._index.corrections.get(question):
            self._index.info()  # fails if there is no index at all
            raise InputError(f"the question {question!r} has no correction")
        self._index.corrections.delete(question)

    def _every(self) -> list[Correction]:
        self._index.info()
        return sorted(self._index.corrections.every(), key=lambda own: (own.made, own.question))
