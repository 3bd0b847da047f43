"""Numbers and text in one column. Sorted as they are, Oxigraph would abort the process."""

from random import Random

import pytest
from pyoxigraph import Literal, NamedNode, Quad, Store

from engine.facts.compute import compute
from engine.facts.execute import result_of
from graphs.semantic import actions
from graphs.semantic.structure import Entity, Relation, SemanticGraph
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import XSD, Sort
from kb.rdf.vocabulary import PlainRdf
from kb.readers.files import read_file
from kb.tables.source import Tables
from kb.text.names import Span
from tests.graphs.test_plans import graph, labels

NUMBERS, CODES = list(range(1, 301)), [f"{number}/B-{number % 7}" for number in range(1, 400, 5)]
HOUSE, ROOM, SIZE = (NamedNode(f"urn:x:{name}") for name in ("house", "room", "size"))
ROOMS = actions.ae(
    SemanticGraph(), Entity(HOUSE, "house", Span(0, 1)), Relation(ROOM, "room"), forward=True
)


def shuffled(values):
    return Random(0).sample(values, len(values))


def facts_of(triples):
    (store := Store()).extend(Quad(*triple) for triple in triples)
    return Facts(OxigraphBackend(store), PlainRdf())


def largest(sizes, sort):
    rooms = {NamedNode(f"urn:x:room{n}"): size for n, size in enumerate(shuffled(sizes))}
    stated = [(HOUSE, ROOM, room) for room in rooms] + [(r, SIZE, s) for r, s in rooms.items()]
    ranked = actions.am(ROOMS, Relation(SIZE, "size", sort), descending=True, of_statement=False)
    [value] = result_of(ranked, facts_of(stated)).values
    return rooms[NamedNode(value.value)].value


def test_a_column_lists_its_numbers_and_then_its_text(tmp_path):
    rows = (f"guest {n},{room}" for n, room in enumerate(shuffled(NUMBERS + CODES)))
    (path := tmp_path / "guests.csv").write_text("\n".join(["Guest,Room", *rows]))
    tables = Tables.of_sources([read_file(path)])
    listed = labels(compute(graph("show plain Room", tables), tables.facts), tables)
    assert listed.split(", ") == [*map(str, NUMBERS), *sorted(CODES)]


def test_so_does_a_relation():
    facts = facts_of((HOUSE, ROOM, Literal(room)) for room in shuffled(NUMBERS + CODES))
    listed = [value.label for value in result_of(ROOMS, facts).values]
    assert listed == [*map(str, NUMBERS), *sorted(CODES)]


def test_text_is_never_the_largest_number():
    assert largest(list(map(Literal, [*NUMBERS, *CODES, "n/a"])), Sort.NUMBER) == "300"


@pytest.mark.parametrize(("year", "latest"), [(1999, "2005-01-01"), (2010, "2010")])
def test_a_number_among_dates_is_a_year(year, latest):
    date = Literal("2005-01-01", datatype=NamedNode(f"{XSD}date"))
    assert largest([date, Literal(year)], Sort.DATE) == latest
