"""A real Virtuoso, with Debian's limits, and more rows than it will sort or send at once."""

import pytest

import engine
from kb.errors import ServiceError
from kb.rdf.endpoint import Endpoint
from kb.rdf.knowledge_base import Facts
from kb.rdf.vocabulary import PlainRdf
from tests.servers import virtuoso_serving
from tests.shop import GRAPH

PAIRS = 10_500
NEXT = "SELECT ?s ?o WHERE { ?s <urn:x:next> ?o }"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("virtuoso")
    chain = "".join(f"<urn:x:n{n}> <urn:x:next> <urn:x:n{n + 1}> .\n" for n in range(PAIRS))
    (turtle := folder / "graph.ttl").write_text(GRAPH + chain)
    with virtuoso_serving(turtle, folder) as address:
        yield address


def test_a_scan_goes_past_its_limits(url):
    assert len({row["s"] for row in Endpoint(url).scan(NEXT)}) == PAIRS


def test_a_capped_result_is_an_error(url):
    with pytest.raises(ServiceError, match="cut a result off at 10,000 rows"):
        Endpoint(url).select(NEXT)


def test_queries_that_are_capped_only_together_are_sent_apart(url):
    found = Facts(Endpoint(url), PlainRdf()).select_each([f"{NEXT} LIMIT 4000"] * 3)
    assert list(map(len, found)) == [4000] * 3


def test_a_count_that_ran_out_of_time_is_an_error(url):
    pairs = "?a <urn:x:next> ?b . ?c <urn:x:next> ?d FILTER(STRLEN(CONCAT(STR(?a), STR(?d))) > 20)"
    with pytest.raises(ServiceError, match=r"only part of a result: .*incomplete"):
        Endpoint(f"{url}?timeout=1000").select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {pairs} }}")


def test_its_explanation_is_passed_on(url):
    with pytest.raises(ServiceError, match=r"HTTP 400 .*SP030.*syntax error"):
        Endpoint(url).select("SELECT WHAT")


def test_its_labels_are_added_and_it_answers_as_the_same_graph_in_a_file(url, tmp_path):
    (tmp_path / "rivers.ttl").write_text(GRAPH)
    questions = [
        "How many rivers are there?",
        "What is the average length of the rivers?",
        "Which river is the longest?",
        "How many rivers flow through each country?",
    ]
    with engine.Engine(tmp_path / "a") as embedded, engine.Engine(tmp_path / "b") as served:
        embedded.add(tmp_path / "rivers.ttl")
        served.add(endpoint=url)
        assert served.info()["endpoint_names"] > PAIRS
        ours, theirs = (
            [answer.text for answer in qa.answer_many(questions, min_confidence=0)]
            for qa in (embedded, served)
        )
    assert (theirs, ours[0]) == (ours, "3")
