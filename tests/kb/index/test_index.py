import gzip
import json
import os
import shutil

import pytest
import rdflib

from kb.errors import InputError, StoreError
from kb.index import sync
from kb.index.changes import Additions
from kb.index.generation import writing
from kb.index.local import LocalIndex
from kb.passage import Passage
from kb.passage_store import PassageStore

TRIPLE = "<urn:x:{}> <urn:x:likes> <urn:x:tea> .\n"


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    for number in range(12):
        (folder / f"note{number}.txt").write_text(
            f"The password of room {number} is otter{number}."
        )
    return folder


@pytest.fixture
def index(tmp_path, docs):
    made = LocalIndex(tmp_path / "index")
    made.add(Additions([docs]))
    return made


def finds(index, word):
    return bool(index.current().passages.search(word, 1))


def test_adding_again_syncs_and_says_what_it_did(index, docs):
    (docs / "note0.txt").write_text("Now it is heron.")
    (docs / "note1.txt").unlink()
    (docs / "note2.txt").rename(docs / "moved.txt")
    (docs / "new.md").write_text("A badger.")
    changes = index.add(Additions([docs]))
    counts = [
        len(getattr(changes, what))
        for what in ("added", "updated", "renamed", "removed", "unchanged")
    ]
    assert counts == [1, 1, 1, 1, 9]
    assert [finds(index, word) for word in ("heron", "badger", "otter2", "otter0", "otter1")] == [
        True
    ] * 3 + [False] * 2


def test_an_unchanged_folder_publishes_nothing(index, docs):
    before = index.info()
    index.add(Additions([docs]))
    assert index.info() == before


def test_a_removed_document_is_gone_from_the_disk(index, docs):
    (docs / "secret.txt").write_text("zqxjkvbw")
    index.add(Additions([docs]))
    index.remove([str(docs / "secret.txt")])
    for file in (path for path in index.root.rglob("*") if path.is_file()):
        content = file.read_bytes()
        assert b"zqxjkvbw" not in (gzip.decompress(content) if file.suffix == ".gz" else content)


def test_an_id_is_removed_from_every_file_that_has_it(index, jsonl):
    files = [
        jsonl(name, [{"id": "a", "text": "Walrus."}, {"id": name, "text": "Kept."}])
        for name in ("1.jsonl", "2.jsonl")
    ]
    index.add(Additions(files))
    index.remove(["a"])
    assert not finds(index, "walrus")
    assert index.info()["documents"] == 14


def test_a_bad_file_is_skipped_and_keeps_its_last_good_version(index, docs):
    (docs / "data.jsonl").write_text('{"text": "Walrus."}\n')
    index.add(Additions([docs]))
    (docs / "data.jsonl").write_text('{"text": "Seal."}\n{oops\n')
    (docs / "photo.png").write_bytes(b"\x89PNG")
    (docs / "fine.txt").write_text("A badger.")
    skipped = index.add(Additions([docs])).skipped
    assert ["data.jsonl, line 2" in skipped[0], "photo.png: unsupported" in skipped[1]] == [
        True,
        True,
    ]
    assert [finds(index, word) for word in ("walrus", "seal", "badger")] == [True, False, True]


def test_litter_loops_and_the_index_itself_are_passed_over(docs):
    for name in (".hidden.txt", "~$lock.docx", "Thumbs.db"):
        (docs / name).write_text("litter")
    (docs / "loop").symlink_to(docs)
    index = LocalIndex(docs / "index")
    index.add(Additions([docs]))
    assert index.add(Additions([docs])).skipped == []
    assert index.info()["documents"] == 12


def test_an_unreadable_or_missing_folder_is_no_deletion(index, docs, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied", str(path))

    with monkeypatch.context() as patched:
        patched.setattr(
            os,
            "scandir",
            lambda path, scan=os.scandir: refuse(path) if str(path) == str(docs) else scan(path),
        )
        with pytest.raises(InputError, match="Permission denied"):
            index.add(Additions([docs]))
    shutil.rmtree(docs)
    with pytest.raises(InputError, match="No such file"):
        index.add(Additions([docs]))
    assert index.info()["documents"] == 12


def test_a_full_disk_leaves_the_old_index_and_no_litter(index, docs, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = sorted(index.root.rglob("*"))
    (docs / "new.txt").write_text("A badger.")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StoreError, match="No space left"):
        index.add(Additions([docs]))
    assert sorted(index.root.rglob("*")) == before


def test_a_second_writer_is_refused(index, docs):
    with writing(index.root), pytest.raises(StoreError, match="another writer"):
        index.add(Additions([docs]))


def test_a_reader_sees_nothing_of_a_generation_until_it_is_published(index):
    with writing(index.root) as draft:
        sync.add(draft, Additions(records=[{"text": "A badger."}]))
        assert not finds(index, "badger")
    assert finds(index, "badger")


def test_an_index_can_be_moved_and_its_stores_rebuilt_from_the_archives(index, docs, tmp_path):
    (docs / "facts.nt").write_text(TRIPLE.format("ann"))
    index.add(Additions([docs]))
    moved = LocalIndex(index.root.rename(tmp_path / "elsewhere"))
    shutil.rmtree(moved.root / "stores")
    assert finds(moved, "otter3")
    assert moved.current().facts.lookup.called(["ann"])["ann"]


def test_missing_foreign_and_newer_indexes_are_told_apart(index, docs, tmp_path):
    with pytest.raises(StoreError, match="no index at"):
        LocalIndex(tmp_path / "nowhere").info()
    with pytest.raises(StoreError, match="not a hopgraph index"):
        LocalIndex(docs).add(Additions(records=[{"text": "x"}]))
    manifest = index.root / "hopgraph.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(StoreError, match="newer format 99"):
        index.add(Additions([docs]))


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.ttl", "turtle"),
        ("a.NT", "nt"),
        ("a.nq", "nquads"),
        ("a.rdf", "xml"),
        ("a.jsonld", "json-ld"),
        ("a.ttl.gz", "turtle"),
    ],
)
def test_every_rdf_format_gives_the_same_triples(tmp_path, name, form):
    graph = rdflib.Graph().parse(data=TRIPLE.format("ann") + TRIPLE.format("bo"), format="nt")
    quads = "".join(TRIPLE.format(who).replace(" .", " <urn:x:g> .") for who in ("ann", "bo"))
    content = (quads if form == "nquads" else graph.serialize(format=form)).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    index = LocalIndex(tmp_path / "index")
    index.add(Additions([tmp_path / name]))
    assert index.info()["triples"] == 2
    assert index.current().facts.backend.ask("ASK { <urn:x:bo> <urn:x:likes> <urn:x:tea> }")


def test_a_triple_that_two_files_state_outlives_one_of_them(tmp_path):
    one, other, index = tmp_path / "1.nt", tmp_path / "2.nt", LocalIndex(tmp_path / "index")
    one.write_text(TRIPLE.format("ann") + TRIPLE.format("bo"))
    other.write_text(TRIPLE.format("ann"))
    index.add(Additions([one]))
    index.add(Additions([other]))
    assert index.info()["triples"] == 2
    index.remove([str(one)])
    rows = index.current().facts.backend.select("SELECT ?s WHERE { ?s ?p ?o }")
    assert [row["s"].value for row in rows] == ["urn:x:ann"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", TRIPLE.format("ann") + "<urn:x:a> oops", r"a.ttl, line 2"),
        ("a.jsonld", '{"@context": "http://127.0.0.1:9/c", "@id": "urn:x:a"}', "never fetched"),
        ("a.owl", "Prefix(:=<urn:x:>)\nOntology(<urn:x:o>)", "save it as Turtle"),
    ],
)
def test_a_bad_rdf_file_adds_nothing(index, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        index.add(Additions([tmp_path / name]))
    assert index.info()["triples"] == 0


def test_passages_keep_their_order_and_neighbours_across_commits(monkeypatch):
    monkeypatch.setattr("kb.passage_store._COMMIT_SIZES", [3, 2, 1])
    passages = [
        Passage("d", "d", ("Oats.",), source=source, position=position)
        for source in ("a", "b")
        for position in range(3)
    ]
    store = PassageStore.in_memory(passages)
    assert [hit.passage for hit in store.search("oats", 9)] == passages
    assert store.neighbours(passages[4]) == [passages[3], passages[5]]


def test_new_readers_read_a_file_again_in_the_encoding_that_it_had(tmp_path, monkeypatch):
    (note := tmp_path / "a.txt").write_bytes("Привет, мир.".encode("koi8-r"))
    (facts := tmp_path / "a.nt").write_text(TRIPLE.format("ann"))
    index = LocalIndex(tmp_path / "index")
    index.add(Additions([note, facts], encoding="koi8-r"))
    monkeypatch.setattr("kb.readers.VERSION", 99)
    changes = index.add(Additions([note, facts]))
    assert (changes.updated, changes.unchanged) == ([str(note)], [str(facts)])
    assert [passage.text for passage in index.passages([])] == ["Привет, мир."]
    assert index.add(Additions([note])).unchanged == [str(note)]


RDF_XML = """<?xml version="1.0" encoding="{}"?>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:">
<r:Description r:about="urn:x:a"><x:town>Łódź</x:town></r:Description></r:RDF>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.owl", '# Towns\n<urn:x:a> <urn:x:town> "Łódź" .'.encode()),
        ("a.rdf", '<urn:x:a> <urn:x:town> "Łódź" .'.encode()),
        ("a.owl", '{"@id": "urn:x:a", "urn:x:town": "Łódź"}'.encode()),
        *(("a.rdf", RDF_XML.format(e).encode(e)) for e in ("UTF-8", "ISO-8859-2", "UTF-16")),
    ],
)
def test_rdf_is_read_in_the_syntax_and_the_encoding_that_it_has(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (index := LocalIndex(tmp_path / "index")).add(Additions([tmp_path / name]))
    assert index.current().facts.backend.ask('ASK { <urn:x:a> <urn:x:town> "Łódź" }')
