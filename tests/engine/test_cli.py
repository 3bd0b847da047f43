import io
import json
import subprocess
import sys

import pytest

from engine.demo import EXAMPLES, PASSAGES
from tests.servers import replying

QUESTION = EXAMPLES[0]


def test_ask_shows_the_answer_and_marks_the_chain(cli):
    result = cli("ask", QUESTION)
    assert result.out.startswith("Todd Phillips  (confidence 0.")
    assert result.out.index("[Old School]") < result.out.index("[Todd Phillips]")
    assert "bundled demo" in result.err


def test_a_batch_goes_on_after_a_bad_line(cli, jsonl):
    lines = [
        {"id": 1, "question": ""},
        {"id": 2, "question": "Who left?", "context": "Maria left at noon."},
    ]
    result = cli("ask", "--batch", jsonl("q.jsonl", lines), "--json")
    bad, good = map(json.loads, result.out.splitlines())
    assert (result.code, bad["id"], good["answer"]) == (1, 1, "Maria")
    assert "q.jsonl, line 1" in bad["error"]


def test_the_prompt_answers_each_line(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{QUESTION}\n\nzzyzx\nquit\nWho?\n"))
    answers = [json.loads(line)["answer"] for line in cli("ask", "--json").out.splitlines()]
    assert answers == ["Todd Phillips", None]


def test_a_documents_markup_stays_text(cli, tmp_path):
    (tmp_path / "c.txt").write_text("The [bold]lease[/bold] \x1b[2J was signed by Ingrid Aas.")
    shown = cli("ask", "Who signed the lease?", "--context", tmp_path / "c.txt").out
    assert "[bold]lease[/bold]" in shown
    assert "\x1b" not in shown


def test_sparql_prints_only_the_query(cli):
    query = cli("sparql", "Who played Princess Leia in Star Wars?").out
    assert query.startswith("PREFIX")
    assert "# character role, Princess Leia" in query


@pytest.mark.parametrize(
    ("name", "form", "sign"),
    [
        ("cognitive", "text", "[0] "),
        ("cognitive", "html", "showGraph"),
        ("links", "json", '"paths"'),
        ("semantic", "dot", "digraph"),
        ("concepts", "graphml", "<graphml"),
    ],
)
def test_graph_prints_the_graph_and_format_asked_for(cli, name, form, sign):
    question = EXAMPLES[2] if name == "semantic" else QUESTION
    shown = cli("graph", name, question, "--format", form).out
    assert sign in shown
    assert ("Spain" if name == "semantic" else "film") in shown


def test_the_concepts_of_a_word_are_shown_with_weights_that_sum_to_one(cli, tmp_path):
    (tmp_path / "c.txt").write_text("The senate voted to ban imports of timber after the drought.")
    asked = ["What did lawmakers prohibit?", "--context", tmp_path / "c.txt", "--format", "json"]
    graph = json.loads(cli("graph", "concepts", *asked).out)
    nodes = graph["nodes"]
    edges = [edge for edge in graph["edges"] if nodes[edge["source"]]["label"] == "ban"]
    reached = {nodes[edge["target"]]["label"]: nodes[edge["target"]] for edge in edges}
    assert (reached["ban.v.01"]["kind"], reached["none of these"]["kind"]) == (
        "concept",
        "sentinel",
    )
    assert "prohibit" in reached["ban.v.02"]["gloss"]
    assert sum(edge["weight"] for edge in edges) == pytest.approx(1, abs=0.01)


def scored_both_ways(cli, shared, gold, answers, limit, *options):
    options = ["--limit", limit, "--answers", answers, "--min-confidence", 0, *options]
    ours = json.loads(cli("eval", gold, *options).out)
    scorer = [sys.executable, shared / "tools/score.py", "score", gold, answers, "--limit", limit]
    return ours, json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)


def test_eval_of_text_agrees_with_the_independent_scorer(cli, shared, tmp_path):
    gold = shared / "data/hotpotqa/train.jsonl.gz"  # it has sentence labels, which tune has not
    ours, theirs = scored_both_ways(cli, shared, gold, tmp_path / "a.jsonl", "6", "--own-context")
    assert ours == pytest.approx(theirs, abs=0.11)
    assert min(ours["f1"], ours["recall@2"], ours["support_f1"]) >= 50


@pytest.fixture
def partly_right(jsonl):
    """The demo gives all of one answer, half of another, and none of the third."""
    spain, things = "What is the capital of Spain?", "http://www.wikidata.org/entity/"
    labels = [[f"{things}Q2807"], ["Q2807", "Q1", "Q2"], ["Q90"]]
    lines = [{"_id": n, "question": spain, "answers": own} for n, own in enumerate(labels)]
    return jsonl("gold.jsonl", lines)


def test_eval_gives_partial_credit(cli, partly_right):
    report = json.loads(cli("eval", partly_right).out)
    assert (report["n"], report["answered"], report["em"], report["f1"]) == (3, 100, 33.3, 50)


def test_eval_of_facts_agrees_with_the_independent_scorer(cli, shared, partly_right, tmp_path):
    ours, theirs = scored_both_ways(cli, shared, partly_right, tmp_path / "a.jsonl", "3")
    assert ours == pytest.approx(theirs, abs=0.11)
    assert theirs["f1"] == 50


def test_add_info_and_remove_say_what_they_did(cli, tmp_path):
    index = ["--index", tmp_path / "index"]
    assert "1 added" in cli("add", PASSAGES, *index).out
    assert "removed: Rhine" in cli("remove", "Rhine", *index).out
    documents = len(PASSAGES.read_text(encoding="utf-8").splitlines()) - 1
    assert json.loads(cli("info", "--json", *index).out)["documents"] == documents


def test_bad_usage_exits_with_two_and_a_failure_with_one(cli, tmp_path):
    assert cli("ask", "Who?", "--batch", "x").code == 2
    result = cli("ask", "Who?", "--index", tmp_path)
    assert (result.code, result.err.count("\n")) == (1, 1)


def test_weights_that_do_not_match_are_named(cli, tmp_path):
    (tmp_path / "retriever.safetensors").write_bytes(b"not weights")
    result = cli("ask", QUESTION, "--weights", tmp_path)
    assert result.code == 1
    assert "retriever.safetensors" in result.err


@pytest.mark.parametrize("option", ["--endpoint", "--wiki-api"])
def test_a_server_that_replies_nonsense_is_an_error_and_not_an_abstention(cli, option):
    with replying(lambda _: (200, {"Content-Type": "text/html"}, b"<html>")) as (url, _):
        result = cli("ask", QUESTION, option, url)
    assert (result.code, result.out) == (1, "")
    assert url in result.err


def test_a_letter_that_the_console_lacks_is_spelled_out(cli, tmp_path, monkeypatch):
    (tmp_path / "Peña.txt").write_text("Hello.")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert cli("add", tmp_path / "Peña.txt", "--index", tmp_path / "index").code == 0
    assert rb"Pe\xf1a" in sys.stdout.buffer.getvalue()
