import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
import rdflib
from fastapi.testclient import TestClient

import engine
from engine.demo import EXAMPLES, FACTS
from engine.server.app import create_app
from tests.servers import hopgraph_serving

JSON = {"Content-Type": "application/json"}


def client(qa=None, **options):
    return TestClient(create_app(qa or engine.Engine(), **options), "http://127.0.0.1:8000")


def test_an_answer_over_http_is_the_answer_in_python():
    reply = client().post("/answer", json={"question": EXAMPLES[0], "id": "q1"}).json()
    assert reply | {"seconds": 0} == engine.answer(EXAMPLES[0], id="q1").to_dict() | {"seconds": 0}


def test_graphs_and_openapi():
    assert (
        client().post("/graphs/links?format=dot", json={"question": "Rhine?"}).text[:7] == "digraph"
    )
    assert "/text2sparql" in client().get("/openapi.json").json()["paths"]


@pytest.mark.parametrize(("question", "rows"), [(EXAMPLES[2], 2), ("zzyzx?", 0)])
def test_text2sparql_always_gives_a_query(question, rows):
    reply = client().get("/text2sparql", params={"dataset": "d", "question": question}).json()
    assert (reply["dataset"], reply["question"]) == ("d", question)
    assert len(rdflib.Graph().parse(FACTS).query(reply["query"])) == rows


def test_a_new_generation_is_seen_without_a_restart(tmp_path):
    engine.Engine(tmp_path / "i").add({"text": "The van is green."})
    server, asked = client(engine.Engine(tmp_path / "i")), {"question": "Who signed the lease?"}
    assert server.post("/answer", json=asked).json()["answer"] is None
    engine.Engine(tmp_path / "i").add({"text": "The lease was signed by Ingrid Aas."})
    assert server.post("/answer", json=asked).json()["answer"] == "Ingrid Aas"


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({"question": ""}, 422, "empty"),
        ({}, 422, "question"),
        ({"question": "Who?", "index": "elsewhere"}, 422, "index"),
        ({"question": "Who?", "weights": "elsewhere"}, 422, "weights"),
        ({"question": "Who?", "context": [{"path": "a.txt"}]}, 422, "needs"),
        ({"question": "Who?", "context": "a" * 1_000_001}, 413, "larger"),
    ],
)
def test_a_bad_request_gets_a_reason(body, status, reason):
    reply = client().post("/answer", json=body)
    assert reply.status_code == status
    assert reason in reply.json()["error"]


def test_a_body_of_unstated_length_is_limited_too():
    chunks, headers = iter([b" " * 600_000] * 2), {"Content-Type": "application/json"}
    assert client().post("/answer", content=chunks, headers=headers).status_code == 413


def test_a_context_is_text_even_if_it_names_a_file(tmp_path):
    (tmp_path / "a.txt").write_text("Ingrid Aas signed.")
    asked = {"question": "Who signed?", "context": str(tmp_path / "a.txt")}
    assert "Ingrid" not in client().post("/answer", json=asked).text


def test_without_a_token_only_loopback_names_are_served(cli):
    hosts = {
        "localhost:1": 200,
        "[::1]:1": 200,
        "127.0.0.1": 200,
        "localhost.example": 400,
        "": 400,
    }
    assert {h: client().get("/health", headers={"Host": h}).status_code for h in hosts} == hosts
    assert "HOPGRAPH_TOKEN" in cli("serve", "--host", "0.0.0.0").err


def test_with_a_token_only_the_page_and_health_are_open():
    server = client(token="sesame")
    statuses = {
        "/": 200,
        "/health": 200,
        "/page/page.js": 200,
        "/about": 401,
        "/openapi.json": 401,
    }
    assert {path: server.get(path).status_code for path in statuses} == statuses
    for token, status in (("sesam", 401), ("sesame", 200)):
        headers = {"Authorization": f"Bearer {token}"}
        assert server.post("/answer", json={"question": "x"}, headers=headers).status_code == status


def test_a_document_is_shown_in_runs_and_only_from_the_index(tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "Desk,Floor\n" + "".join(f"D{n},1\n" for n in range(30))
    )
    (qa := engine.Engine(tmp_path / "i")).add(file, vectors=False)
    (tmp_path / "link.csv").symlink_to(file)

    def show(**body):
        return client(qa).post("/show", json={"id": str(file), "limit": 4} | body).json()

    middle, end = show(around=f"{file}#11"), show(start=28)
    assert [p["row"] for p in middle["passages"]] == [10, 11, 12, 13]
    assert (middle["start"], middle["has_more"], len(end["passages"]), end["has_more"]) == (
        8,
        True,
        2,
        False,
    )
    assert "has no passage" in show(around="other")["error"]
    for name in (__file__, str(tmp_path / "link.csv"), "~", "\0"):
        assert "the index has no" in show(id=name)["error"]


def test_a_fact_names_the_file_that_states_it(tmp_path):
    (tmp_path / "other.nt").write_text("<urn:x:Depot> <urn:x:manager> <urn:x:Tom> .")
    (qa := engine.Engine(tmp_path / "i")).add(FACTS, tmp_path / "other.nt")
    asked = {EXAMPLES[2]: FACTS, "Who is the manager of Depot?": tmp_path / "other.nt"}
    for question, file in asked.items():
        evidence = client(qa).post("/answer", json={"question": question}).json()["evidence"]
        assert {fact["source"] for fact in evidence} == {str(file)}


def test_a_full_queue_says_so_and_health_does_not_wait():
    started, go_on = threading.Event(), threading.Event()

    class Slow:
        def answer(self, question, **_):
            started.set()
            go_on.wait()
            return engine.Answer(question=question)

    with client(Slow(), queue_length=1) as server, ThreadPoolExecutor() as pool:
        first = pool.submit(server.post, "/answer", json={"question": "One?"})
        started.wait()
        second, health = server.post("/answer", json={"question": "Two?"}), server.get("/health")
        go_on.set()
        assert (first.result().status_code, second.status_code) == (200, 503)
    assert "busy" in second.json()["error"]
    assert health.json() == {"status": "ok", "queued": 1}


def test_the_question_of_a_client_that_has_gone_is_not_answered(monkeypatch):
    monkeypatch.setattr("engine.server.queue.AT_ONCE", 1)
    answered, go_on = [], threading.Event()

    class Slow:
        def answer(self, question, **_):
            answered.append(question)
            go_on.wait()
            return engine.Answer(question=question)

    def until_queued(count):
        while http.get("health").json()["queued"] != count:
            assert time.monotonic() < deadline

    deadline = time.monotonic() + 60
    with (
        hopgraph_serving(Slow()) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as http,
        ThreadPoolExecutor() as pool,
    ):
        try:
            pool.submit(http.post, "answer", json={"question": "One?"})
            until_queued(1)
            with closing(HTTPConnection(url.split("/")[2])) as leaving:
                leaving.request("POST", "/answer", '{"question": "Two?"}', JSON)
                until_queued(2)
            until_queued(1)
        finally:
            go_on.set()
        assert http.post("answer", json={"question": "Three?"}).status_code == 200
    assert answered == ["One?", "Three?"]


def test_the_pages_files_have_their_types_whatever_the_system_says(monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda _: ("text/plain", None))
    paths = ["/", "/page/page.js", "/viewer/viewer.js", "/viewer/viewer.css"]
    types = [client().get(path).headers["content-type"].partition(";")[0] for path in paths]
    assert types == ["text/html", "text/javascript", "text/javascript", "text/css"]
