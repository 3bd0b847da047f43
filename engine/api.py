"""The Python interface. Importing it loads no model, and not even torch."""

import logging
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from engine.answers import Answer
from engine.demo import demo_index
from engine.parts import Part
from engine.questions import checked_question, checked_threshold
from kb.errors import InputError
from kb.given_text import GivenText
from kb.index.local import LocalIndex
from kb.index.sync import Changes

if TYPE_CHECKING:
    from engine.reasoning.route import TextRoute

Location = str | PathLike[str]
Document = Mapping[str, Any]
Context = str | PathLike[str] | list[Document] | list[str]

MIN_CONFIDENCE = 0.3
_log = logging.getLogger("hopgraph")


class Engine:
    """Answers questions from one index, and keeps the models loaded between them.

    With no `index` it uses `$HOPGRAPH_INDEX`, or else the bundled demo. A `context` (a text, a
    `Path`, or a list of documents) is read in place of the index.
    """

    def __init__(
        self,
        index: Location | None = None,
        *,
        context: Context | None = None,
        min_confidence: float | None = None,
        weights: Location | None = None,
        device: str = "cpu",
    ) -> None:
        self._named = index or os.environ.get("HOPGRAPH_INDEX")
        self._is_default = not index
        self._context = None if context is None else GivenText.of(context)
        self._min_confidence = checked_threshold(min_confidence, MIN_CONFIDENCE)
        self._weights = Path(weights).expanduser().resolve() if weights else None
        self._device = device
        self._without: frozenset[Part] = frozenset()
        self._answering = threading.Lock()

    def add(self, *sources: Location | Document | Iterable[Location | Document]) -> Changes:
        """Adds files, folders and documents. Adding a folder again syncs it with the disk."""
        items = list(_flattened(sources))
        paths = [Path(item).expanduser() for item in items if isinstance(item, str | PathLike)]
        records = [item for item in items if not isinstance(item, str | PathLike)]
        return self._writable().add(paths, records)

    def remove(self, *targets: Location) -> Changes:
        """Removes files, folders and document ids. Each must match something."""
        return self._writable().remove(str(target) for target in _flattened(targets))

    def info(self) -> dict[str, int]:
        return self._index.info()

    def answer(
        self,
        question: str,
        *,
        context: Context | None = None,
        min_confidence: float | None = None,
        id: str | int | None = None,
    ) -> Answer:
        started = time.perf_counter()
        asked = checked_question(question)
        threshold = checked_threshold(min_confidence, self._min_confidence)
        given = self._context if context is None else GivenText.of(context)
        source = self._index.passages() if given is None else given
        with self._answering:
            answer = self._route.answer(source, asked, threshold)
        answer.id, answer.question = id, question
        answer.seconds = round(time.perf_counter() - started, 3)
        return answer

    def answer_many(
        self, questions: Iterable[str | Document], *, min_confidence: float | None = None
    ) -> list[Answer]:
        """Each question is a string, or `{"question", "id"?, "context"?}`."""
        if isinstance(questions, str):
            raise InputError("answer_many takes a list of questions; use answer for one")
        lines = (q if isinstance(q, Mapping) else {"question": q} for q in questions)
        return [self._answer_line(line, min_confidence) for line in lines]

    def close(self) -> None:
        if "_index" in vars(self):
            self._index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    def _answer_line(self, line: Document, min_confidence: float | None = None) -> Answer:
        if "question" not in line:
            raise InputError('the line has no "question"')
        context, name = line.get("context"), line.get("id")
        return self.answer(
            line["question"], context=context, min_confidence=min_confidence, id=name
        )

    def _writable(self) -> LocalIndex:
        if not self._named:
            raise InputError(
                "name an index to change, or set $HOPGRAPH_INDEX; the demo is read-only"
            )
        return self._index

    @cached_property
    def _index(self) -> LocalIndex:
        if not self._named:
            _log.warning("No index given, so using the bundled demo.")
            return demo_index()
        if self._is_default:
            _log.warning("Using the index at %s, from $HOPGRAPH_INDEX.", self._named)
        return LocalIndex(Path(self._named))

    @cached_property
    def _route(self) -> "TextRoute":
        from engine.models.text_models import shared_models
        from engine.reasoning.route import TextRoute

        return TextRoute(shared_models(self._weights, self._device), self._without)


def answer(question: str, *, id: str | int | None = None, **options: Any) -> Answer:
    """Answers one question. Takes the options of `Engine`; the models stay loaded."""
    with Engine(**options) as qa:
        return qa.answer(question, id=id)


def _flattened(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping):
            yield from item
        else:
            yield item
