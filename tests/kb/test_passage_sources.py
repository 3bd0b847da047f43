"""The contract of `PassageSource`, which every backend passes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.given_text import GivenText
from kb.index.local import LocalIndex
from kb.passage_store import PassageStore
from kb.readers.records import record_passages

DOCUMENTS = [
    {
        "id": "cafe",
        "title": "Café Noir",
        "sentences": ["Café Noir is in Lyon.", "Ana Ruiz runs it."],
    },
    {"id": "ana", "title": "Ana Ruiz (cook)", "sentences": ["She was born in Quito."]},
    {
        "id": "long",
        "title": "Lyon",
        "text": " ".join(f"Lyon has street number {n}." for n in range(120)),
    },
]


@pytest.fixture(scope="module", params=["memory", "disk"])
def source(request, tmp_path_factory):
    if request.param == "memory":
        return PassageStore.in_memory(p for record in DOCUMENTS for p in record_passages(record))
    index = LocalIndex(tmp_path_factory.mktemp("index"))
    index.add(records=DOCUMENTS)
    return index.current().passages


def test_search_ignores_case_accents_and_endings(source):
    assert source.search("who RUNNING cafe", 3)[0].passage.id == "cafe"
    assert source.search("zeppelin", 3) == []


@given(text=st.text(alphabet="\"':()[]{}*?~^\\+-! ANDOR", max_size=30))
def test_query_syntax_is_only_words(source, text):
    assert "ana" in [hit.passage.id for hit in source.search(f"{text} Quito", 9)]


def test_a_passage_goes_by_its_title_with_or_without_qualifier_and_by_its_id(source):
    for name in ("ana ruiz", "Ana Ruiz (cook)", "ana"):
        assert [passage.id for passage in source.named(name, "", 3).passages] == ["ana"]
    assert source.known_names(["cafe noir", "quito"]) == {"cafe noir"}


def test_a_mention_is_a_phrase(source):
    assert {passage.id for passage in source.mentioning("Ana Ruiz", "", 9).passages} == {
        "cafe",
        "ana",
    }
    assert source.mentioning("Ruiz Ana", "", 9).total == 0


def test_a_long_document_opens_at_its_start_and_has_neighbours(source):
    [opening] = source.named("Lyon", "", 1).passages
    [following] = source.neighbours(opening)
    assert (opening.position, following.position) == (0, 1)
    assert following.first_sentence == len(opening.sentences)


def test_a_rarer_term_weighs_more(source):
    assert 0 < source.rarity("lyon") < source.rarity("quito") <= 1


def test_given_text_is_offered_even_without_a_shared_word():
    assert [hit.passage.text for hit in GivenText.of("Bo did.").search("Who signed?", 5)] == [
        "Bo did."
    ]
