"""The contract of `SparqlBackend`, which every backend passes, and what goes wrong over HTTP."""

import json

import pyoxigraph
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode

from engine.demo import FACTS
from kb.errors import ServiceError
from kb.rdf import endpoint
from kb.rdf.backend import OxigraphBackend, RdflibBackend
from kb.rdf.endpoint import Endpoint
from kb.rdf.knowledge_base import Facts
from kb.rdf.linking import link
from kb.rdf.name_index import NameIndex
from kb.rdf.names import gather_names
from kb.rdf.remote_names import ExactLabels, WikibaseSearch
from kb.rdf.terms import comment, written
from kb.rdf.wikibase import Wikibase, detect_vocabulary
from tests.servers import free_port, oxigraph_serving, replying, virtuoso_serving

SPAIN = NamedNode("http://www.wikidata.org/entity/Q29")
JSON = {"Content-Type": "application/sparql-results+json"}
NO_ROWS = b'{"results": {"bindings": []}}'


def embedded(turtle):
    store = pyoxigraph.Store()
    store.load(turtle, pyoxigraph.RdfFormat.TURTLE)
    return OxigraphBackend(store)


@pytest.fixture(scope="module", params=["embedded", "rdflib", "endpoint", "virtuoso"])
def backend(request, tmp_path_factory):
    if request.param == "embedded":
        yield embedded(FACTS.read_text())
    elif request.param == "rdflib":
        yield RdflibBackend(rdflib.Graph().parse(FACTS))
    else:
        serving = virtuoso_serving if request.param == "virtuoso" else oxigraph_serving
        with serving(FACTS, tmp_path_factory.mktemp("store")) as url:
            yield Endpoint(url)


def test_rows_have_typed_terms_and_no_unbound_ones(backend):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    optional = f"OPTIONAL {{ {SPAIN} <urn:x:p> ?none }}"
    query = f"SELECT ?name ?none WHERE {{ {SPAIN} {label} ?name {optional} }}"
    assert backend.select(query) == [{"name": Literal("Spain", language="en")}]


def test_ask(backend):
    assert [backend.ask(f"ASK {{ {node} ?p ?o }}") for node in (SPAIN, "<urn:x:a>")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("columns", ["?p ?o", "*"])
def test_a_scan_misses_no_row(backend, monkeypatch, columns):
    monkeypatch.setattr(endpoint, "_PAGE", 7)
    query = f"SELECT {columns} WHERE {{ {SPAIN} ?p ?o }}"
    assert sorted(map(str, backend.scan(query))) == sorted(map(str, backend.select(query)))


def test_batched_queries_keep_their_rows_apart(backend):
    queries = [f"SELECT ?n WHERE {{ VALUES ?n {{ {n} }} FILTER(?n != 3) }}" for n in range(10)]
    found = Facts(backend, Wikibase()).select_each(queries)
    assert [[int(row["n"].value) for row in rows] for rows in found] == [
        [n] * (n != 3) for n in range(10)
    ]


@given(text=st.text(alphabet="\"'\\{}#\n\r<>. uU0A2é", max_size=14))
def test_text_stays_text_in_a_query_and_its_comments(backend, text):
    query = f"SELECT ?t WHERE {{ {comment(text)}\n BIND({written(Literal(text), {})} AS ?t) }}"
    assert backend.select(query) == [{"t": Literal(text)}]


def test_the_vocabulary_is_detected_and_labels_are_found_without_an_index(backend):
    facts = Facts(backend, detect_vocabulary(backend))
    assert isinstance(facts.vocabulary, Wikibase)
    assert [thing.term for thing in ExactLabels(facts).called(["spain"])["spain"]] == [SPAIN]


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("where was jose maria aznar born?", "José María Aznar"),
        ("What is the USA's capital?", "United States"),
        ("who is carrie fishers father", "Carrie Fisher"),
        ("Who is Ms. Fisher?", "Carrie Fisher"),
        ("Which albums are there?", "album"),
    ],
)
def test_linking_forgives_how_a_name_is_typed(question, label):
    graph = embedded(FACTS.read_text())
    names = NameIndex.build(gather_names(graph, Wikibase()))
    assert label in [linked.thing.names[0] for linked in link(question, names)]


def test_plain_rdf_is_named_by_any_label_or_by_its_local_name():
    graph = embedded("""<urn:x:a> <http://xmlns.com/foaf/0.1/name> "Ann" ; <urn:x:city> "Lyon" ;
        <urn:x:worksAt> <http://example.org/Acme_Corp> ; <http://schema.org/name> "Anne"@fr .""")
    names = {thing.names for thing in gather_names(graph, detect_vocabulary(graph))}
    assert names == {("Ann",), ("Lyon",), ("Acme Corp",)}


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((200, {"Content-Type": "text/html"}, b"<html>Hello</html>"), "HTML"),
        ((200, JSON, b'{"results": {"bindings": [{"a"'), "cut-off"),
        ((200, JSON | {"Content-Length": "99"}, b'{"results"'), "cut-off|broke off"),
        ((200, JSON, b'{"error": "no"}'), "no SPARQL result"),
        ((500, {}, b"No such\n graph.\x1b[2J"), "HTTP 500 .*: No such graph.[^\x1b]*$"),
        ((500, {}, b"<html>"), "Internal Server Error$"),
        ((206, JSON, NO_ROWS), "only part"),
        ((307, {"Location": "ftp://127.0.0.1/"}, b""), "less safe"),
        ((403, {}, b""), "403"),
        ((429, {"Retry-After": "3600"}, b""), "busy"),
        (2, "timed out"),
    ],
)
def test_a_bad_reply_is_an_error_that_names_the_address(reply, reason):
    with (
        replying(lambda _: reply) as (url, requests),
        pytest.raises(ServiceError, match=f"{url}.*({reason})"),
    ):
        Endpoint(url, timeout=1).select("SELECT ?s WHERE { ?s ?p ?o }")
    assert len(requests) == 1


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_keeps_the_query(status):
    moved, found = (status, {"Location": "/new"}, b""), (200, JSON, b'{"boolean": true}')
    with replying(lambda path: found if path == "/new" else moved) as (url, requests):
        assert Endpoint(url).ask("ASK {}")
    assert [(r.command, r.body) for r in requests] == [("POST", b"query=ASK+%7B%7D")] * 2


def test_a_429_is_tried_again():
    replies = iter([(429, {"Retry-After": "0"}, b""), (200, JSON, b'{"boolean": true}')])
    with replying(lambda _: next(replies)) as (url, _):
        assert Endpoint(url).ask("ASK {}")


def test_a_server_that_is_down_is_named():
    url = f"http://127.0.0.1:{free_port()}/query"
    with pytest.raises(ServiceError, match=f"cannot reach {url}"):
        Endpoint(url).ask("ASK {}")


def test_entity_search_is_sent_mentions_and_the_contact(monkeypatch):
    def respond(path):
        hits = [{"concepturi": SPAIN.value}] if "search=Spain&" in path else []
        return 200, {}, json.dumps({"search": hits}).encode()

    monkeypatch.setenv("HOPGRAPH_CONTACT", "me@example.org")
    with replying(respond) as (url, requests):
        search = WikibaseSearch(Facts(embedded(FACTS.read_text()), Wikibase()), url)
        assert [linked.thing.term for linked in link("Who rules Spain?", search)] == [SPAIN]
    assert all("(me@example.org)" in request.headers["User-Agent"] for request in requests)


@pytest.mark.parametrize(("code", "said"), [("ratelimited", "busy"), ("denied", "refused")])
def test_an_error_of_entity_search_is_not_taken_for_no_results(code, said):
    reply = (200, {"Retry-After": "0"}, json.dumps({"error": {"code": code}}).encode())
    with replying(lambda _: reply) as (url, _), pytest.raises(ServiceError, match=said):
        WikibaseSearch(Facts(embedded(""), Wikibase()), url).called(["Spain"])
