"""Labelled questions about tables, and the tables that each is asked of."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.evaluation.question_files import Record, read_questions
from engine.evaluation.values import cell_overlap
from engine.facts.compute import Computed, values_of
from kb.errors import InputError
from kb.passage import Passage
from kb.rdf.files import is_rdf, knowledge_base_of
from kb.readers.files import list_files, read_file
from kb.tables.source import Tables
from kb.text.overlap import f1


class TableQuestion(NamedTuple):
    question: str
    source: Path
    answers: tuple[str, ...] | None  # none at all, where the tables do not say
    sql: str | None  # where `answers` is None, it is taken on trust

    def fit(self, computed: Computed, tables: Tables) -> float:
        """The F1 of a result's first column."""
        terms = [line[0] for line in computed.lines]
        values = values_of(computed.graph.shown[0], terms, tables.facts) if self.answers else []
        return f1(*cell_overlap((v.label for v in values), self.answers or ())) if values else 0.0


def read_table_questions(paths: Iterable[Path], limit: int | None) -> Iterator[TableQuestion]:
    for path in paths:

        def of_record(record: Record, folder: Path = path.parent) -> TableQuestion:
            stated = record.get("answers") if "sql" in record else record["answers"]
            answers = None if stated is None else tuple(map(str, stated))
            source = (folder / record["source"]).resolve()
            return TableQuestion(record["question"], source, answers, record.get("sql"))

        yield from islice(read_questions(path, of_record, _refuse), limit)


@lru_cache(maxsize=4)
def tables_of(source: Path) -> Tables:
    """In memory. What the readers doubt is not told, since it would be a thousand times."""
    if is_rdf(source):
        return Tables.of_graph(knowledge_base_of(source))
    files = list_files(source, Path()) if source.is_dir() else [source]
    log = logging.getLogger("hopgraph")
    was_disabled, log.disabled = log.disabled, True
    try:
        return Tables.of_sources(_passages(file, file == source) for file in files)
    finally:
        log.disabled = was_disabled


def _passages(file: Path, is_needed: bool) -> list[Passage]:
    with suppress(*[InputError] * (not is_needed)):
        return list(read_file(file))
    return []


def _refuse(_paragraph: Record) -> Iterator[TableQuestion]:
    raise KeyError("source")
