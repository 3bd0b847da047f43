"""Indexes and trained folders of earlier releases open, whole."""

import json
import shutil

import httpx
import pytest
from safetensors.torch import load_file

import engine
from engine.models.parser_models import ParserModels
from engine.models.text_models import TextModels
from tests.released.write_fixtures import FILES
from tests.servers import new_opensearch_url

BIRTHPLACE = "Where was the builder of Elm Mill born?"
FROM_TEXT = {
    BIRTHPLACE: "Graz",
    "What is the wheel of Elm Mill made of?": "oak",
    "Who is the captain of the Vesta?": "Ola Berg",
    "Who is the captain of the Juno?": "Eva Roos",
    "Who signed the lease?": "Ingrid Aas",
}
FROM_FACTS = {
    "Who is the director of Harbour Lights?": "Ines Okafor",
    "Who is the spouse of Ines Okafor?": "Bo Renn",
    "Who is the architect of Ash Hall?": "Mara Voss",
}


def answers(qa, questions):
    return {answer.question: answer.text for answer in qa.answer_many(list(questions))}


def counts(qa, *names):
    return [qa.info()[name] for name in names]


def test_an_index_opens_with_all_that_was_put_in(unpacked):
    with engine.Engine(unpacked("index")) as qa:
        assert counts(qa, "documents", "passages", "triples", "endpoint_names") == [4, 6, 3, 3]
        assert answers(qa, FROM_TEXT | FROM_FACTS) == FROM_TEXT | FROM_FACTS
        [cited] = qa.answer("What is the wheel of Elm Mill made of?").evidence
    assert (cited.title, cited.heading) == ("Elm Mill", "Wheel")


def test_its_archives_alone_are_enough(unpacked):
    shutil.rmtree((index := unpacked("index")) / "stores")
    wanted = {BIRTHPLACE: "Graz"} | FROM_FACTS
    with engine.Engine(index) as qa:
        assert answers(qa, wanted) == wanted


def test_it_can_be_added_to_and_removed_from(unpacked, tmp_path):
    (tmp_path / "more.nt").write_text("<urn:x:Far_Ridge> <urn:x:director> <urn:x:Paul_Renn> .")
    wanted = {BIRTHPLACE: "Graz", "Who signed the lease?": None} | FROM_FACTS
    wanted |= {"What colour is the van?": "green", "Who directed Far Ridge?": "Paul Renn"}
    with engine.Engine(unpacked("index")) as qa:
        qa.add({"text": "The van is green."}, tmp_path / "more.nt")
        assert qa.remove("lease").removed == ["lease"]
        assert answers(qa, wanted) == wanted


def test_its_tables_can_be_computed_over_after_the_next_add(unpacked):
    with engine.Engine(unpacked("index")) as qa:
        assert counts(qa, "tables") == [0]
        qa.add({"text": "The van is green."})
        answer = qa.answer("How many boats are there?")
    assert (answer.text, [row.row for row in answer.evidence[1:]]) == ("2", [2, 3])


def test_it_shows_what_it_read_and_reads_a_file_again(unpacked, tmp_path):
    index, page = unpacked("index"), tmp_path / "mill.md"
    page.write_bytes(FILES["mill.md"].encode())
    manifest = json.loads((index / "hopgraph.json").read_text())
    manifest["sources"][str(page)] = manifest["sources"].pop("/srv/mills/docs/mill.md")
    with engine.Engine(index) as qa:
        before = qa.show()
        assert [passage["headings"] for passage in before] == [[]] * 5 + [["Wheel"]]
        (index / "hopgraph.json").write_text(json.dumps(manifest))
        assert qa.add(page).updated == [str(page)]
        assert qa.add(page).unchanged == [str(page)]
        assert sorted(p["text"] for p in qa.show()) == sorted(p["text"] for p in before)


def test_an_opensearch_index_opens_and_can_be_added_to(release):
    url, stored = new_opensearch_url(), json.loads((release / "opensearch.json").read_text())
    lines = "".join(f"{json.dumps(line)}\n" for line in stored["bulk"])
    with httpx.Client(trust_env=False, headers={"Content-Type": "application/json"}) as server:
        server.put(url, json=stored["create"], timeout=60).raise_for_status()
        assert not server.post(f"{url}/_bulk?refresh", content=lines, timeout=60).json()["errors"]
    with engine.Engine(url) as qa:
        assert counts(qa, "documents", "passages") == [4, 6]
        qa.add({"text": "The van is green."})
        assert len(qa.show()) == 7
        wanted = FROM_TEXT | {"What colour is the van?": "green"}
        assert answers(qa, wanted) == wanted


def test_a_trained_folder_is_used(unpacked):
    trained, asked = unpacked("trained"), {"context": "Acme moved to Oslo in May."}
    own, shipped = (engine.answer("Who moved?", weights=w, **asked) for w in (trained, None))
    assert own.text == shipped.text == "Acme"
    assert own.graphs["cognitive"].score.tolist() != shipped.graphs["cognitive"].score.tolist()
    with_nell = engine.answer("Who moved?", weights=trained, knowledge="nell", **asked)
    assert with_nell.text == "Acme"
    assert {"company", "city"} <= set(with_nell.graphs["concepts"].label)


def test_training_goes_on_from_a_trained_folder(cli, unpacked, jsonl, tmp_path):
    data = jsonl("q.jsonl", [{"question": "Who left?", "answer": "Bo", "context": "Bo left."}])
    result = cli("train", "system2", data, "--weights", unpacked("trained"), "--out", tmp_path)
    assert result.code == 0, result.err
    assert engine.answer("Who left?", context="Maria left.", weights=tmp_path).text == "Maria"


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("patterned", "retriever"),
        ("patterned", "reader"),
        ("patterned", "parser"),
        ("trained", "system2"),
        ("trained", "knowledge"),
    ],
)
def test_every_stored_number_reaches_its_network(unpacked, folder, name):
    """In its order. A layer that has grown may have zeros between them."""
    weights = unpacked(folder)
    models = (ParserModels if name == "parser" else TextModels)(weights)
    loaded = getattr(models, f"trainable_{name}")().state_dict()
    for key, stored in load_file(weights / f"{name}.safetensors").items():
        assert loaded[key][loaded[key] != 0].equal(stored[stored != 0]), key
