import pytest

from kb.concepts.nell import read_nell
from kb.concepts.wordnet import WordNet
from kb.errors import InputError


@pytest.fixture(scope="module")
def wordnet():
    return WordNet()


@pytest.mark.parametrize(
    ("word", "synset"),
    [
        ("Banned", "ban.v.01"),
        ("geese", "goose.n.01"),
        ("prohibits", "forbid.v.01"),
        ("cities", "city.n.01"),
    ],
)
def test_an_inflected_word_finds_its_synsets(wordnet, word, synset):
    assert synset in [concept.label for concept in wordnet.synsets(word)]


def test_a_vectors_key_is_princetons_offset_and_stop_words_have_none(wordnet):
    [(span, concepts)] = wordnet.annotate("It is to prohibit")
    assert (span.start, concepts[0].key) == (9, "00795863")
    assert "hypernym" in dict(wordnet.related(concepts[0]))


def test_nells_own_file_is_read_from_a_probability_of_nine_tenths(tmp_path):
    rows = [
        "Entity\tRelation\tValue\tIteration of Promotion\tProbability",
        "concept:company:acme_tools\tgeneralizations\tconcept:company\t9\t0.95",
        "concept:company:acme_tools\tgeneralizations\tconcept:bird\t9\t0.5",
        "concept:company:acme_tools\tconcept:headquarteredin\tconcept:city:oslo\t9\t1.0",
    ]
    (tmp_path / "nell.esv.csv").write_text("\n".join(rows))
    nell = read_nell([tmp_path / "nell.esv.csv"])
    text = "We met Acme Tools. Later, Tools left Oslo."
    found = [(span.of(text), c.label) for span, concepts in nell.annotate(text) for c in concepts]
    assert found == [("Acme Tools", "company"), ("Tools", "company"), ("Oslo", "city")]
    assert ("headquarteredin", "city") in nell.relations["company"]


def test_pairs_are_read_and_another_file_is_refused(tmp_path):
    (tmp_path / "pairs.tsv").write_text("entity\tconcept\tsource\nnew_york\tconcept:city\tx\n")
    assert read_nell([tmp_path / "pairs.tsv"]).categories == {"new york": ["city"]}
    (tmp_path / "other.csv").write_text("a,b\n")
    with pytest.raises(InputError, match=r"other\.csv: no NELL beliefs"):
        read_nell([tmp_path / "other.csv"])
