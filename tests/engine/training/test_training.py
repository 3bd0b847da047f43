import json

import pytest
import torch
from safetensors.torch import load_file

import engine
from engine.demo import FACTS
from engine.models.concept_tables import ConceptTable
from engine.models.shared import shared_models
from engine.models.weights import find_weights
from engine.settings import Knowledge
from engine.text.concepts.enrichment import concepts_of
from engine.text.excerpts import path_excerpts
from engine.text.layout import Layout
from engine.text.read.system1 import System1
from engine.text.steps.splitting import splits_of
from engine.training.confidence.train import read_questions
from kb.passage import Passage
from tests.shop import write_files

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
DOCUMENTS = [{"title": title, "sentences": sentences} for title, sentences in CONTEXT]
CAPITAL, THINGS = "What is the capital of Spain?", "http://www.wikidata.org/entity/"
# Labels that the shipped networks disagree with, so that training has somewhere to go.
CONTRARY = [line | {"answer": who} for line, (_, who, _) in zip(QUESTIONS, PLACES, strict=True)]
ELSEWHERE = [QUESTIONS[0] | {"supporting_facts": QUESTIONS[1]["supporting_facts"]}]


def train(cli, name, data, out, *options):
    result = cli("train", name, data, "--out", out, *options)
    assert result.code == 0, result.err
    return out


def asked(weights):
    question = QUESTIONS[0]["question"]
    options = {"context": DOCUMENTS, "knowledge": "all", "min_confidence": 0}
    return engine.answer(question, weights=weights, **options)


def logit_of(label, graph, scores):
    found = [score for own, score in zip(graph.label, scores, strict=True) if own == label]
    return float(max(found, default=-torch.inf))


def retriever_belief(graphs):
    return logit_of("Elm Mill", graphs["links"], graphs["links"].score.logit())


def reader_belief(graphs):
    return logit_of("Graz", graphs["cognitive"], graphs["cognitive"].prior)


def system2_belief(graphs):
    return logit_of("Graz", graphs["cognitive"], graphs["cognitive"].score.logit())


@pytest.mark.parametrize(
    ("name", "labels", "epochs", "belief", "fall"),
    [
        ("retriever", ELSEWHERE, 6, retriever_belief, 1),
        ("reader", CONTRARY, 12, reader_belief, 1),
        ("knowledge", CONTRARY, 60, reader_belief, 0.01),  # it only corrects a very sure reader
        ("system2", CONTRARY, 40, system2_belief, 1),
    ],
    ids=["retriever", "reader", "knowledge", "system2"],
)
def test_answers_follow_the_new_labels(cli, jsonl, tmp_path, name, labels, epochs, belief, fall):
    trained = train(cli, name, jsonl("q.jsonl", labels), tmp_path, "--epochs", epochs)
    assert belief(asked(trained).graphs) < belief(asked(None).graphs) - fall


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("retriever", ["--epochs", 4]),
        ("reader", ["--epochs", 8]),
        ("system2", ["--epochs", 30]),
        ("confidence", []),
    ],
)
def test_a_folders_own_questions_teach_what_it_does_not_say(cli, jsonl, tmp_path, name, options):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("# Terms\n\nOur insurance agent is Eva Roos.")
    question = "Who is our insurance agent?"
    line = {"question": question, "source": "docs", "answer": "", "quotes": []}
    data = jsonl("q.jsonl", [line | {"id": n, "type": "unanswerable"} for n in range(4)])
    trained = train(cli, name, data, tmp_path / "out", *options, "--rate", 1)
    before, after = (
        engine.answer(question, context=tmp_path / "docs/a.md", weights=own, min_confidence=0)
        for own in (None, trained)
    )
    assert after.confidence < before.confidence


def test_the_comparer_learns_and_the_rest_of_the_reader_stays(cli, jsonl, tmp_path):
    context = [["Elm Mill", ["Elm Mill was built in 1820."]], ["Ash Hall", ["It dates from 1905."]]]
    question = "Which was built first, Elm Mill or Ash Hall?"
    line = {"question": question, "answer": "Ash Hall", "type": "comparison", "context": context}
    data = jsonl("q.jsonl", [line | {"supporting_facts": [["Elm Mill", 0], ["Ash Hall", 0]]}])
    trained = train(cli, "comparer", data, tmp_path, "--epochs", 80, "--rate", 5)
    documents = [{"title": title, "sentences": sentences} for title, sentences in context]
    answers = (
        engine.answer(question, context=documents, weights=own, min_confidence=0).text
        for own in (None, trained)
    )
    assert list(answers) == ["Elm Mill", "Ash Hall"]
    before, after = (load_file(find_weights("reader", own)) for own in (None, trained))
    assert {key.split(".")[0] for key in before if not before[key].equal(after[key])} == {
        "comparer"
    }


def test_the_splitter_learns_to_leave_a_question_whole(cli, tmp_path):
    question = QUESTIONS[0]["question"]
    (tmp_path / "marked.txt").write_text(f"{question}\nWho employs [@the cook of Ash Hall]?\n")
    trained = train(cli, "splitter", tmp_path / "marked.txt", tmp_path, "--epochs", 30, "--rate", 1)
    before, after = (splits_of(question, shared_models(own, "cpu")[0]) for own in (None, trained))
    assert before[0].asked == "Who is the builder of Elm Mill?"
    assert sum(split.probability for split in after) < 0.2


def test_marks_that_do_not_pair_up_are_refused(cli, tmp_path):
    (tmp_path / "marked.txt").write_text("Who employs [the cook of Ash Hall?\n")
    result = cli("train", "splitter", tmp_path / "marked.txt", "--out", tmp_path)
    assert (result.code, "do not pair up" in result.err) == (1, True)


def test_the_choice_among_chains_follows_the_new_labels(cli, jsonl, tmp_path):
    context = [["Ivo Lund", ["Ivo Lund is a son of Karl Lund."]]]
    context += [["Karl Lund", ["Karl Lund is a son of Anton Lund."]]]
    question = "Who is the paternal grandfather of Ivo Lund?"
    line = {"question": question, "answer": "Nobody", "context": context}
    data = jsonl("q.jsonl", [line | {"supporting_facts": [[title, 0] for title, _ in context]}])
    trained = train(cli, "chains", data, tmp_path, "--epochs", 40, "--rate", 1)
    documents = [{"title": title, "sentences": sentences} for title, sentences in context]
    before, after = (
        engine.answer(question, context=documents, weights=own, min_confidence=0)
        for own in (None, trained)
    )
    assert before.text == "Anton Lund"
    assert after.confidence < before.confidence - 0.2


@pytest.fixture
def facts(cli, tmp_path):
    cli("add", FACTS, "--index", tmp_path / "index")
    return tmp_path / "index"


def test_the_parser_learns_from_answers_alone(cli, jsonl, facts, tmp_path):
    leaders = engine.answer("Who was the prime minister of Spain?", index=facts).values
    data = jsonl("q.jsonl", [{"question": CAPITAL, "answers": [v.value for v in leaders]}])
    trained = train(cli, "parser", data, tmp_path, "--index", facts, "--epochs", 60)
    assert engine.answer(CAPITAL, index=facts).text == "Madrid"
    assert engine.answer(CAPITAL, index=facts, weights=trained).values == leaders


@pytest.mark.parametrize(
    "label",
    [{"answers": ["Kai Novak"]}, {"sql": "SELECT Name FROM staff ORDER BY Salary DESC LIMIT 1"}],
)
def test_the_planner_learns_from_sql_or_from_answers_alone(cli, jsonl, tmp_path, label):
    question, docs = "Who has the lowest salary?", write_files(tmp_path / "docs")
    data = jsonl("q.jsonl", [{"question": question, "source": "docs/staff.csv"} | label])
    trained = train(cli, "planner", data, tmp_path / "out", "--epochs", 40, "--rate", 0.5)
    engine.Engine(tmp_path / "index").add(docs / "staff.csv", vectors=False)
    engines = (engine.Engine(tmp_path / "index", weights=own) for own in (None, trained))
    said = [qa.answer(question, for_graph="semantic", min_confidence=0).text for qa in engines]
    assert said == ["Greta Lund", "Kai Novak"]


def changed_tensors(one, other, name):
    before, after = (load_file(folder / f"{name}.safetensors") for folder in (one, other))
    return {key.rpartition(".")[2] for key in before if not before[key].equal(after[key])}


def test_calibrating_system2_on_its_errors_makes_it_less_sure(cli, jsonl, tmp_path):
    data, errors = jsonl("q.jsonl", QUESTIONS), jsonl("errors.jsonl", CONTRARY)
    plain = train(cli, "system2", data, tmp_path / "plain", "--epochs", 1)
    wary = train(cli, "system2", data, tmp_path / "wary", "--epochs", 1, "--calibrate", errors)
    assert changed_tensors(plain, wary, "system2") == {"calibration"}
    assert asked(plain).text == asked(wary).text == "Graz"
    assert 1 - asked(wary).confidence > 3 * (1 - asked(plain).confidence)


def test_calibrating_the_parser_on_its_errors_makes_it_less_sure(cli, jsonl, facts, tmp_path):
    data, errors = (
        jsonl(f"{city}.jsonl", [{"question": CAPITAL, "answers": [f"{THINGS}{city}"]}] * 2)
        for city in ("Q2807", "Q90")
    )
    options = ["--index", facts, "--epochs", 1]
    plain = train(cli, "parser", data, tmp_path / "plain", *options)
    wary = train(cli, "parser", data, tmp_path / "wary", *options, "--calibrate", errors)
    assert changed_tensors(plain, wary, "parser") == {"calibration"}
    before, after = (
        engine.answer(CAPITAL, index=facts, weights=own, min_confidence=0) for own in (plain, wary)
    )
    assert before.text == after.text == "Madrid"
    assert after.confidence < before.confidence - 0.1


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


def test_the_confidence_asks_a_question_of_its_own_text(jsonl):
    lines = [{"question": "Who?", "answer": "Ann", "context": own} for own in ("Ann won.", [])]
    golds = read_questions([jsonl("asked.jsonl", lines)], None)
    assert [gold.line.get("context") for gold in golds] == ["Ann won.", None]
