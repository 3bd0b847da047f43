"""The Python interface. Importing it loads no model, and not even torch."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Union

from engine.answers import Answer
from engine.parts import Part
from engine.questions import checked_question, checked_threshold
from engine.sources import Opened, Sources
from kb.errors import InputError, StoreError
from kb.given_text import GivenText
from kb.index.sync import Changes

if TYPE_CHECKING:
    import rdflib

    from engine.routing import Router

Location = str | PathLike[str]
Document = Mapping[str, Any]
Addable = Union[Location, Document, "rdflib.Graph"]
Context = str | PathLike[str] | list[Document] | list[str]

MIN_CONFIDENCE = 0.3


class Engine:
    """Answers questions from one index, and keeps the models loaded between them.

    With no `index` it uses `$HOPGRAPH_INDEX`, or else the bundled demo. A `context` (a text, a
    `Path`, or a list of documents) is read in place of every other source. An `endpoint`,
    `wikidata` or an rdflib `graph` is asked in place of the index's own triples.
    """

    def __init__(
        self,
        index: Location | None = None,
        *,
        context: Context | None = None,
        endpoint: str | None = None,
        wikidata: bool = False,
        graph: "rdflib.Graph | None" = None,
        min_confidence: float | None = None,
        weights: Location | None = None,
        device: str = "cpu",
    ) -> None:
        self._sources = Sources(index, endpoint=endpoint, wikidata=wikidata, graph=graph)
        self._context = None if context is None else GivenText.of(context)
        self._min_confidence = checked_threshold(min_confidence, MIN_CONFIDENCE)
        self._weights = Path(weights).expanduser().resolve() if weights else None
        self._device = device
        self._without: frozenset[Part] = frozenset()
        self._answering = threading.Lock()

    def add(
        self,
        *sources: Addable | Iterable[Addable],
        endpoint: str | None = None,
        encoding: str | None = None,
    ) -> Changes:
        """Adds files, folders, documents and rdflib graphs, or the labels of an endpoint.

        Adding a folder again syncs it with the disk.
        """
        items = list(_flattened(sources))
        paths = [Path(item).expanduser() for item in items if isinstance(item, str | PathLike)]
        records = [
            item for item in items if not isinstance(item, str | PathLike) and not _is_graph(item)
        ]
        return self._sources.writable().add(
            paths, records, filter(_is_graph, items), endpoint, encoding
        )

    def remove(self, *targets: Location) -> Changes:
        """Removes files, folders and document ids. Each must match something."""
        return self._sources.writable().remove(str(target) for target in _flattened(targets))

    def info(self) -> dict[str, int]:
        return self._sources.index.info()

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
        with self._answering:
            answer = self._ask(asked, given, threshold)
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
        self._sources.close()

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

    def _answer_from_facts(self, question: str) -> Answer:
        asked, sources = checked_question(question), Opened(None, self._sources.facts())
        return self._router.answer(sources, asked, self._min_confidence)

    def _ask(self, question: str, given: GivenText | None, threshold: float) -> Answer:
        sources = self._sources.open() if given is None else Opened(given, None)
        try:
            return self._router.answer(sources, question, threshold)
        except StoreError:  # a writer may have swept the generation away under the question
            return self._router.answer(self._sources.open(), question, threshold)

    @cached_property
    def _router(self) -> "Router":
        from engine.routing import Router

        return Router(self._weights, self._device, self._without)


def answer(question: str, *, id: str | int | None = None, **options: Any) -> Answer:
    """Answers one question. Takes the options of `Engine`; the models stay loaded."""
    with Engine(**options) as qa:
        return qa.answer(question, id=id)


def _flattened(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if (
            isinstance(item, Iterable)
            and not isinstance(item, str | bytes | Mapping)
            and not _is_graph(item)
        ):
            yield from item
        else:
            yield item


def _is_graph(item: object) -> bool:
    """Without importing rdflib, which whoever has a graph has done already."""
    return "rdflib" in sys.modules and isinstance(item, sys.modules["rdflib"].Graph)
