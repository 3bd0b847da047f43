"""Writes the files of the recipe's round on tables.

python -m engine.training.prepare_tables DATA_FOLDER OUT_FOLDER
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from zlib import crc32

from engine.evaluation.question_files import Record
from engine.training.parser.generators.organisations import organisation
from engine.training.planner.generators.asking import Asker
from engine.training.planner.generators.checking import Checker
from engine.training.planner.generators.graphs import as_graph
from engine.training.planner.generators.sheets import sheets
from engine.training.planner.generators.unanswerable import (
    misdirected,
    with_unknown_column,
    with_unknown_name,
    with_unknown_rows,
)
from engine.training.planner.generators.wider import widened
from engine.training.planner.questions import TableQuestion, read_table_questions
from engine.training.prepare import Files
from engine.training.workplaces import HELD, TAUGHT, workplace_questions

_SHEETS, _GRAPHS, _EACH = 238, 102, 12
_SPARED = 14  # WikiTableQuestions has no `tune`, so one table in so many is set aside
_SHORT = ("single", "bridge", "comparison", "list")


def main(data: Path, out: Path) -> None:
    random = Random(0)
    spider, wtq = (
        list(read_table_questions([data / name / "train.jsonl.gz"], None))
        for name in ("spider", "wtq")
    )
    spared = [item for item in wtq if crc32(item.source.name.encode()) % _SPARED == 0]
    generated = list(_generated(out.resolve() / "sheets", random))
    wider = [widened(item, random) for item in sorted(spider, key=lambda item: item.source)]
    unknown = [with_unknown_name(item, random) for item in random.sample(spider + generated, 700)]
    unmeasured = [with_unknown_column(q, random) for q in random.sample(spider + generated, 700)]
    unmeasured += (with_unknown_rows(q, random) for q in random.sample(spider + generated, 700))
    unanswerable = [*unknown, *unmeasured, *misdirected(spider + generated, 90, random)]
    files: dict[str, Iterable[TableQuestion]] = {
        "wtq": [item for item in wtq if item not in spared],
        "wtq-tune": spared,
        "sheets": generated,
        "organisation-tables": _of_organisations(out.resolve()),
        "wider": random.sample(list(filter(None, wider)), 200),
        "unanswerable": filter(None, unanswerable),
        "workplace-tables": _of_workplaces(random),
    }
    for name, items in files.items():
        Files(data, out).write(name, map(_record, items))
    Files(data, out).write("tables-tune", _for_the_confidence(data, out, spared))


def _for_the_confidence(data: Path, out: Path, wtq: list[TableQuestion]) -> Iterator[Record]:
    """In a company's graph the parser is often right, and in a database's seldom."""
    as_files, as_graphs = (
        list(read_table_questions([data / f"spider/{name}.jsonl.gz"], None))
        for name in ("tune", "tune-rdf")
    )
    yield from (
        _record(q._replace(sql=None)) for q in (*as_files[:130], *as_graphs[130:], *wtq[:80])
    )
    for seed in range(100, 105):  # those that are trained on are below these
        for asked in organisation(seed, 34, out):
            yield {key: asked[key] for key in ("question", "answers")} | {"source": asked["graph"]}


def _of_organisations(out: Path) -> Iterator[TableQuestion]:
    for asked in (own for seed in range(40, 80) for own in organisation(seed, 30, out)):
        if "sql" in asked:
            graph, labels = out / asked["graph"], tuple(asked["labels"])
            yield TableQuestion(asked["question"], graph, labels, asked["sql"])


def _generated(folder: Path, random: Random) -> Iterator[TableQuestion]:
    for number, sheet in enumerate(islice(sheets(random), _SHEETS + _GRAPHS)):
        if number < _SHEETS:
            path, stored = sheet.save(folder / str(number), random), sheet
        else:
            stored = as_graph(sheet, path := folder / str(number) / "graph.nt", random)
        checks = Checker(stored, Random(number)).questions(2)
        for question, sql in [*Asker(stored, random).questions(_EACH), *checks]:
            yield TableQuestion(question, path, None, sql)


def _of_workplaces(random: Random) -> Iterator[TableQuestion]:
    """Most are about prose, and so teach when no graph is right."""
    for asked in workplace_questions([*TAUGHT, *HELD]):
        is_short = asked["type"] in _SHORT and (asked["items"] or len(asked["answer"].split()) < 7)
        answers = tuple(asked["items"] or [asked["answer"]]) if is_short else ()
        if answers or random.random() < 0.4:
            yield TableQuestion(asked["question"], Path(asked["source"]), answers, None)


def _record(item: TableQuestion) -> Record:
    place = {"question": item.question, "source": str(item.source), "database": item.source.stem}
    labels = {"answers": item.answers, "sql": item.sql}
    return place | {name: label for name, label in labels.items() if label is not None}


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
