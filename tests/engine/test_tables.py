"""Questions about spreadsheets and a plain graph, put to the shipped weights."""

import json
from pathlib import Path

import pytest
import rdflib

import engine
from engine.answers import Value
from engine.facts.account import _cited
from kb.passage import Passage
from tests.shop import GRAPH, write_files


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    with engine.Engine(folder / "index") as qa:
        qa.add(write_files(folder / "docs"), vectors=False)
        yield qa


@pytest.fixture(scope="module")
def rivers():
    return engine.Engine(graph=rdflib.Graph().parse(data=GRAPH))


def labels(answer):
    return sorted(value.label for value in answer.values)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Find the total amount of bonus given in all the evaluations.", ["10600"]),
        ("How many staff are there?", ["6"]),
        ("How many shops are in Leeds?", ["2"]),
        ("Which shop has the most staff?", ["Harbour Books"]),
        ("Which shops do not have any staff?", ["Willow Prints"]),
        ("Who earns more than £30,000?", ["Hugo Ek", "Ines Duarte", "Kai Novak"]),
        ("Who started in 2021?", ["Greta Lund", "Omar Haddad"]),
        ("What is the highest salary?", ["£44,000"]),
        ("Which teams are there?", ["Finance", "Sales", "Support"]),
        ("What is the total bonus per year?", ["2023", "2024"]),
    ],
)
def test_spreadsheets_are_computed_over(shop, question, values):
    assert labels(shop.answer(question)) == values


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Are there any shops in Porto?", "yes"),
        ("Is there anyone with a salary above £50,000?", "no"),
        ("Is Kai Novak in the Sales team?", "no"),
    ],
)
def test_a_yes_or_a_no_is_computed_too(shop, question, verdict):
    answer = shop.answer(question, for_graph="semantic")
    graph = rdflib.Graph().parse(data="\n".join(shop.triples()), format="nt")
    assert (answer.text, answer.kind) == (verdict, "boolean")
    assert bool(graph.query(answer.sparql)) == (verdict == "yes")


def test_the_evidence_is_one_line_and_then_the_rows(shop):
    line, *rows = shop.answer("What is the total bonus?").evidence
    assert line.text == "sum of Bonus over 4 rows of evaluation.csv"
    assert [(row.title, row.row) for row in rows] == [("evaluation", n) for n in (2, 3, 4, 5)]


def test_several_columns_come_with_headings_and_the_query_runs_in_rdflib(shop):
    answer = shop.answer("What is the total salary per city?")
    printed = json.loads(json.dumps(answer.to_dict()))
    assert (printed["kind"], printed["columns"]) == ("query", ["City", "sum of Salary"])
    rows = [[cell["value"] for cell in row] for row in printed["rows"]]
    assert rows == [["Leeds", "138750"], ["Porto", "54500"]]
    assert labels(answer) == ["Leeds", "Porto"]
    graph = rdflib.Graph().parse(data="\n".join(shop.triples()), format="nt")
    assert [list(map(str, row)) for row in graph.query(answer.sparql)] == rows


@pytest.mark.parametrize(
    "question",
    [
        "What is the total salary of the staff in Lisbon?",
        "What is the total salary of the staff in Lyon?",
        "Which shop has the largest car park?",
        "When was Cedar Books founded?",
        "Who founded Cedar Books?",
        "What is Kai Novak's phone number?",
        "What is the average height of the volcanoes in Peru?",
    ],
)
def test_what_the_tables_do_not_have_is_not_known(shop, question):
    assert shop.answer(question).text is None


def test_the_commands_show_a_table_a_query_and_the_triples(cli, tmp_path):
    index = "--index", tmp_path / "index"
    cli("add", write_files(tmp_path / "docs"), "--no-vectors", *index)
    lines = cli("ask", "What is the total salary per city?", *index).out.splitlines()
    assert [line.split() for line in lines[1:3]] == [["Leeds", "138750"], ["Porto", "54500"]]
    assert "SUM(?bonus)" in cli("sparql", "What is the total bonus?", *index).out
    assert '"£44,000"' in cli("show", "--triples", *index).out
    assert cli("show", "staff.csv", "--triples", *index).code == 2


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("What is the length of the longest river?", ["860.5"]),
        ("Which is the longest river?", ["Brenna"]),
        ("Which countries have no river?", ["Sudia"]),
        ("Which country has the most rivers?", ["Norland"]),
        ("What is the total population of all countries?", ["7000000"]),
    ],
)
def test_a_graphs_classes_are_computed_over(rivers, question, values):
    assert labels(rivers.answer(question)) == values


@pytest.mark.parametrize("question", ["What is length?", "What type is the length?"])
def test_a_vocabularys_own_terms_are_no_answers(rivers, question):
    answer = rivers.answer(question, min_confidence=0)
    assert "Property" not in " ".join([str(answer), *(a.answer for a in answer.alternatives)])


def test_a_name_that_the_facts_lack_is_not_passed_over():
    assert engine.answer("Who was the prime minister of Italy in 2011?").text is None


@pytest.mark.parametrize(
    ("question", "value"),
    [("When did Kai Novak start?", "30 November 2016"), ("What does Hugo Ek earn?", "£35,250")],
)
def test_a_column_is_still_found_by_other_words(shop, question, value):
    assert shop.answer(question).text == value


def test_that_a_table_has_rows_is_no_yes(shop):
    assert shop.answer("Are there any rules on parking for staff?").text is None


def test_a_count_does_not_say_what_is_allowed(shop):
    assert str(shop.answer("Can Harbour Books be sold?", min_confidence=0).text) not in ("0", "1")


@pytest.fixture(scope="module")
def roastery(tmp_path_factory):
    with engine.Engine(tmp_path_factory.mktemp("roastery")) as qa:
        qa.add(Path(__file__).parents[2] / "examples/roastery")
        yield qa


@pytest.mark.parametrize("which", ["are overdue", "are open", "came from Kite Bakery"])
def test_running_numbers_are_counted_and_not_summed(roastery, which):
    assert roastery.answer(f"How many orders {which}?").text == "2"


def test_their_sum_is_not_given_even_where_it_is_the_best_guess(roastery):
    assert roastery.answer("How many orders were paid?").text in ("4", None)


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Is the large roaster serviced every quarter?", "yes"),
        ("Do we take holiday in the first half of December?", "no"),
    ],
)
def test_a_table_does_not_decide_what_the_prose_beside_it_does(roastery, question, verdict):
    answer = roastery.answer(question, min_confidence=0)
    assert (answer.text, answer.source) == (verdict, "text")


def test_the_marked_cell_is_not_one_that_only_begins_with_the_answer():
    cells = (("flat", "Elm"), ("area", "50"), ("rooms", "5"))
    row = Passage("p", "d", ("flat: Elm; area: 50; rooms: 5",), cells=cells)
    spans = [next(_cited(row, [Value(text, text)])).span for _, text in cells]
    assert spans == [(6, 9), (17, 19), (28, 29)]
