import json
import shutil

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.corrections.quoting import quotes_for
from engine.server.app import create_app
from engine.training.labelled import read_labelled
from kb.passage import Passage
from tests.servers import new_opensearch_url

QUESTION = "Who approves refunds?"
POLICY = """# Policy
## Refunds
Refunds are approved by Tom Reyes. Since May, Priya Nair stands in for him.
## First day
Bring these:
- a passport
- two photos
## Pets
Dogs must stay outside. Cats are welcome.
"""


@pytest.fixture
def docs(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "policy.md").write_text(POLICY)
    (folder / "staff.txt").write_text("Priya Nair plays the oboe.")
    (folder / "orders.csv").write_text("Order,Amount\nA,2.5\nB,40\nC,3\n")
    return folder


@pytest.fixture(params=["local", "opensearch"])
def qa(request, docs):
    with engine.Engine(
        new_opensearch_url() if request.param != "local" else docs.parent / "i"
    ) as qa:
        qa.add(docs, vectors=False)
        yield qa


@pytest.fixture
def index(docs):
    engine.Engine(docs.parent / "i").add(docs, vectors=False)
    return docs.parent / "i"


def edit(qa, file, old, new):
    file.write_text(file.read_text().replace(old, new))
    qa.add(file.parent, vectors=False)


def is_corrected(qa, question=QUESTION):
    return qa.answer(question).source == "correction"


def test_the_question_gets_it_with_its_evidence_until_it_is_withdrawn(qa, docs):
    made = qa.correct(QUESTION, "priya nair")
    answer = qa.answer("  who approves REFUNDS")
    assert (answer.text, answer.source, answer.confidence) == ("priya nair", "correction", 1)
    [item] = answer.evidence
    assert (item.text[slice(*item.span)], item.file) == ("Priya Nair", str(docs / "policy.md"))
    assert made.evidence == answer.evidence
    assert answer.graphs["cognitive"].kind == ["question", "passage", "answer"]
    assert not is_corrected(qa, "Who approves holidays?")
    assert qa.answer(QUESTION, context="Bo approves refunds.").text == "Bo"
    qa.withdraw(QUESTION)
    assert (is_corrected(qa), qa.corrections()) == (False, [])


def test_it_lapses_only_when_its_own_passage_changes(qa, docs, caplog):
    qa.correct(QUESTION, "Priya Nair")
    edit(qa, docs / "policy.md", "## Refunds", "## Hours\nWe open at nine.\n## Refunds")
    (docs / "policy.md").rename(docs / "rules.md")
    qa.add(docs, vectors=False)
    assert qa.answer(QUESTION).passages == [f"{docs / 'rules.md'}#2"]
    edit(qa, docs / "rules.md", "for him.", "for him. That ended in June.")
    assert not is_corrected(qa)
    assert "lapsed" in caplog.text
    assert ([own["holds"] for own in qa.corrections()], qa.corrections(as_labels=True)) == (
        [False],
        [],
    )


def test_an_old_copy_of_the_passage_does_not_keep_it_alive(qa, docs):
    qa.correct(QUESTION, "Priya Nair")
    shutil.copy(docs / "policy.md", docs / "old.md")
    edit(qa, docs / "policy.md", "Priya Nair", "Bo Lund")
    assert not is_corrected(qa)


def test_it_survives_a_rebuild_and_a_move_of_the_index(index, docs):
    engine.Engine(index).correct(QUESTION, "Priya Nair")
    engine.Engine(index).remove(docs / "staff.txt")
    shutil.rmtree(index / "stores")
    engine.Engine(index).add(docs, vectors=False)
    assert is_corrected(engine.Engine(index.rename(index.with_name("moved"))))


@pytest.mark.parametrize(
    ("question", "answer", "kind", "marked"),
    [
        ("What do I bring?", "two photos and a passport", "list", ["two photos", "a passport"]),
        ("May dogs come in?", "No.", "boolean", ["Dogs must stay outside."]),
        ("Pets?", "stay outside. Cats are welcome", "quote", ["stay outside.", "Cats are welcome"]),
        ("Where is the rule on dogs?", "Pets", "span", ["Dogs must stay outside."]),
    ],
)
def test_each_form_of_answer_has_its_evidence(index, question, answer, kind, marked):
    made = engine.Engine(index).correct(question, answer)
    assert (made.kind, [e.text[slice(*e.span or [None])] for e in made.evidence]) == (kind, marked)


def test_an_answer_in_other_words_needs_its_source(qa, docs):
    for answer in ("Ms Nair", "5", "Pri"):  # "2.5" is no 5
        with pytest.raises(engine.HopgraphError, match=r"no passage says.*policy.md#1"):
            qa.correct(QUESTION, answer)
    assert qa.corrections() == []
    made = qa.correct(QUESTION, "Ms Nair", source=f"{docs / 'policy.md'}#1")
    assert (made.text, made.evidence[0].headings) == ("Ms Nair", ("Refunds",))


def test_a_computed_answer_rests_on_its_whole_file(qa, docs):
    [line] = qa.correct("How many orders?", "3", source=docs / "orders.csv").evidence
    assert line.source == str(docs / "orders.csv")
    (docs / "orders.csv").rename(docs / "sales.csv")
    qa.add(docs, vectors=False)
    assert qa.answer("How many orders?").evidence[0].source == str(docs / "sales.csv")
    edit(qa, docs / "sales.csv", "A,2.5\n", "")
    assert not is_corrected(qa, "How many orders?")


def test_an_answer_from_rdf_rests_on_its_file(tmp_path):
    (tmp_path / "a.nt").write_text("<urn:x:Depot> <urn:x:manager> <urn:x:Tom> .")
    (qa := engine.Engine(tmp_path / "i")).add(tmp_path / "a.nt")
    qa.correct("Who is in charge?", "Tom", source=tmp_path / "a.nt")
    assert qa.answer("Who is in charge?").text == "Tom"
    qa.remove(tmp_path / "a.nt")
    assert [own["holds"] for own in qa.corrections()] == [False]


def test_not_knowing_holds_until_a_new_passage_comes_near(qa, docs):
    qa.correct(question := "Who approves travel?", "I don\u2019t know")
    assert (qa.answer(question).text, is_corrected(qa, question)) == (None, True)
    edit(qa, docs / "staff.txt", "plays the oboe", "approves travel")
    assert qa.answer(question).text == "Priya Nair"


def test_the_command_corrects_lists_and_withdraws(index, cli):
    def run(*arguments):
        return cli(*arguments, "--index", index)

    assert "[Priya Nair] stands in" in run("correct", QUESTION, "Priya Nair").out
    assert run("ask", QUESTION).out.startswith("Priya Nair  (a correction)")
    assert f"{QUESTION} → Priya Nair" in run("correct", "--list").out
    assert json.loads(run("correct", "--list", "--json").out)["holds"]
    assert [run("correct", "--withdraw", QUESTION).code for _ in range(2)] == [0, 1]
    assert [run("correct", *a).code for a in ([QUESTION], [], [QUESTION, " "])] == [2, 2, 1]


def test_labels_measure_the_networks_and_train_them(index, cli, tmp_path):
    qa = engine.Engine(index)
    qa.correct(QUESTION, "two photos")  # which no network would say
    qa.correct("What do I bring?", "two photos, a passport")
    qa.correct("Who owns the moon?", None)
    (labels := tmp_path / "labels.jsonl").write_text(
        cli("correct", "--labels", "--index", index).out
    )
    report = json.loads(cli("eval", labels).out)
    assert (report["n"], report["right[single]"]) == (3, 0)
    assert [len(item.gold) for item in read_labelled([labels])] == [1, 1, 0]
    assert cli("train", "confidence", labels, "--out", tmp_path / "w").code == 0
    assert (tmp_path / "w/confidence.safetensors").exists()


def test_http_needs_leave(index, docs):
    body = {"question": QUESTION, "answer": "Priya Nair"}
    closed, open_ = (
        TestClient(create_app(engine.Engine(index), allow_corrections=a), "http://127.0.0.1")
        for a in (False, True)
    )
    assert "--allow-corrections" in closed.post("/corrections", json=body).json()["error"]
    assert closed.delete("/corrections", params=body).status_code == 403
    # Another site's form can post only as text.
    as_form = {"content": json.dumps(body), "headers": {"Content-Type": "text/plain"}}
    assert open_.post("/corrections", **as_form).status_code == 422
    assert open_.post("/corrections", json=body | {"source": __file__}).status_code == 422
    assert open_.get("/corrections").json() == {"corrections": []}
    assert open_.post("/corrections", json=body).json()["source"] == "correction"
    assert closed.post("/answer", json={"question": QUESTION}).json()["answer"] == "Priya Nair"
    assert open_.delete("/corrections", params=body).status_code == 204


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ('{"format": 2}', "newer")])
def test_an_unreadable_file_of_corrections_is_named_and_kept(index, content, cause):
    (index / "corrections.json").write_text(content)
    with pytest.raises(engine.HopgraphError, match=f"corrections.json .*{cause}"):
        engine.Engine(index).correct(QUESTION, "Priya Nair")
    assert (index / "corrections.json").read_text() == content


def test_the_demo_cannot_be_corrected(cli):
    assert "name an index" in cli("serve", "--allow-corrections").err


@given(st.lists(st.text("ab(*$+é\\", min_size=1, max_size=4), min_size=2, max_size=8), st.data())
def test_any_run_of_a_passages_words_is_quoted_as_it_stands(words, data):
    cut, start = (data.draw(st.integers(low, len(words) - 1)) for low in (1, 0))
    passage = Passage("p", "p", (" ".join(words[:cut]), " ".join(words[cut:])))
    wanted = " ".join(words[start : data.draw(st.integers(start + 1, len(words)))])
    quotes = quotes_for("", [wanted], [passage], list)
    assert " ".join(quote.sentence[slice(*quote.span)] for quote in quotes) == wanted
