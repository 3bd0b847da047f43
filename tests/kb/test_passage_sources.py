"""The contract of `PassageSource`, which every backend passes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.combined import Combined
from kb.given_text import GivenText
from kb.index.changes import Additions
from kb.index.local import LocalIndex
from kb.opensearch.index import OpenSearchIndex
from kb.passage_store import PassageStore
from kb.readers.records import record_passages
from tests.servers import new_opensearch_url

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


@pytest.fixture(scope="module", params=["memory", "disk", "combined", "opensearch"])
def source(request, tmp_path_factory):
    passages = [passage for record in DOCUMENTS for passage in record_passages(record)]
    if request.param == "memory":
        return PassageStore.in_memory(passages)
    if request.param == "combined":
        return Combined(PassageStore.in_memory(passages[1:]), PassageStore.in_memory(passages[:1]))
    if request.param == "disk":
        index = LocalIndex(tmp_path_factory.mktemp("index"))
    else:
        index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions(records=DOCUMENTS))
    return index.current().passages


def test_search_ignores_case_accents_and_endings(source):
    assert source.search("who RUNNING cafe", 3)[0].passage.id == "cafe"
    assert source.search("zeppelin", 3) == []


@given(text=st.text(alphabet="\"':()[]{}*?~^\\+-! ANDOR", max_size=30))
def test_query_syntax_is_only_words(source, text):
    assert "ana" in [hit.passage.id for hit in source.search(f"{text} Quito", 9)]


def ids(found):
    return [sorted(passage.id for passage in matches.passages) for matches in found]


def test_a_passage_goes_by_its_title_with_or_without_qualifier_and_by_its_id(source):
    assert ids(source.named(["ana ruiz", "Ana Ruiz (cook)", "ana"], "", 3)) == [["ana"]] * 3
    assert source.known_names(["cafe noir", "quito"]) == {"cafe noir"}


def test_a_mention_is_a_phrase(source):
    assert ids(source.mentioning(["Ana Ruiz", "Ruiz Ana", "?"], "", 9)) == [["ana", "cafe"], [], []]


def test_a_long_document_opens_at_its_start_and_has_neighbours(source):
    [opening] = source.named(["Lyon"], "", 1)[0].passages
    [following] = source.neighbours(opening)
    assert (opening.position, following.position) == (0, 1)
    assert following.first_sentence == len(opening.sentences)


def test_neighbours_reach_as_far_as_asked_and_come_in_order(source):
    [opening] = source.named(["Lyon"], "", 1)[0].passages
    [following] = source.neighbours(opening)
    assert [other.position for other in source.neighbours(opening, 50)] == [1, 2]
    assert [other.position for other in source.neighbours(following, 50)] == [0, 2]


def test_without_vectors_nothing_is_similar(source):
    assert source.similar("a restaurant in France", 3) == []


def test_a_rarer_term_weighs_more(source):
    common, rare = source.rarities(["lyon", "quito"])
    assert 0 < common < rare <= 1


def test_asking_for_nothing_finds_nothing(source):
    assert source.named([], "", 3) == source.mentioning([], "", 3) == source.rarities([]) == []


def test_given_text_is_offered_even_without_a_shared_word():
    assert [hit.passage.text for hit in GivenText.of("Bo did.").search("Who signed?", 5)] == [
        "Bo did."
    ]
