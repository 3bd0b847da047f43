"""Search by meaning, with a stand-in for the model: a text's vector counts its letters."""

from base64 import b64decode
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kb.vectors
from kb.errors import ModelError
from kb.index.changes import Additions
from kb.index.local import LocalIndex
from kb.opensearch.index import OpenSearchIndex
from kb.opensearch.vectors import FIELD, PACKED
from kb.vectors import DIM, PROBE, VECTOR, nearest, rounded
from tests.knn_server import knn_server
from tests.servers import new_opensearch_url


class Letters:
    def __init__(self, lasting=None):
        self.seen, self._lasting = [], lasting

    def __call__(self, texts):
        if self._lasting is not None and len(self.seen) >= self._lasting:
            raise KeyboardInterrupt
        self.seen += (text for text in texts if text != PROBE)
        counts = [np.bincount([0, *(ord(c) % 96 for c in text)], minlength=96) for text in texts]
        spread = np.tile(np.array(counts, np.float32), DIM // 96) ** 0.5
        return spread / np.linalg.norm(spread, axis=1, keepdims=True)


def no_model(_texts):
    raise ModelError("the hub is out of reach")


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("# A\n\nzzz zyzzy.\n\n## More\n\nkkk kook.")
    (tmp_path / "docs/b.txt").write_text("mmm mumm.")
    return tmp_path / "docs"


def most_like(index, text):
    return [hit.passage.text for hit in index.current().passages.similar(text, 1)]


def test_a_passage_is_found_with_no_word_in_common(docs, tmp_path):
    index = LocalIndex(tmp_path / "i", Letters())
    index.add(Additions([docs]))
    assert most_like(index, "yz.") == ["zzz zyzzy."]
    assert index.info()["vectors"] == 3


def test_only_changed_passages_are_embedded(docs, tmp_path):
    index = LocalIndex(tmp_path / "i", embed := Letters())
    index.add(Additions([docs]))
    embed.seen.clear()
    (docs / "a.md").write_text("# A\n\nqqq quq.\n\n## More\n\nkkk kook.")
    index.add(Additions([docs]))
    index.add(Additions([docs]))
    assert embed.seen == ["A: qqq quq."]
    assert [most_like(index, text) for text in ("qu", "um")] == [["qqq quq."], ["mmm mumm."]]
    assert index.info()["vectors"] == 3


def test_a_removed_file_takes_its_vectors_along(docs, tmp_path):
    index = LocalIndex(tmp_path / "i", Letters())
    index.add(Additions([docs]))
    index.remove([str(docs / "a.md")])
    assert (index.info()["vectors"], most_like(index, "yz")) == (1, ["mmm mumm."])


def test_removing_one_record_leaves_the_others_their_vectors(tmp_path):
    index = LocalIndex(tmp_path / "i", Letters())
    index.add(Additions(records=[{"id": "z", "text": "zzz."}, {"id": "m", "text": "mmm."}]))
    LocalIndex(tmp_path / "i", no_model).remove(["z"])
    assert (index.info()["vectors"], most_like(index, "zm")) == (1, ["mmm."])


def test_an_interrupted_first_add_goes_on_where_it_stopped(tmp_path):
    records = [{"id": str(n), "text": f"Crate {n}."} for n in range(300)]
    with pytest.raises(KeyboardInterrupt):
        LocalIndex(tmp_path / "i", Letters(lasting=256)).add(Additions(records=records))
    with (tmp_path / "i/unfinished-vectors").open("ab") as log:
        log.write(b"half a record")
    index = LocalIndex(tmp_path / "i", embed := Letters())
    index.add(Additions(records=records))
    assert (len(embed.seen), index.info()["vectors"]) == (44, 300)
    assert not (tmp_path / "i/unfinished-vectors").exists()


def test_vectors_can_be_declined_and_made_later(docs, tmp_path):
    index = LocalIndex(tmp_path / "i", Letters())
    index.add(Additions([docs], vectors=False))
    assert most_like(index, "yz") == []
    assert len(index.add(Additions([docs])).unchanged) == 2
    assert most_like(index, "yz") == ["zzz zyzzy."]


def test_too_many_passages_get_vectors_only_when_asked(docs, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("kb.index.vector_stores.MOST_BY_DEFAULT", 2)
    index = LocalIndex(tmp_path / "i", Letters())
    index.add(Additions([docs]))
    assert (index.info()["vectors"], "--vectors" in caplog.text) == (0, True)
    index.add(Additions([docs], vectors=True))
    index.add(Additions(records=[{"text": "One more."}]))
    assert index.info()["vectors"] == 4


def test_without_the_model_an_index_is_built_and_searched_by_words(docs, tmp_path, caplog):
    LocalIndex(tmp_path / "i", Letters()).add(Additions([docs / "b.txt"]))
    index = LocalIndex(tmp_path / "i", no_model)
    assert len(index.add(Additions([docs])).added) == 1
    assert "out of reach" in caplog.text
    assert most_like(index, "um") == []
    assert index.current().passages.search("kook", 1)[0].passage.heading == "More"


@given(seed=st.integers(0, 99), rows=st.integers(1, 40), limit=st.integers(1, 50))
def test_nearest_agrees_with_sorting_everything(seed, rows, limit):
    vectors = np.random.default_rng(seed).normal(size=(rows + 1, DIM)).astype(np.float32)
    wanted, *others = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    found = [cosine for _, cosine in nearest(rounded(np.array(others)), wanted, limit)]
    assert found == pytest.approx(sorted(others @ wanted, reverse=True)[:limit], abs=0.005)


def test_a_server_with_knn_is_sent_vectors_once_and_asked_for_the_nearest(docs):
    with knn_server() as (url, held):
        index = OpenSearchIndex(url, embed := Letters())
        index.add(Additions([docs]))
        embed.seen.clear()
        (docs / "a.md").write_text("# A\n\nqqq quq.\n\n## More\n\nkkk kook.")
        index.add(Additions([docs]))
        assert embed.seen == ["A: qqq quq."]
        [hit] = index.current().passages.similar("A: qqq quq.", 1)
        assert (hit.passage.text, hit.score) == ("qqq quq.", pytest.approx(1, abs=0.01))
        assert index.info()["vectors"] == 3
    sent = next(document for document in held.values() if FIELD in document)
    assert np.frombuffer(b64decode(sent[PACKED]), VECTOR)["vector"][0].tolist() == sent[FIELD]


def test_opensearch_without_knn_says_so_and_goes_on(docs, caplog):
    index = OpenSearchIndex(new_opensearch_url(), Letters())
    assert len(index.add(Additions([docs])).added) == 2
    assert "without k-NN" in caplog.text
    assert most_like(index, "yz") == []


def reversed_letters(texts):
    return np.roll(Letters()(texts), 37, axis=1)


@pytest.fixture(params=["local", "opensearch"])
def opened(request, tmp_path):
    """One index, with any model."""
    if request.param == "local":
        yield partial(LocalIndex, tmp_path / "i")
    else:
        with knn_server() as (url, _):
            yield partial(OpenSearchIndex, url)


@pytest.mark.parametrize("asked", [True, None])
def test_another_models_vectors_are_never_searched_and_are_made_anew(docs, opened, caplog, asked):
    opened(Letters()).add(Additions([docs]))
    index = opened(reversed_letters)
    kb.vectors._warn_once.cache_clear()
    assert (most_like(index, "yz"), "another model's" in caplog.text) == ([], True)
    if not asked:
        (docs / "c.txt").write_text("qqq quq.")
    index.add(Additions([docs], vectors=asked))
    assert [most_like(index, text) for text in ("yz", "um")] == [["zzz zyzzy."], ["mmm mumm."]]


def test_what_another_model_left_unfinished_is_not_taken_up(tmp_path):
    records = [{"id": str(n), "text": f"Crate {n}."} for n in range(300)]
    with pytest.raises(KeyboardInterrupt):
        LocalIndex(tmp_path / "i", Letters(lasting=256)).add(Additions(records=records))
    (index := LocalIndex(tmp_path / "i", reversed_letters)).add(Additions(records=records))
    assert most_like(index, "Crate 7.") == ["Crate 7."]


def test_vectors_outlast_a_change_of_stems(docs, opened, monkeypatch):
    opened(Letters()).add(Additions([docs]))
    for module in ("index.generation", "index.health", "opensearch.draft", "opensearch.index"):
        monkeypatch.setattr(f"kb.{module}.analyser_fingerprint", lambda: "other")
    (index := opened(embed := Letters())).add(Additions(vectors=False))
    assert (most_like(index, "yz"), embed.seen) == (["zzz zyzzy."], ["yz"])
