"""A change costs what it touches."""

import json

import pytest

from kb import passage_store
from kb.index import departures, segments, sync
from kb.index.changes import Additions
from kb.index.local import LocalIndex


@pytest.fixture
def written(monkeypatch):
    """The passages that go into segments, which hold ten each."""
    seen, document = [], passage_store._document
    monkeypatch.setattr(segments, "_LARGEST", 10)
    monkeypatch.setattr(segments, "_SIZE_CLASSES", [5])
    monkeypatch.setattr(passage_store, "_document", lambda p: seen.append(p) or document(p))
    return seen


def records(numbers):
    return [{"id": f"r{n}", "text": f"Crate word{n}."} for n in numbers]


def sizes(index):
    [meta] = index.root.glob("stores/passages-*/meta.json")
    return [segment["max_doc"] for segment in json.loads(meta.read_text())["segments"]]


def test_removing_one_document_rewrites_only_its_segment(tmp_path, written, found):
    (index := LocalIndex(tmp_path / "index")).add(Additions(records=records(range(45))))
    for number, neighbours in ((23, range(20, 30)), (41, range(40, 45)), (3, range(10))):
        written.clear()
        index.remove([f"r{number}"])
        assert [p.id for p in written] == [f"r{n}" for n in neighbours if n != number]
    assert [len(found(index, f"word{n}")) for n in range(45)] == [
        n not in (3, 23, 41) for n in range(45)
    ]


def test_many_small_adds_leave_few_segments(tmp_path, written):
    index = LocalIndex(tmp_path / "index")
    for number in range(20):
        index.add(Additions(records=records([number])))
    assert sizes(index) == [9, 9, 1, 1]


def test_files_that_are_given_one_by_one_are_settled_together(handbook, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(sync, "settle", lambda *given: calls.append(departures.settle(*given)))
    LocalIndex(tmp_path / "index").add(Additions(list(handbook.iterdir())))
    assert len(calls) == 1
