import json
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

import engine
from engine.server.app import create_app

HANDBOOK = """# Handbook
## Starting
New staff have an introductory period of ninety days.
## Parking
The garage is closed on Sundays.
## Lunch
The canteen serves soup until two.
"""
KEYS = ["id", "document", "file", "title", "headings", "page", "row", "text", "score"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    (folder / "handbook.md").write_text(HANDBOOK)
    (folder / "desks.csv").write_text("Desk,Floor\n" + "".join(f"D{n},{n}\n" for n in range(90)))
    engine.Engine(folder / "index").add(folder / "handbook.md", folder / "desks.csv")
    return folder / "index"


def test_a_passage_is_found_by_its_meaning_and_a_row_by_its_word(index):
    qa = engine.Engine(index)
    hits = qa.search("how long is probation", limit=3)
    assert (list(hits[0]), hits[0]["headings"], len(hits)) == (KEYS, ["Starting"], 3)
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert qa.search("D57")[0]["row"] == 59


def test_a_limit_may_exceed_what_a_question_is_offered(index):
    assert len({hit["id"] for hit in engine.Engine(index).search("desk floor", 80)}) == 80


def test_the_command_python_and_http_agree(index, cli):
    hits = engine.Engine(index).search("garage", 2)
    printed = cli("search", "garage", "--index", index, "--limit", 2, "--json").out
    assert list(map(json.loads, printed.splitlines())) == hits
    server = TestClient(create_app(engine.Engine(index)), "http://127.0.0.1")
    assert server.post("/search", json={"query": "garage", "limit": 2}).json() == {"passages": hits}
    assert "handbook.md#2, Parking" in cli("search", "garage", "--index", index).out


def test_no_reader_is_loaded(index):
    code = f"""
import engine
from engine.models.shared import shared_models
assert engine.Engine({str(index)!r}).search("garage")
print(*vars(shared_models(None, "cpu")[0]))"""
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert {"retriever", "encoder", "decoder", "reader"} & set(loaded.split()) == {"retriever"}


@pytest.mark.parametrize("query", ['title:"soup', "soup AND (", "*", "[b]soup[/b] \x1b[2J"])
def test_a_query_is_only_words(index, cli, query):
    done = cli("search", query, "--index", index)
    assert (done.code, "\x1b" in done.out) == (0, False)
    assert "soup" not in query or "canteen" in done.out.splitlines()[1]


@pytest.mark.parametrize(("query", "limit"), [(" ", 1), (None, 1), ("soup", 0), ("soup", "3")])
def test_a_bad_search_is_refused(index, query, limit):
    with pytest.raises(engine.HopgraphError, match=r"query|limit"):
        engine.Engine(index).search(query, limit)


def test_facts_alone_have_no_passages_and_a_context_has_its_own(tmp_path, cli):
    (tmp_path / "a.nt").write_text("<urn:x:a> <urn:x:b> <urn:x:c> .")
    engine.Engine(tmp_path / "i").add(tmp_path / "a.nt")
    done = cli("search", "a", "--index", tmp_path / "i")
    assert (done.code, done.out, done.err) == (0, "", "No passage matches.\n")
    given = engine.Engine(context="The van is green.")
    assert [p["text"] for p in given.search("van") + given.show()] == ["The van is green."] * 2
