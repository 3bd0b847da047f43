from decimal import Decimal

import pyoxigraph
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from engine.demo import FACTS
from engine.facts.execute import execute, result_of, spelled
from graphs.semantic import actions, sparql
from graphs.semantic.data import to_data
from graphs.semantic.structure import Entity, Relation, SemanticGraph
from kb.rdf.backend import OxigraphBackend, RdflibBackend
from kb.rdf.knowledge_base import Facts
from kb.rdf.wikibase import Wikibase
from kb.text.names import Span

WD = "http://www.wikidata.org/entity/"
STORE = pyoxigraph.Store()
STORE.load(path=FACTS)
EMBEDDED = Facts(OxigraphBackend(STORE), Wikibase())
SECOND_ENGINE = Facts(RdflibBackend(rdflib.Graph().parse(FACTS)), Wikibase())


def thing(number, label='a "label" }\n# \\u000A'):
    return Entity(NamedNode(f"{WD}Q{number}"), label, Span(number, number + 1))


def relation(number):
    return Relation(NamedNode(f"{WD}P{number}"), "a { relation")


def edge(entity, property, forward=True):
    return actions.ae(SemanticGraph(), thing(entity), relation(property), forward=forward)


PREMIERS, CAST, RECORDS = edge(844587, 39, False), edge(17738, 161), edge(26876, 175, False)
ALBUMS = actions.of_class(RECORDS, thing(482994), relation(31), deep=True)
POPULATION = edge(2807, 1082)
GRAPHS = {
    "José Luis Rodríguez Zapatero, Mariano Rajoy": actions.ac_year(PREMIERS, 2011),
    "Pedro Sánchez": actions.ac_year(PREMIERS, 2020),
    "José María Aznar": actions.am(PREMIERS, relation(580), descending=False, of_statement=True),
    "Carrie Fisher": actions.ac(CAST, relation(453), thing(51797)),
    "Han Solo": actions.ac_answer(CAST, relation(453), thing(81328)),
    "Taylor Swift": actions.am(ALBUMS, relation(577), descending=False, of_statement=False),
    "Fearless": actions.dated(ALBUMS, relation(577), 2008),
    "Modesto": actions.ae_through(edge(17738, 57), relation(19), forward=True),
    "2014-08": edge(17544624, 577),
    "1977-05-25": edge(17738, 577),
    "3300000": POPULATION,
    "3": actions.count(ALBUMS),
    "0": actions.count(edge(29, 57)),
    "yes": actions.ask(CAST, thing(81328), thing(108941)),
    "no": actions.ask_number(POPULATION, "<", Decimal("1e6")),
}


@pytest.mark.parametrize(("expected", "graph"), GRAPHS.items(), ids=GRAPHS)
def test_each_action_means_what_it_says(expected, graph):
    result = result_of(graph, EMBEDDED)
    assert ", ".join(sorted(value.label for value in result.values)) == expected
    stated = {(q.subject.value, q.predicate.value, q.object.value) for q in STORE}
    assert {(fact.subject, fact.predicate, fact.object) for fact in result.evidence} <= stated
    assert bool(result.evidence) == (expected != "0")


STEPS = [
    *(
        lambda g, p=p, f=f: actions.ae_through(g, relation(p), forward=f)
        for p in (19, 27)
        for f in (True, False)
    ),
    *(
        lambda g, d=d: (
            actions.am(g, relation(569), descending=d, of_statement=False)
            if g.descending is None
            else g
        )
        for d in (True, False)
    ),
    lambda g: actions.ae(g, thing(185088), relation(102), forward=False),
    lambda g: actions.of_class(g, thing(5), relation(31), deep=True),
]
ENDINGS = [lambda g: g, lambda g: g, actions.count, actions.ask]
SELECTS = [PREMIERS, CAST, ALBUMS, POPULATION, actions.ac_year(PREMIERS, 2004), GRAPHS["Han Solo"]]


@given(
    st.sampled_from(SELECTS), st.lists(st.sampled_from(STEPS), max_size=2), st.sampled_from(ENDINGS)
)
def test_an_exported_query_gives_the_same_values_in_rdflib(graph, steps, ending):
    for step in (*steps, ending):
        graph = step(graph)
    results = (execute(graph, facts) for facts in (EMBEDDED, SECOND_ENGINE))
    ours, theirs = (
        found if isinstance(found, str) else list(map(spelled, found)) for found in results
    )
    assert ours == theirs


def test_a_result_that_is_cut_says_so(monkeypatch):
    for module in ("graphs.semantic.sparql", "engine.facts.execute"):
        monkeypatch.setattr(f"{module}.MAX_VALUES", 2)
    result = result_of(CAST, EMBEDDED)
    assert (len(result.values), result.truncated) == (2, True)


def test_each_prefix_is_declared_once_and_labels_are_comments():
    query = sparql.to_sparql(
        actions.ae(
            SemanticGraph(),
            thing(29, "Spain"),
            relation(36)._replace(label="capital"),
            forward=True,
        ),
        Wikibase(),
    )
    assert [line.split()[1] for line in query.splitlines() if line.startswith("PREFIX")] == [
        "wd:",
        "wdt:",
    ]
    assert "\n  wd:Q29 wdt:P36 ?answer .  # Spain, capital\n" in query


def test_a_qualifier_hangs_from_its_relation():
    data = to_data(GRAPHS["Carrie Fisher"])
    edges = {(data.kind[a], data.kind[b]) for a, b in data.edge_index.T.tolist()}
    one_way = {
        ("entity", "relation"),
        ("relation", "answer"),
        ("relation", "qualifier"),
        ("qualifier", "entity"),
    }
    assert edges == one_way | {(b, a) for a, b in one_way}
