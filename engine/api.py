"""The Python interface. Importing it loads no model, and not even torch."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Union

from engine import turns
from engine._light_import import import_pyg
from engine.answers import UNKNOWN, Answer
from engine.listing import shown
from engine.questions import (
    checked_choice,
    checked_limit,
    checked_parts,
    checked_text,
    checked_threshold,
)
from engine.settings import GraphName, Knowledge
from engine.sources import Opened, Sources
from kb.errors import InputError, StoreError
from kb.index.changes import Additions, Changes
from kb.index.vanished import vanished_among

if TYPE_CHECKING:
    import rdflib

    from engine.corrections.book import CorrectionBook
    from engine.routing import Router
    from kb.given_text import GivenText
    from kb.passage import Passage
    from kb.source import PassageSource

Location = str | PathLike[str]
Document = Mapping[str, Any]
Addable = Union[Location, Document, "rdflib.Graph"]
Context = str | PathLike[str] | list[Document] | list[str]
Result = TypeVar("Result")

MIN_CONFIDENCE = 0.55  # chosen on the `tune` splits; see docs/results.md


class Engine:
    """Answers questions from one index, and keeps the models loaded between them.

    With no `index` it uses `$HOPGRAPH_INDEX`, or else the bundled demo. A `context` (a text, a
    `Path`, or a list of documents) is read in place of every other source. An `endpoint`,
    `wikidata` or an rdflib `graph` is asked in place of the index's own triples, and
    `wikipedia` or a `wiki_api` beside its passages. `without` switches parts off, to measure them.
    With `use_corrections=False`, a corrected question is answered afresh.
    """

    def __init__(
        self,
        index: Location | None = None,
        *,
        context: Context | None = None,
        endpoint: str | None = None,
        wikipedia: bool = False,
        wiki_api: str | None = None,
        wikidata: bool = False,
        graph: "rdflib.Graph | None" = None,
        min_confidence: float | None = None,
        knowledge: str = "none",
        weights: Location | None = None,
        device: str = "cpu",
        without: str | Iterable[str] | None = None,
        use_corrections: bool = True,
    ) -> None:
        self._sources = Sources(
            index,
            endpoint=endpoint,
            wikidata=wikidata,
            graph=graph,
            wikipedia=wikipedia,
            wiki_api=wiki_api,
            embed=_embed,
        )
        self._context = None if context is None else _given(context)
        self._min_confidence = checked_threshold(min_confidence, MIN_CONFIDENCE)
        self._weights = Path(weights).expanduser().resolve() if weights else None
        self._device, self._knowledge = device, checked_choice(knowledge, Knowledge, "knowledge")
        self._without, self._use_corrections = checked_parts(without), use_corrections
        self._routers: dict[Knowledge, Router] = {}

    def add(
        self,
        *sources: Addable | Iterable[Addable],
        endpoint: str | None = None,
        encoding: str | None = None,
        vectors: bool | None = None,
        repair: bool = False,
    ) -> Changes:
        """Adds files, folders, documents and rdflib graphs, or the labels of an endpoint.

        Adding a folder again syncs it with the disk. `vectors` let passages be found by their
        meaning; by default they are made for up to 50,000. Any call mends what is damaged;
        with `repair`, what has no other copy is given up.
        """
        items = list(_flattened(sources))
        paths = [Path(item).expanduser() for item in items if isinstance(item, str | PathLike)]
        records = [
            item for item in items if not isinstance(item, str | PathLike) and not _is_graph(item)
        ]
        graphs = list(filter(_is_graph, items))
        additions = Additions(paths, records, graphs, endpoint, encoding, vectors, repair)
        return self._sources.writable().add(additions)

    def remove(self, *targets: Location) -> Changes:
        """Removes files, folders and document ids. Each must match something."""
        return self._sources.writable().remove(list(map(str, _flattened(targets))))

    def info(self) -> dict[str, int]:
        return self._sources.index.info()

    def vanished(self) -> list[str]:
        """The files that the index answers from, and that are no longer on the disk."""
        return vanished_among(self._sources.index.fingerprints())

    def show(self, *targets: Location | Iterable[Location]) -> list[dict[str, Any]]:
        """What was read from these files, folders and ids, in order; with none, everything."""
        return list(self.iter_show(*targets))

    def iter_show(
        self, *targets: Location | Iterable[Location], resolve: bool = True
    ) -> Iterator[dict[str, Any]]:
        """As `show`, a passage at a time. Without `resolve`, no path is looked up on the disk."""
        names = list(map(str, _flattened(targets)))
        if self._context is not None:
            return map(shown, self._context.passages(names))
        return map(shown, self._sources.index.passages(names, resolve=resolve))

    def search(self, query: str, limit: int = 10) -> list[dict[str, Any]]:
        """The best passages, by words and by meaning, each with its `score`. Loads no reader."""
        asked, most = checked_text(query, "query"), checked_limit(limit)

        def attempt() -> list[dict[str, Any]]:
            source = self._sources.open(asked).passages if self._context is None else self._context
            hits = self._router(self._knowledge).search(source, asked, most) if source else []
            return [shown(passage) | {"score": score} for passage, score in hits]

        return self._in_turn(attempt)

    def triples(self) -> Iterator[str]:
        """The index's tables as lines of N-Triples, which an answer's `sparql` can be run on."""
        return self._sources.index.triples()

    def answer(
        self,
        question: str,
        *,
        context: Context | None = None,
        min_confidence: float | None = None,
        id: str | int | None = None,
        for_graph: str | None = None,
    ) -> Answer:
        """`for_graph` asks in the way that makes that graph: of facts alone, or with concepts."""
        started, asked = time.perf_counter(), checked_text(question)
        threshold = checked_threshold(min_confidence, self._min_confidence)
        given = self._context if context is None else _given(context)
        graph = None if for_graph is None else checked_choice(for_graph, GraphName, "for_graph")
        needs_knowledge = graph == GraphName.CONCEPTS and self._knowledge == Knowledge.NONE

        may_be_corrected = given is None and graph in (None, GraphName.COGNITIVE)

        def attempt() -> Answer:
            if may_be_corrected and (corrected := self._corrected(asked)):
                return corrected
            if graph == GraphName.SEMANTIC:
                sources = self._sources.without_text()
            else:
                sources = self._sources.open(asked) if given is None else Opened(given, None)
            router = self._router(Knowledge.ALL if needs_knowledge else self._knowledge)
            return router.answer(sources, asked, threshold)

        answer = self._in_turn(attempt)
        answer.question, answer.seconds = question, round(time.perf_counter() - started, 3)
        answer.id = id
        return answer

    def answer_many(
        self, questions: Iterable[str | Document], *, min_confidence: float | None = None
    ) -> list[Answer]:
        """Each question is a string, or `{"question", "id"?, "context"?}`. Several run at once."""
        if isinstance(questions, str):
            raise InputError("answer_many takes a list of questions; use answer for one")
        lines = [q if isinstance(q, Mapping) else {"question": q} for q in questions]
        answer = partial(self._answer_line, min_confidence=min_confidence)
        if self._sources.has_users_graph:  # whose store may be tied to this thread
            return list(map(answer, lines))
        return list(turns.overlapped(answer, lines))

    def correct(
        self, question: str, answer: str | None, *, source: Location | None = None
    ) -> Answer:
        """Gives the question this answer until the passage behind it changes. Returns it.

        A passage must have the answer's words, unless `source` names the passage or the file
        that it rests on. None says that the right answer is "I don't know".
        """
        asked = checked_text(question)
        said = UNKNOWN if answer is None else checked_text(answer, "answer")
        target = None if source is None else str(source)
        return self._in_turn(lambda: self._book().make(asked, said, target, self._best_among))

    def withdraw(self, question: str) -> None:
        """Deletes the question's correction."""
        self._in_turn(partial(self._book().withdraw, checked_text(question)))

    def corrections(self, *, as_labels: bool = False) -> list[dict[str, Any]]:
        """All of them; or those that hold, as the labelled questions of `eval` and `train`."""
        return self._in_turn(self._book().labels if as_labels else self._book().lines)

    def warm_up(self) -> None:
        """Fails now if a source or a model is missing, and spares the first caller the wait."""
        if self._context is None and any(self._sources.open("")[1:]):
            self.answer("Who is ready?", for_graph=GraphName.SEMANTIC)
        self.answer("Who is ready?", context="The reader is ready.")
        self._router(self._knowledge).load_on_demand_models()

    @property
    def is_demo(self) -> bool:
        """Whether no source was given, so that the bundled one answers."""
        return self._sources.is_demo and self._context is None

    def close(self) -> None:
        with turns.alone():
            self._sources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    def _in_turn(self, attempt: Callable[[], Result]) -> Result:
        try:
            with turns.shared():
                return attempt()
        except StoreError:  # damage, or a writer swept the generation away under the question
            with turns.alone():
                self._sources.check()
                return attempt()

    def _answer_line(self, line: Document, min_confidence: float | None = None) -> Answer:
        if "question" not in line:
            raise InputError('the line has no "question"')
        context, name = line.get("context"), line.get("id")
        return self.answer(
            line["question"], context=context, min_confidence=min_confidence, id=name
        )

    def _book(self) -> "CorrectionBook":
        from engine.corrections.book import CorrectionBook

        return CorrectionBook(self._sources.writable())

    def _corrected(self, question: str) -> Answer | None:
        correction = self._sources.correction(question) if self._use_corrections else None
        return self._book().apply(correction) if correction else None

    def _best_among(
        self, source: "PassageSource", question: str, among: "Sequence[Passage] | None"
    ) -> "list[Passage]":
        hits = self._router(self._knowledge).search(
            source, question, len(among) if among else 1, among
        )
        return [hit.passage for hit in hits]

    def _router(self, knowledge: Knowledge) -> "Router":
        import_pyg()
        from engine.routing import Router

        if knowledge not in self._routers:
            self._routers[knowledge] = Router(self._weights, self._device, self._without, knowledge)
        return self._routers[knowledge]


def answer(question: str, *, id: str | int | None = None, **options: Any) -> Answer:
    """Answers one question. Takes the options of `Engine`; the models stay loaded."""
    with Engine(**options) as qa:
        return qa.answer(question, id=id)


def _embed(texts: Sequence[str]) -> Any:
    from engine.models.embedding import embed

    return embed(texts)


def _given(context: Context) -> "GivenText":
    from kb.given_text import GivenText

    return GivenText.of(context)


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
