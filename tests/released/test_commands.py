"""A script written against dafbeab's docs/cli.md and docs/training.md."""

import io
import json
import os
import subprocess
import sys
from base64 import b64encode

import pytest

from tests.servers import replying

CHAIN = "Who directed the 2003 film shot at the Quality Cafe?"
FACT = "Who played Princess Leia in Star Wars?"
LABELLED = {"_id": "q", "question": "Who left?", "answer": "Maria", "context": "Maria left."}
SOURCE_FLAGS = (
    "--index --context --endpoint --wikidata --wikipedia --wiki-api --min-confidence --knowledge "
    "--weights --device"
)
FLAGS = {
    "add": "--index --encoding --endpoint",
    "remove": "--index",
    "info": "--index --json",
    "ask": f"{SOURCE_FLAGS} --json --batch",
    "sparql": SOURCE_FLAGS,
    "graph": f"{SOURCE_FLAGS} --format",
    "eval": f"{SOURCE_FLAGS} --limit --answers --own-context --without --json",
    "serve": f"{SOURCE_FLAGS} --host --port --queue",
    "train": "--out --epochs --steps --limit --seed --from-scratch --calibrate --index --endpoint "
    "--weights --device",
}
PARTS = "links state beam hops clues decoder system2 exact edges gates structure hybrid".split()
MODELS = "retriever reader system1 system2 knowledge parser scorer wordnet nell".split()


@pytest.mark.parametrize("command", FLAGS)
def test_each_command_has_its_flags(cli, command):
    assert set(cli(command, "--help").out.split()) >= set(FLAGS[command].split())


def test_add_info_ask_and_remove(cli, tmp_path, monkeypatch):
    (note := tmp_path / "a.txt").write_text("The lease was signed by Ingrid Aas.")
    assert cli("add", note, "--index", tmp_path / "index", "--encoding", "utf-8").code == 0
    monkeypatch.setenv("HOPGRAPH_INDEX", str(tmp_path / "index"))
    counts = json.loads(cli("info", "--json").out)
    assert counts.items() >= {"documents": 1, "passages": 1, "triples": 0}.items()
    assert cli("ask", "Who signed the lease?").out.startswith("Ingrid Aas")
    assert cli("remove", note).code == 0
    result = cli("ask", "Who signed the lease?")
    assert (result.code, result.out.strip()) == (0, "I don't know")


def test_ask_takes_a_file_a_batch_or_typed_lines(cli, jsonl, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Maria left at noon.")
    options = ["--min-confidence", 0, "--knowledge", "wordnet", "--device", "cpu", "--json"]
    result = cli("ask", "Who left?", "--context", tmp_path / "a.txt", *options)
    assert json.loads(result.out)["answer"] == "Maria"
    batch = jsonl("q.jsonl", [{"id": 1}, {"id": 2, "question": "Who won?", "context": "Bo won."}])
    result = cli("ask", "--batch", batch, *options)
    bad, good = map(json.loads, result.out.splitlines())
    assert (result.code, bad.keys(), good["id"], good["answer"]) == (1, {"id", "error"}, 2, "Bo")
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{FACT}\n"))
    assert cli("ask").out.startswith("Carrie Fisher")


def test_sparql_and_graph(cli):
    assert "SELECT" in cli("sparql", FACT).out
    forms = {"cognitive": "text", "links": "json", "semantic": "dot", "concepts": "graphml"}
    for name, form in [*forms.items(), ("semantic", "html")]:
        question, word = (FACT, "Leia") if name == "semantic" else (CHAIN, "film")
        assert word in cli("graph", name, question, "--format", form).out


@pytest.mark.parametrize("part", PARTS)
def test_eval_does_without_each_part(cli, jsonl, tmp_path, part):
    gold, kept = jsonl("gold.jsonl", [LABELLED] * 2), tmp_path / "answers.jsonl"
    options = ["--limit", 1, "--answers", kept, "--own-context", "--min-confidence", 0]
    report = json.loads(cli("eval", gold, *options, "--without", part).out)
    assert (report["n"], report["f1"], json.loads(kept.read_text())["answer"]) == (1, 100, "Maria")


@pytest.mark.parametrize("model", MODELS)
def test_train_knows_each_model(cli, tmp_path, model):
    result = cli("train", model, tmp_path / "absent.jsonl", "--out", tmp_path)
    assert result.code == 1
    assert "absent.jsonl" in result.err


def test_train_writes_a_folder_that_ask_takes(cli, jsonl, tmp_path):
    data = jsonl("q.jsonl", [LABELLED])
    options = ["--epochs", 1, "--steps", 1, "--limit", 1, "--seed", 3, "--calibrate", data]
    assert cli("train", "system2", data, "--out", tmp_path, "--from-scratch", *options).code == 0
    assert cli("ask", CHAIN, "--weights", tmp_path).code == 0
    assert (tmp_path / "system2.safetensors").is_file()


def test_exit_statuses(cli, tmp_path):
    (tmp_path / "broken.pdf").write_text("not a PDF")
    assert cli("add", tmp_path / "broken.pdf", "--index", tmp_path / "index").code == 1
    assert cli("ask", "--no-such-flag").code == 2


def test_the_variables_for_models(cli, jsonl, tmp_path, monkeypatch):
    """By way of `train`, which loads its models anew."""
    train = ["train", "reader", jsonl("q.jsonl", [LABELLED]), "--out", tmp_path]
    monkeypatch.setenv("HOPGRAPH_MODELS", str(tmp_path / "models"))
    for precision in ("int8", "int8-fp32", "bf16", "fp32"):
        monkeypatch.setenv("HOPGRAPH_PRECISION", precision)
        assert str(tmp_path / "models/google/flan-t5-base") in cli(*train).err
    monkeypatch.setenv("HOPGRAPH_PRECISION", "fp8")
    assert "HOPGRAPH_PRECISION" in cli(*train).err


def test_the_kernel_caches_are_capped_unless_they_are_set():
    names = "ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"
    asked = "engine.answer('Who?', graph=rdflib.Graph())"
    code = f"import engine, os, rdflib; {asked}; print(*map(os.getenv, {names}))"
    own = {name: value for name, value in os.environ.items() if name not in names}
    run = subprocess.run(
        [sys.executable, "-c", code], env=own | {names[1]: "9"}, capture_output=True
    )
    assert run.stdout.split() == [b"128", b"9"], run.stderr


def test_the_variables_for_opensearch(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPGRAPH_OPENSEARCH_USER", "ana")
    monkeypatch.setenv("HOPGRAPH_OPENSEARCH_PASSWORD", "sesame")
    with replying(lambda _: (401, {}, b"")) as (url, requests):
        assert cli("info", "--index", f"{url}notes").code == 1
    assert requests[0].headers["Authorization"] == f"Basic {b64encode(b'ana:sesame').decode()}"
