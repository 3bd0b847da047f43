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
from engine.facts.link.wording import asks_whether
from engine.training.labelled import read_labelled
from engine.training.parser.generators.organisations import organisation
from engine.training.planner.generators import lacking, prose
from engine.training.planner.generators.asking import Asker
from engine.training.planner.generators.checking import Checker
from engine.training.planner.generators.graphs import as_graph
from engine.training.planner.generators.numbered import Counter, with_running_numbers
from engine.training.planner.generators.sheets import sheets
from engine.training.planner.generators.unanswerable import (
    misdirected,
    with_unknown_column,
    with_unknown_measure,
    with_unknown_name,
    with_unknown_rows,
)
from engine.training.planner.generators.wider import widened
from engine.training.planner.questions import TableQuestion, read_table_questions
from engine.training.planner.train import is_held
from engine.training.prepare import Files
from engine.training.workplaces import HELD, TAUGHT, workplace_questions

_SHEETS, _GRAPHS, _EACH, _NUMBERED, _NARROWED = 238, 102, 12, 68, 340
_SPARED = 14  # WikiTableQuestions has no `tune`, so one table in so many is set aside
_UNSEEN = 4  # one in so many of the things that tables lack is kept for calibration
_SHORT = ("single", "bridge", "comparison", "list")


def main(data: Path, out: Path) -> None:
    random = Random(0)
    spider, wtq = (
        list(read_table_questions([data / name / "train.jsonl.gz"], None))
        for name in ("spider", "wtq")
    )
    spared = [item for item in wtq if crc32(item.source.name.encode()) % _SPARED == 0]
    wtq_taught = [item for item in wtq if item not in spared]
    generated = list(_generated(out.resolve() / "sheets", random))
    wider = [widened(item, random) for item in sorted(spider, key=lambda item: item.source)]
    unknown = [with_unknown_name(item, random) for item in random.sample(spider + generated, 700)]
    unmeasured = [with_unknown_column(q, random) for q in random.sample(spider + generated, 700)]
    unmeasured += (with_unknown_rows(q, random) for q in random.sample(spider + generated, 700))
    unanswerable = [*unknown, *unmeasured, *misdirected(spider + generated, 90, random)]
    files: dict[str, Iterable[TableQuestion]] = {
        "wtq": wtq_taught,
        "wtq-tune": spared,
        "sheets": generated,
        "organisation-tables": _of_organisations(out.resolve()),
        "wider": random.sample(list(filter(None, wider)), 200),
        "unanswerable": filter(None, unanswerable),
        "workplace-tables": _of_workplaces(random),
        "numbered": _numbered(out.resolve() / "numbered", Random(1)),
        "lacking": _lacking(out.resolve() / "narrowed", [*spider, *wtq_taught, *generated]),
        "lacking-tune": _lacking_in_tune(data, spared),
        "prose": dict.fromkeys(_about_prose(out, _sources(wtq_taught))),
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


def _numbered(folder: Path, random: Random) -> Iterator[TableQuestion]:
    for number, plain in enumerate(islice(sheets(random), _NUMBERED)):
        sheet = with_running_numbers(plain, random)
        path = sheet.save(folder / str(number), random)
        asked = (*Asker(sheet, random).questions(5), *Counter(sheet, random).questions(5))
        yield from (TableQuestion(question, path, None, sql) for question, sql in asked)


def _lacking(folder: Path, beside: list[TableQuestion]) -> Iterator[TableQuestion]:
    """Of the answerable ones it keeps those that the scorers see. The proposer needs no more."""
    random = Random(2)
    for number, sheet in enumerate(islice(sheets(random), _NARROWED)):
        asked = lacking.of_a_narrowed(sheet, folder / str(number), random)
        yield from (item for item in asked if item.answers == () or is_held(item))
    taught = [lack for number, lack in enumerate(lacking.lacks()) if number % _UNSEEN]
    narrowed = sorted(folder.glob("*/*.csv"))
    for source in [*_sources(beside), *random.sample(narrowed, 100)]:
        if source.is_dir() or random.random() < 0.5:
            yield from lacking.of_any_row(source, taught, 2 if source.is_dir() else 1, random)
    yield from filter(None, (with_unknown_measure(q, random) for q in random.sample(beside, 800)))


def _lacking_in_tune(data: Path, wtq: list[TableQuestion]) -> Iterator[TableQuestion]:
    """If every question had an answer, calibration would learn to pass over "no graph"."""
    random, unseen = Random(2), lacking.lacks()[::_UNSEEN]
    spider = list(read_table_questions([data / "spider/tune.jsonl.gz"], None))
    for source in _sources([*spider, *wtq[:60]]):
        yield from lacking.of_any_row(source, unseen, 3 if source.is_dir() else 1, random)
    for spoil, count in ((with_unknown_measure, 30), (with_unknown_column, 100)):
        yield from filter(None, (spoil(item, random) for item in random.sample(spider, count)))


def _sources(items: Iterable[TableQuestion]) -> list[Path]:
    return sorted({item.source for item in items})


def _of_workplaces(random: Random) -> Iterator[TableQuestion]:
    """Most are about prose, and so teach when no graph is right."""
    for asked in workplace_questions([*TAUGHT, *HELD]):
        is_short = asked["type"] in _SHORT and (asked["items"] or len(asked["answer"].split()) < 7)
        answers = tuple(asked["items"] or [asked["answer"]]) if is_short else ()
        if answers or random.random() < 0.4:
            yield TableQuestion(asked["question"], Path(asked["source"]), answers, None)


def _about_prose(out: Path, tables: list[Path]) -> Iterator[TableQuestion]:
    random = Random(1)
    real, fictional = (
        prose.about_prose(read_labelled([out / f"{name}.jsonl", out / f"{name}-held.jsonl"]))
        for name in ("folders", "workplaces")
    )
    verdicts = [item for item in real + fictional if asks_whether(item.question)]
    yield from prose.to_their_folder(random.sample(real, 300))
    yield from prose.to_a_near_file([*real, *random.sample(fictional, 300), *verdicts], random)
    yield from prose.to_any_table(
        [*verdicts, *random.sample(real + fictional, 300)], tables, random
    )


def _record(item: TableQuestion) -> Record:
    place = {"question": item.question, "source": str(item.source), "database": item.source.stem}
    labels = {"answers": item.answers, "sql": item.sql}
    return place | {name: label for name, label in labels.items() if label is not None}


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
