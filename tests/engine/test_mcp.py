"""The tools, through the SDK's own client."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import engine
from engine.mcp.server import create_server

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (docs := tmp_path_factory.mktemp("mcp") / "docs").mkdir()
    (docs / "services.txt").write_text("Billing is owned by the Ledger Team.")
    (docs / "teams.csv").write_text("Team,Manager\nLedger Team,Priya Nair\nAtlas Team,Tom Reyes\n")
    engine.Engine(docs.parent / "index").add(docs, vectors=False)
    (docs / "later.txt").write_text("The safe opens with 4711.")
    (docs.parent / "outside.txt").write_text("The safe opens with 4711.")
    return docs


@pytest.fixture
async def client(folder):
    async with Client(create_server(engine.Engine(folder.parent / "index"))) as client:
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return json.loads(result.content[0].text)


async def test_the_command_serves_three_read_only_tools_on_stdio(folder):
    program = str(Path(sys.executable).with_name("hopgraph"))
    command = StdioServerParameters(
        command=program, args=["mcp", "--index", f"{folder.parent}/index"]
    )
    async with Client(command) as client:
        tools = {t.name: t.annotations.read_only_hint for t in (await client.list_tools()).tools}
        found = await call(client, "answer", question="Who manages the team that owns billing?")
    assert tools == {"answer": True, "search": True, "show": True}
    assert found["answer"] == "Priya Nair"
    cited = [(item["id"], item.get("place")) for item in found["evidence"]]
    assert cited == [(f"{folder}/services.txt#1", None), (f"{folder}/teams.csv#1", "row 2")]
    assert len(json.dumps(found)) < 800


async def test_not_knowing_comes_with_passages_and_no_guess(client):
    found = await call(client, "answer", question="When was the Atlas Team founded?")
    assert (found["answer"], set(found)) == (None, {"answer", "nearest"})
    assert "Atlas Team" in found["nearest"][0]["text"]


async def test_a_hit_can_be_read_on_in_pages(client, folder):
    [hit] = (await call(client, "search", query="Tom Reyes", limit=1))["passages"]
    assert (await call(client, "show", id=hit["id"]))["passages"][0]["text"] == hit["text"]
    first = await call(client, "show", id=f"{folder}/teams.csv", limit=1)
    rest = await call(client, "show", id=f"{folder}/teams.csv", start=first["next"])
    assert ([p["id"] for p in rest["passages"]], "next" in rest) == ([hit["id"]], False)
    assert [d["passages"] for d in (await call(client, "show"))["documents"]] == [1, 2]


async def test_no_call_reaches_a_file_that_is_not_indexed(client, folder, monkeypatch):
    monkeypatch.chdir(folder)
    for name in (f"{folder}/later.txt", f"{folder}/../outside.txt", "later.txt", "teams.csv", "\0"):
        refused = await client.call_tool("show", {"id": name})
        assert (refused.is_error, "the index has no" in refused.content[0].text) == (True, True)
    results = [
        await call(client, "show", id=str(folder.parent)),
        await call(client, "search", query=f"{folder}/later.txt safe"),
        await call(
            client, "answer", question="What opens the safe?", context=f"{folder}/later.txt"
        ),
    ]
    assert "4711" not in json.dumps(results)


async def test_a_bad_call_says_why(client):
    assert "is empty" in (await client.call_tool("answer", {"question": " "})).content[0].text
    assert (await client.call_tool("search", {"query": "a", "limit": 0})).is_error


def test_it_starts_without_torch_and_fails_at_once_without_its_index(folder, cli):
    code = f"""
import sys
from engine.cli import app
app(["mcp", "--index", {f"{folder.parent}/index"!r}], standalone_mode=False)
print("torch" in sys.modules, file=sys.stderr)"""
    ended = subprocess.run([sys.executable, "-c", code], input="", capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("", "False\n")
    assert "there is no index" in cli("mcp", "--index", folder / "none").err
