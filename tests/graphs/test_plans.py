import re
from random import Random

import pytest
import rdflib
import torch

from engine.answers import Value
from engine.facts.account import account_of, evidence_of
from engine.facts.compute import compute, values_of, with_things
from engine.facts.execute import spelled
from engine.facts.grow.grammar import Draft, options
from engine.facts.link.constants import Linked
from engine.facts.link.view import view_of
from graphs.semantic.computing import Query, answer_variables
from graphs.semantic.data import to_data
from graphs.semantic.joins import Unjoinable
from graphs.semantic.plans import Verb, graph_of
from kb.rdf.backend import RdflibBackend
from kb.rdf.files import knowledge_base_of
from kb.rdf.terms import number_of
from kb.readers.files import read_file
from kb.tables.schema import Column
from kb.tables.source import Tables
from tests.shop import GRAPH, write_files

# Every constant that the plans below need.
WORDS = (
    "Sales Support Leeds Ghent Omar Haddad Greta Lund Norland Estmark 2 28500 30000 2023 2024 2021, "
    'March, "books" "h"'
)
PLANS = {
    "show count staff": "6",
    "show sum Bonus": "10600",
    "show mean Salary where Team equals Sales": "31583.333",
    "show most Salary": "£44,000",
    "show least Started": "30 November 2016",
    "show spread Salary where Name equals Omar_Haddad or Name equals Greta_Lund": "2500",
    "show count Team where Team differs Sales": "2",
    "show plain Name where Salary at_least 28500 where Salary less 30000": "Omar Haddad, Priya Chen",
    "show plain Name where Started equals 2021": "Greta Lund, Omar Haddad",
    "show plain Name where Started equals March": "Greta Lund, Ines Duarte",
    "show plain Name where Started more 2021 or Team equals Support": "Greta Lund, Hugo Ek, Priya Chen",
    "show plain Shop where Shop contains books": "Cedar Books, Harbour Books",
    "show plain Name where Name starts h": "Hugo Ek",
    "show count staff where City equals Leeds": "4",
    "show count staff where City equals Ghent": "0",
    "show sum Salary where City equals Ghent": "",
    "show plain Shop largest count staff": "Harbour Books",
    "show plain Name largest sum Bonus": "Ines Duarte",
    "show plain City having count staff more 2": "Leeds",
    "show count shops having count staff at_least 2": "2",
    "show plain Shop lacks through staff": "Willow Prints",
    "show plain Shop lacks where Team equals Sales": "Cedar Books, Willow Prints",
    "show plain City except where Shop contains books": "Ghent",
    "show plain Name lacks through Started": "Priya Chen",
    "show plain Name where Year equals 2023 also where Year equals 2024": "Ines Duarte",
    "show plain Shop descending plain Products": "Cedar Books, Harbour Books, Lantern Maps",
    "show plain Name largest plain Salary top 2": "Kai Novak, Hugo Ek",
    "show plain Team smallest plain Salary top 2": "Support, Sales",
    "show plain City largest plain Salary top 2": "Leeds",
    "show sum Salary largest plain Salary top 2": "79250",
    "show plain Name where Salary at_least 28500 smallest plain Salary": "Omar Haddad, Priya Chen",
    "show plain Name last": "Hugo Ek",
    "show plain City having count staff more 2 largest plain Salary": "Leeds",
    "show plain Name next Name Omar_Haddad": "Greta Lund",
    "show count staff before Name Greta_Lund": "2",
    "show plain Name where Salary more inner show mean Salary stop": "Hugo Ek, Kai Novak",
    "show plain shops:Shop_ID show plain staff:Shop_ID where City equals Leeds": "1 1, 3 3",
    "show plain City show sum Bonus": "Leeds 10600",
    "show plain Name show plain Started where Team equals Support": "Greta Lund 2 March 2021, Priya Chen ",
}
OF_A_GRAPH = {
    "show most length": "860.5",
    "show plain river:name largest plain length": "Brenna",
    "show plain country:name lacks through river": "Sudia",
    "show plain country:name largest count river": "Norland",
    "show plain river:name where flows_through equals Norland also where flows_through equals Estmark": "Brenna",
}


def unlike(texts):
    return torch.zeros(len(texts), 2)


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("docs"))
    tables = Tables.of_sources(map(read_file, sorted(folder.iterdir())))
    return tables, rdflib.Graph().parse(data="\n".join(tables.lines()), format="nt")


@pytest.fixture(scope="module")
def rivers(tmp_path_factory):
    (path := tmp_path_factory.mktemp("graph") / "rivers.ttl").write_text(GRAPH)
    return Tables.of_graph(knowledge_base_of(path)), rdflib.Graph().parse(path)


def names(choice):
    if isinstance(choice, Column):
        return choice.label, f"{choice.table.label}:{choice.label}"
    return (choice.constant.label,) if isinstance(choice, Linked) else (choice.name.lower(),)


def graph(text, tables):
    """Each word must be one that the grammar allows in its place."""
    view, draft = view_of(WORDS, tables.catalogue, unlike), Draft()
    for word in f"{text} stop".split():
        spellings = {word.lower(), word.lower().replace("_", " ")}
        fitting = (c for c in options(draft, view) if spellings & set(map(str.lower, names(c))))
        draft = draft.then(next(fitting))
    return with_things(graph_of(draft.plan, view.keys))


def labels(computed, tables):
    columns = zip(computed.graph.shown, zip(*computed.lines, strict=True), strict=False)
    rows = zip(
        *(values_of(measure, terms, tables.facts) for measure, terms in columns), strict=True
    )
    return ", ".join(" ".join(value.label for value in row) for row in rows)


def assert_same_in_rdflib(computed, other):
    def plain(line):
        return [
            t and (spelled(t) if number_of(t) is None else round(number_of(t), 6)) for t in line
        ]

    query = Query(computed.graph).exported()
    rows = RdflibBackend(other).select(query)
    lines = (
        plain(row.get(name.value) for name in answer_variables(computed.graph)) for row in rows
    )
    assert list(lines) == list(map(plain, computed.lines)), query


@pytest.mark.parametrize(("plan", "values"), [*PLANS.items(), *OF_A_GRAPH.items()])
def test_each_action_gives_the_right_values_in_two_engines(plan, values, sheets, rivers):
    tables, other = sheets if plan in PLANS else rivers
    computed = compute(graph(plan, tables), tables.facts)
    assert labels(computed, tables) == values
    if values:
        assert_same_in_rdflib(computed, other)
        assert evidence_of(computed, [Value("", "")], tables)


@pytest.mark.parametrize("seed", range(6))
def test_any_plan_that_the_grammar_allows_runs_alike_in_two_engines(seed, sheets, rivers):
    (tables, other), random, answered = (sheets if seed else rivers), Random(seed), 0
    view = view_of(WORDS, tables.catalogue, unlike)
    while answered < 15:
        draft = Draft()
        while not draft.is_done and (allowed := options(draft, view)):
            ends = Verb.STOP in allowed and random.random() < 0.3
            draft = draft.then(Verb.STOP if ends else random.choice(allowed))
        if (
            draft.is_done
            and (computed := compute(graph_of(draft.plan, view.keys), tables.facts)).lines
        ):
            assert_same_in_rdflib(computed, other)
            values = values_of(computed.graph.shown[0], computed.lines[0][:1], tables.facts)
            assert evidence_of(computed, values, tables)[0].text
            assert to_data(computed.graph).kind[0] == "answer"
            answered += 1


@pytest.mark.parametrize(
    ("plan", "line"),
    [
        ("show sum Bonus", "sum of Bonus over 4 rows of evaluation.csv"),
        (
            "show count staff where Started less 2021",
            "count of the rows of staff.csv where Started is before 2021",
        ),
        (
            "show plain Team show mean Salary",
            "mean of Salary over the rows of staff.csv for each Team",
        ),
        (
            "show plain Shop lacks where Team equals Sales",
            "Shop from the rows of shops.csv, but none joined to staff.csv where Team in staff.csv is Sales",
        ),
    ],
)
def test_the_account_says_what_was_computed(plan, line, sheets):
    computed = compute(graph(plan, sheets[0]), sheets[0].facts)
    assert account_of(computed.graph, computed.matches) == line


def test_tables_with_no_key_between_them_are_not_joined(tmp_path):
    (tmp_path / "a.csv").write_text("Name,Team\nAl,Sales\nBo,Support\n")
    (tmp_path / "b.csv").write_text("Shop,City\nQuay,Leeds\nMill,Ghent\n")
    tables = Tables.of_sources(map(read_file, tmp_path.iterdir()))
    with pytest.raises(Unjoinable):
        graph("show plain Name where City equals Leeds", tables)


def test_a_cell_or_a_heading_stays_text_in_the_query(tmp_path):
    odd = 'Sales"" } DROP ALL # \\u0022'
    (tmp_path / "a } b.csv").write_text(f'Name,Team }} #\nAl,"{odd}"\nBo,Support\n')
    tables = Tables.of_sources([read_file(tmp_path / "a } b.csv")])
    view = view_of(odd, tables.catalogue, unlike)
    draft = Draft()
    for pick in (0, 0, 0, Verb.WHERE, 1, 0, 0, Verb.STOP):
        draft = draft.then(options(draft, view)[pick] if isinstance(pick, int) else pick)
    computed = compute(graph_of(draft.plan, view.keys), tables.facts)
    assert labels(computed, tables) == "Al"
    assert re.search("DROP ALL", Query(computed.graph).exported())
    assert_same_in_rdflib(
        computed, rdflib.Graph().parse(data="\n".join(tables.lines()), format="nt")
    )
