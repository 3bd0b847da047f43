"""Generated lessons are only of use if their labels are right."""

from itertools import islice
from pathlib import Path
from random import Random

import pytest
from pyoxigraph import RdfFormat, Store

import engine.demo
from engine.facts.link.situation import Eyes
from engine.models.shared import shared_models
from engine.training.labelled import read_labelled
from engine.training.parser.generators.planted import Planter
from engine.training.parser.gold import answers_of
from engine.training.planner.generators import lacking, prose
from engine.training.planner.generators.asking import Asker
from engine.training.planner.generators.graphs import as_graph
from engine.training.planner.generators.numbered import Counter, with_running_numbers
from engine.training.planner.generators.sheets import sheets
from engine.training.planner.generators.unanswerable import with_unknown_column
from engine.training.planner.lessons import right_plans
from engine.training.planner.questions import TableQuestion
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import Facts
from kb.rdf.wikibase import Wikibase


@pytest.fixture
def demo():
    store = Store()
    store.load(path=Path(engine.demo.__file__).with_name("facts.ttl"), format=RdfFormat.TURTLE)
    return store, Facts(OxigraphBackend(store), Wikibase())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "pattern",
    [
        "wd:Q30 wdt:P36 ?x",
        "wd:Q30 wdt:P6 ?y . ?y wdt:P102 ?x",
        "wd:Q30 p:P6 ?s . ?s ps:P6 ?x ; pq:P580 ?from FILTER(CONTAINS(STR(YEAR(?from)), '1961'))",
    ],
)
def test_planted_facts_answer_a_query_that_found_nothing(demo, pattern, seed):
    (store, facts), query = demo, f"SELECT ?x WHERE {{ {pattern} }}"
    assert not answers_of(query, facts)
    planted = Planter(facts, Random(seed)).facts_for(query)
    store.load("".join(f"{triple} .\n" for triple in planted), RdfFormat.N_TRIPLES)
    assert answers_of(query, facts)


def test_nothing_is_planted_about_a_thing_with_no_name(demo):
    assert Planter(demo[1], Random(0)).facts_for("SELECT ?x WHERE { wd:Q38 wdt:P36 ?x }") == []


@pytest.fixture
def eyes():
    text, parser = shared_models(None, "cpu")
    return Eyes(text.reader_tokenizer, text.encoder, parser.meanings)


@pytest.mark.parametrize("is_graph", [False, True])
def test_a_plan_can_say_every_generated_question(tmp_path, eyes, is_graph):
    random = Random(0)
    for number, sheet in enumerate(islice(sheets(random), 4)):
        path = tmp_path / f"{number}.nt" if is_graph else sheet.save(tmp_path, random)
        stored = as_graph(sheet, path, random) if is_graph else sheet
        for question, sql in Asker(stored, random).questions(8):
            assert right_plans(TableQuestion(question, path, None, sql), eyes)[1], (question, sql)


def test_a_plan_can_count_the_rows_that_have_running_numbers(tmp_path, eyes):
    random, asked = Random(0), []
    for plain in islice(sheets(random), 3):
        sheet = with_running_numbers(plain, random)
        path, counts = sheet.save(tmp_path, random), Counter(sheet, random).questions(4)
        asked += (TableQuestion(question, path, None, sql) for question, sql in counts)
    assert asked
    assert [item for item in asked if not right_plans(item, eyes)[1]] == []


def test_a_narrowed_sheet_answers_for_the_columns_that_it_kept(tmp_path, eyes):
    random = Random(0)
    asked = list(lacking.of_a_narrowed(next(sheets(random)), tmp_path, random))
    assert {item.answers for item in asked} == {(), None}
    assert all(right_plans(item, eyes)[1] for item in asked if item.sql)


def test_what_a_column_may_have_is_not_taken_as_lacking(tmp_path):
    (path := tmp_path / "staff.csv").write_text("Name,Born\nInes Duarte,1980\nKai Novak,1991\n")
    asked = [item.question for item in lacking.of_any_row(path, lacking.lacks(), 99, Random(0))]
    assert all("Ines Duarte" in question or "Kai Novak" in question for question in asked)
    assert len(asked) > 30
    assert [question for question in asked if "born" in question or "birth" in question] == []


def test_only_a_question_about_prose_is_put_to_a_table_as_having_no_answer(tmp_path, jsonl):
    (docs := tmp_path / "docs").mkdir()
    (docs / "rules.md").write_text("# Rules\n\nThe Sales team may park by the gate.")
    (docs / "staff.csv").write_text("Name,Team\nInes Duarte,Sales\nKai Novak,Finance\n")
    about = {"answer": "yes", "type": "yesno", "source": "docs"}
    lines = [
        about | {"question": "May Sales park here?", "quotes": ["may park by the gate"]},
        about | {"question": "Is Kai Novak in Finance?", "quotes": ["Kai Novak"]},
    ]
    items = prose.about_prose(read_labelled([jsonl("asked.jsonl", lines)]))
    wrong = TableQuestion("May Sales park here?", docs / "staff.csv", (), None)
    assert list(prose.to_a_near_file(items, Random(0))) == [wrong]


def test_a_question_about_a_column_that_is_not_there_has_no_answer():
    sql = "SELECT `Name` FROM `staff` ORDER BY `Salary` DESC LIMIT 1"
    asked = TableQuestion("Who has the highest salary?", Path("staff.csv"), None, sql)
    changed = with_unknown_column(asked, Random(0))
    assert changed.question.startswith("Who has the highest ")
    assert ("salary" in changed.question, changed.answers) == (False, ())
