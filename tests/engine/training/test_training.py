import json

import pytest
import torch
from safetensors.torch import load_file

import engine
from engine.demo import FACTS
from engine.models.concept_tables import ConceptTable
from engine.models.shared import shared_models
from engine.models.weights import SHIPPED
from engine.settings import Knowledge
from engine.text.concepts.enrichment import concepts_of
from engine.text.excerpts import path_excerpts
from engine.text.layout import Layout
from engine.text.read.system1 import System1
from engine.training.loop import Schedule, fit
from kb.errors import InputError
from kb.passage import Passage

PLACES = [("Elm Mill", "Ivo Lund", "Graz"), ("Ash Hall", "Eva Roos", "Delft")]
CONTEXT = [[site, [f"{site} was built by {who}."]] for site, who, _ in PLACES]
CONTEXT += [[who, [f"{who} was born in {town}."]] for _, who, town in PLACES]
QUESTIONS = [
    {
        "question": f"Where was the builder of {site} born?",
        "answer": town,
        "context": CONTEXT,
        "supporting_facts": [[site, 0], [who, 0]],
    }
    for site, who, town in PLACES
]


def differs(name, folder):
    new, shipped = (load_file(place / f"{name}.safetensors") for place in (folder, SHIPPED))
    return any(not torch.equal(new[key], shipped[key]) for key in shipped)


@pytest.mark.parametrize("name", ["retriever", "reader", "system2", "knowledge"])
def test_a_text_network_trains_and_is_used(cli, jsonl, tmp_path, name):
    result = cli("train", name, jsonl("q.jsonl", QUESTIONS), "--out", tmp_path, "--epochs", 1)
    assert result.code == 0, result.err
    assert differs(name, tmp_path)
    documents = [{"title": title, "sentences": sentences} for title, sentences in CONTEXT]
    asked = QUESTIONS[0]["question"]
    assert engine.answer(asked, context=documents, weights=tmp_path, knowledge="all").text == "Graz"


def test_the_parser_learns_from_answers_alone(cli, jsonl, tmp_path):
    madrid = "http://www.wikidata.org/entity/Q2807"
    data = jsonl(
        "q.jsonl", [{"question": "What is the capital of Spain?", "answers": [madrid]}] * 2
    )
    cli("add", FACTS, "--index", tmp_path / "index")
    result = cli("train", "parser", data, "--index", tmp_path / "index", "--out", tmp_path)
    assert result.code == 0, result.err
    assert differs("parser", tmp_path)


def test_distmult_learns_who_is_paired_with_whom(cli, tmp_path):
    (tmp_path / "t.tsv").write_text("".join(f"a{n}\tpair\tb{n}\n" for n in range(20)))
    cli("train", "wordnet", tmp_path / "t.tsv", "--out", tmp_path, "--epochs", 60)
    table = ConceptTable.load("wordnet", tmp_path / "wordnet.safetensors")
    a, b = (table.vectors[[table.rows[f"{side}{n}"] for n in range(20)]] for side in "ab")
    assert ((a * table.relation_vectors[0]) @ b.T).argmax(1).tolist() == list(range(20))


def test_one_command_builds_nells_table_and_its_categories_are_then_used(cli, tmp_path):
    (tmp_path / "n.tsv").write_text("acme\tconcept:company\noslo\tconcept:city\n")
    assert cli("train", "nell", tmp_path / "n.tsv", "--out", tmp_path).code == 0
    answer = engine.answer("Who moved?", context="Acme moved.", weights=tmp_path, knowledge="nell")
    nodes = json.loads(answer.export("concepts"))["nodes"]
    assert [node["label"] for node in nodes if node["kind"] == "concept"] == ["company"]


def test_other_concepts_give_other_logits():
    models, question = shared_models(None, "cpu")[0], "What did lawmakers prohibit?"
    passage = Passage("p", "p", ("The senate voted to ban imports of timber.",))
    layout = Layout(models.reader_tokenizer, question, path_excerpts(question, [passage]))
    tokens = System1(models).heads(layout).tokens
    graph = concepts_of(layout, models.concept_bases(Knowledge.WORDNET))
    before, _ = models.knowledge(tokens, graph)
    graph.x = -graph.x
    assert (models.knowledge(tokens, graph)[0] - before).abs().max() > 1e-3


def fitted(checkpoint, stop_at=None, data="same"):
    torch.manual_seed(0)
    network, seen = torch.nn.Sequential(torch.nn.Linear(2, 4), torch.nn.Dropout()), []

    def loss(batch):
        if len(seen) == stop_at:
            raise KeyboardInterrupt
        seen.append(batch)
        return network(batch).square().mean()

    fit(network, list(torch.randn(4, 3, 2)), loss, Schedule(2, 0.1, 0, data), checkpoint)
    return network[0].weight, len(seen)


def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.training.loop._CHECKPOINT_SECONDS", 0)
    whole, _ = fitted(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "cut", stop_at=5)
    resumed, steps = fitted(tmp_path / "cut")
    assert torch.equal(whole, resumed)
    assert steps == 3
    with pytest.raises(InputError, match="other data"):
        fitted(tmp_path / "cut", data="other")
