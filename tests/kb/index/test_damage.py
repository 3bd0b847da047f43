"""A lost manifest, a damaged archive or store, and another tantivy."""

import json
import shutil

import pytest
import rdflib
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

import engine
from kb.corrections import Correction
from kb.errors import InputError, StoreError
from kb.index import health
from kb.index.changes import Additions
from kb.index.local import LocalIndex
from kb.index.recovery import published
from kb.text import words
from tests.servers import oxigraph_serving

CURE = "hopgraph add --repair"


def archive_of(index, source):
    return index.root / published(index.root).sources[str(source)].archive


def cut(file, share=0.5):
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])


def lose_manifests(index):
    for manifest in index.root.glob("hopgraph*.json"):
        manifest.unlink()


@pytest.mark.parametrize("harm", [lambda file: file.unlink(), cut])
def test_the_spare_stands_in_for_the_manifest(filled, found, harm, caplog):
    whole, manifest = filled.info(), filled.root / "hopgraph.json"
    harm(manifest)
    assert (filled.info(), found(filled, "walrus"), CURE in caplog.text) == (whole, ["Walrus."], 1)
    assert filled.add(Additions()).repaired == [str(manifest)]
    assert json.loads(manifest.read_text())["sources"].keys() == filled.fingerprints().keys()


@pytest.mark.parametrize("lost", ["hopgraph.json", "hopgraph*.json", "hopgraph.*"])
def test_an_add_that_fails_without_a_manifest_deletes_nothing(filled, found, tmp_path, lost):
    before = {file.name for file in filled.root.glob("archives/*")}
    filled.corrections.put(kept := Correction(question="Who?", answer=None, made="2027-01-01"))
    for file in filled.root.glob(lost):
        file.unlink()
    with pytest.raises(InputError, match="No such file"):
        filled.add(Additions([tmp_path / "mistyped"]))
    assert {file.name for file in filled.root.rglob("*.gz")} == before
    assert (found(filled, "walrus"), filled.corrections.every()) == (["Walrus."], [kept])


def test_with_no_manifest_at_all_one_is_made_from_the_archives(filled, handbook, caplog):
    whole = filled.info()
    lose_manifests(filled)
    with pytest.raises(StoreError, match=f"hopgraph.json is missing; `{CURE}`"):
        filled.info()
    filled.add(Additions([handbook]))
    assert filled.info() == whole | {"generation": 2}
    [triples] = filled.root.glob("unclaimed/*")
    assert str(triples.parent) in caplog.text


def test_an_old_manifest_from_a_backup_sweeps_nothing_newer(filled, found):
    old = (filled.root / "hopgraph.json").read_bytes()
    filled.add(Additions(records=[{"text": "Narwhal."}]))
    (filled.root / "hopgraph.json").write_bytes(old)
    filled.add(Additions())
    assert found(filled, "narwhal") == ["Narwhal."]


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("source", ["", "leave.md", "fees.csv", "facts.nt"])
def test_an_archive_is_mended_from_a_store(filled, handbook, source, share):
    read, archive = list(filled.passages([])), archive_of(filled, source and handbook / source)
    cut(archive, share)
    if source != "facts.nt":
        with pytest.raises(StoreError, match=f"{archive} is damaged.*{CURE}"):
            list(filled.passages([]))
    shutil.rmtree(handbook)
    assert filled.remove([str(handbook / "staff.md")]).repaired == [str(archive)]
    assert list(filled.passages([])) == read[:-1]
    assert [filled.info()[what] for what in ("triples", "tables")] == [1, 1]


def test_the_archives_of_a_graph_and_of_an_endpoint_are_mended(handbook, tmp_path):
    index = LocalIndex(tmp_path / "index")
    graph = rdflib.Graph().parse(handbook / "facts.nt")
    with oxigraph_serving(handbook / "facts.nt", tmp_path / "server") as url:
        index.add(Additions(graphs=[graph], endpoint=url))
    for archive in index.root.glob("archives/*"):
        archive.unlink()
    assert len(index.add(Additions()).repaired) == 2
    assert index.current().endpoint_names[url].known(["quay"]) == {"quay"}
    assert index.info()["triples"] == 1


def test_with_its_store_lost_too_an_archive_is_mended_from_its_file(filled, handbook, found):
    cut(archive_of(filled, handbook / "leave.md"))
    shutil.rmtree(filled.root / "stores")
    filled.add(Additions())
    assert len(found(filled, "leave")) == 1


def test_an_only_copy_is_given_up_only_when_that_is_asked_for(filled, handbook, found, cli):
    cut(archive := archive_of(filled, ""))
    shutil.rmtree(filled.root / "stores")
    with pytest.raises(StoreError, match=f"{archive} is damaged.*only copy.*backup.*{CURE}"):
        filled.add(Additions([handbook]))
    done = cli("add", "--repair", "--no-vectors", "--index", filled.root)
    assert (done.code, "removed: the documents that were given directly" in done.out) == (0, True)
    assert (filled.root / "unclaimed" / archive.name).exists()
    assert len(found(filled, "leave")) == 1


def test_a_source_whose_only_copy_is_damaged_can_be_removed(filled, handbook):
    cut(archive_of(filled, handbook / "leave.md"))
    for folder in (filled.root / "stores", handbook):
        shutil.rmtree(folder)
    filled.remove([str(handbook / "leave.md")])
    assert filled.info()["documents"] == 3


@pytest.mark.parametrize(
    "pattern",
    [
        "passages-*/meta.json",
        "passages-*/*.idx",
        "passages-*/*.store",
        "names-*/*.term",
        "triples-*/*.sst",
        "triples-*/CURRENT",
        "tables-*/*.sqlite",
        "classes-*/*.sqlite",
    ],
)
def test_a_damaged_store_is_named_and_then_rebuilt(filled, handbook, found, pattern):
    cut(file := next(filled.root.glob(f"stores/{pattern}")))
    with pytest.raises(StoreError, match=f"{file} is damaged.*{CURE}"):
        filled.current()
    assert filled.add(Additions([handbook])).repaired == [str(file)]
    assert len(found(filled, "leave")) == len(filled.current().tables.catalogue.columns) == 1
    assert filled.current().facts.lookup.known(["quay"]) == {"quay"}


def test_a_whole_store_of_an_unknown_format_is_rebuilt(filled, handbook, found, monkeypatch):
    for file in filled.root.glob("stores/passages-*/*.*"):
        file.write_bytes(file.read_bytes().replace(b'_version":7', b'_version":9'))
    monkeypatch.setattr(health, "damaged_file", lambda *_: None)
    with pytest.raises(StoreError, match=f"passages-1 is damaged.*{CURE}"):
        filled.current()
    assert filled.add(Additions([handbook])).repaired
    assert len(found(filled, "leave")) == 1


@pytest.mark.parametrize("suffix", ["idx", "term", "store"])
def test_damage_to_a_large_store_is_named_when_a_question_meets_it(filled, monkeypatch, suffix):
    monkeypatch.setattr(health, "_CHECKED_ON_OPENING", 0)
    [file] = filled.root.glob(f"stores/passages-*/*.{suffix}")
    whole = file.read_bytes()
    file.write_bytes(b"\xff" * (len(whole) - 160) + whole[-160:])
    with pytest.raises(engine.HopgraphError, match=f"{file} is damaged.*{CURE}"):
        engine.Engine(filled.root).answer("Who is the finance lead?")


def test_a_panic_in_tantivy_is_an_error_of_ours(filled, monkeypatch):
    class PanicException(BaseException):
        pass

    def panic(_):
        raise PanicException("index out of bounds")

    passages = filled.current().passages
    monkeypatch.setattr("kb.tantivy_folders.Searcher._parts", panic)
    with pytest.raises(StoreError, match=r"is damaged \(index out of bounds\)"):
        passages.search("leave", 1)


@pytest.fixture
def restem(monkeypatch):
    """As an upgrade of tantivy does."""

    def change():
        other = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase()).build()
        for module in ("kb.text.words", "kb.passage_store"):
            monkeypatch.setattr(f"{module}.STEMMER", other)
        words.analyser_fingerprint.cache_clear()

    yield change
    words.analyser_fingerprint.cache_clear()


def test_after_the_stems_change_words_are_still_found(filled, found, restem, caplog):
    restem()
    for is_rebuilt in (False, True):
        caplog.clear()
        assert len(found(filled, "university")) == 1
        assert filled.current().facts.lookup.known(["university"]) == {"university"}
        assert (CURE not in caplog.text) == is_rebuilt
        filled.add(Additions())


@pytest.mark.parametrize("writer", [b'"minor":', b'"minor":9'])
def test_with_no_fingerprint_the_version_that_wrote_a_store_tells(filled, caplog, writer):
    manifest = published(filled.root)
    manifest.analyser, manifest.checksums = "", {}
    for file in filled.root.glob("stores/names-*/*.fieldnorm"):
        file.write_bytes(file.read_bytes().replace(b'"minor":', writer))
    stores = health.for_reading(filled.root, manifest).stores
    assert (stores["names"] == manifest.stores["names"]) == (writer == b'"minor":')
    assert stores["passages"] == manifest.stores["passages"]


def test_an_archive_that_a_writer_has_swept_away_is_not_called_damaged(filled, handbook):
    next(passages := filled.passages([]))
    LocalIndex(filled.root).remove([str(handbook)])
    with pytest.raises(StoreError, match="changed as it was read"):
        list(passages)
