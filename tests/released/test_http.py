"""A client written against dafbeab's docs/http.md, and a real `hopgraph serve`."""

import httpx
import pytest

from tests.servers import hopgraph_process

FACT = "Who played Princess Leia in Star Wars?"
GIVEN = {"question": "Who left?", "context": "Maria left at noon."}


@pytest.fixture(scope="module")
def server():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("HOPGRAPH_INDEX", raising=False)
        patch.setenv("HOPGRAPH_TOKEN", "sesame")
        options = {"headers": {"Authorization": "Bearer sesame"}, "timeout": 90, "trust_env": False}
        with (
            hopgraph_process("--host", "127.0.0.1", "--queue", "4") as url,
            httpx.Client(base_url=url, **options) as client,
        ):
            yield client


def test_answer(server):
    reply = server.post("/answer", json=GIVEN | {"id": 3, "min_confidence": 0, "graphs": True})
    assert (reply.json()["id"], reply.json()["answer"]) == (3, "Maria")
    assert reply.json()["graphs"].keys() >= {"cognitive", "links"}
    assert "graphs" not in server.post("/answer", json={"question": FACT}).json()


@pytest.mark.parametrize("name", ["cognitive", "links", "semantic", "concepts"])
def test_graphs(server, name):
    asked, word = ({"question": FACT}, "Leia") if name == "semantic" else (GIVEN, "left")
    assert server.post(f"/graphs/{name}", json=asked).json()["nodes"]
    for form in ("text", "json", "dot", "graphml", "html"):
        assert word in server.post(f"/graphs/{name}", params={"format": form}, json=asked).text


def test_text2sparql(server):
    reply = server.get("/text2sparql", params={"dataset": "d", "question": FACT}).json()
    assert (reply["dataset"], reply["question"]) == ("d", FACT)
    assert "Leia" in reply["query"]


def test_health_the_schema_and_the_page(server):
    assert server.get("/health").json().items() >= {"status": "ok", "queued": 0}.items()
    assert "/answer" in server.get("/openapi.json").json()["paths"]
    assert "<html" in server.get("/", params={"q": FACT}).text


@pytest.mark.parametrize(
    ("status", "request_"),
    [
        (401, {"json": GIVEN, "headers": {"Authorization": "Bearer wrong"}}),
        (413, {"json": GIVEN | {"context": "a" * 1_000_001}}),
        (422, {"json": {"question": ""}}),
        (422, {"json": GIVEN | {"index": "elsewhere"}}),
    ],
)
def test_errors(server, status, request_):
    reply = server.post("/answer", **request_)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])
