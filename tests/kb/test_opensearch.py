import json
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager

import httpx
import pytest

from kb.corrections import Correction
from kb.errors import ServiceError, StoreError
from kb.index.changes import Additions
from kb.opensearch import documents
from kb.opensearch.connection import Connection
from kb.opensearch.draft import RemoteDraft
from kb.opensearch.index import OpenSearchIndex
from tests.index_model import embed
from tests.knn_server import knn_server
from tests.servers import free_port, new_opensearch_url, oxigraph_serving, replying

JSON = {"Content-Type": "application/json"}
OURS = json.dumps({"x": {"mappings": documents.MAPPINGS}}).encode()


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    for name, text in {
        "a": "Ana keeps bees.",
        "b": "Bo grows pears.",
        "c": "Cy sells nets.",
    }.items():
        (tmp_path / "docs" / f"{name}.txt").write_text(text)
    return tmp_path / "docs"


def texts(index):
    return sorted(passage.text for passage in index.current().passages.first(99))


def test_sync_follows_the_folder(docs):
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions([docs]))
    (docs / "a.txt").write_text("Ana keeps goats.")
    (docs / "b.txt").rename(docs / "d.txt")
    (docs / "c.txt").unlink()
    changes = index.add(Additions([docs]))
    assert [len(changes.updated), len(changes.renamed), len(changes.removed)] == [1, 1, 1]
    assert texts(index) == ["Ana keeps goats.", "Bo grows pears."]
    assert len(index.add(Additions([docs])).unchanged) == index.info()["documents"] == 2


def test_a_record_is_replaced_and_removed_by_its_id():
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions(records=[{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}]))
    index.add(Additions(records=[{"id": "a", "text": "Three."}]))
    assert texts(index) == ["Three.", "Two."]
    index.remove(["b"])
    assert texts(index) == ["Three."]


@pytest.mark.parametrize("step", ["_documents", "_delete_outdated"])
def test_the_next_add_completes_an_interrupted_one(docs, monkeypatch, step):
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions([docs]))
    (docs / "a.txt").write_text("Ana keeps goats.")
    (docs / "e.txt").write_text("Ed is gone again by the next add.")
    (docs / "c.txt").unlink()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(RemoteDraft, step, lambda *_: 1 / 0)
        index.add(Additions([docs]))
    (docs / "e.txt").unlink()
    index.add(Additions([docs]))
    assert texts(index) == ["Ana keeps goats.", "Bo grows pears."]


def test_an_add_that_was_cut_off_before_a_refresh_leaves_nothing_behind(docs, monkeypatch):
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions([docs]))
    (docs / "e.txt").write_text("Ed is gone again by the next add.")
    send = RemoteDraft._bulk
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(RemoteDraft, "_bulk", lambda *given: (send(*given), 1 / 0))
        index.add(Additions([docs]))
    (docs / "e.txt").unlink()
    index.add(Additions([docs]))
    assert index.info()["documents"] == len(texts(index)) == 3


def test_each_rejected_item_is_reported_and_tried_again(docs, monkeypatch):
    index, made = OpenSearchIndex(new_opensearch_url()), documents.passage_document
    with monkeypatch.context() as patch:
        spoil = lambda p: made(p) | ({"fame": "none"} if "pears" in p.text else {})  # noqa: E731
        patch.setattr(documents, "passage_document", spoil)
        [rejected] = index.add(Additions([docs])).skipped
    assert "b.txt" in rejected
    assert "mapper_parsing_exception" in rejected
    assert index.add(Additions([docs])).updated == [str(docs / "b.txt")]
    assert len(texts(index)) == 3


def test_another_programs_index_is_never_written(docs):
    connection = Connection(new_opensearch_url())
    connection.client.indices.create(index=connection.name)
    with pytest.raises(StoreError, match="not a hopgraph index"):
        OpenSearchIndex(connection.url).add(Additions([docs]))
    assert connection.client.count(index=connection.name)["count"] == 0


def test_rdf_is_skipped_with_a_reason_and_an_endpoints_labels_are_kept(docs, tmp_path):
    facts = docs / "f.ttl"
    facts.write_text("<urn:x:New_York> <urn:x:near> <urn:x:Newark> .")
    index = OpenSearchIndex(new_opensearch_url())
    with oxigraph_serving(facts, tmp_path / "store") as url:
        [skipped] = index.add(Additions([docs], endpoint=url)).skipped
    assert "SPARQL server" in skipped
    names = index.current().endpoint_names[url]
    assert [thing.term.value for thing in names.called(["york"])["york"]] == ["urn:x:New_York"]
    assert names.known(["new york", "york"]) == {"new york"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {"Content-Type": "text/html"}, b"<html>"), "did not reply as OpenSearch"),
        ((200, JSON, b'{"x": 1}'), "did not reply as OpenSearch"),
        ((200, JSON, b'{"x": '), "did not reply as OpenSearch"),
        ((429, JSON, b"{}"), "is busy"),
        ((401, JSON, b'{"error": "no user ana with sesame"}'), "HTTP 401"),
    ],
)
def test_a_failing_server_is_named_without_the_credentials(cli, monkeypatch, reply, cause):
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setenv("HOPGRAPH_OPENSEARCH_USER", "ana")
    monkeypatch.setenv("HOPGRAPH_OPENSEARCH_PASSWORD", "sesame")
    with replying(lambda _: reply) as (url, requests):
        result = cli("ask", "Who?", "--index", f"{url}x")
    assert requests[0].headers["Authorization"] == "Basic YW5hOnNlc2FtZQ=="
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert url in result.err
    assert cause in result.err
    assert "sesame" not in result.err


def test_a_search_that_a_shard_missed_is_an_error(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    partial = {"timed_out": False, "_shards": {"total": 3, "successful": 2}, "hits": {}}
    found = json.dumps({"responses": [partial] * 2}).encode()
    with (
        replying(lambda path: (200, JSON, OURS if "_mapping" in path else found)) as (url, _),
        pytest.raises(ServiceError, match="some shards"),
    ):
        OpenSearchIndex(f"{url}x").current()


@pytest.mark.parametrize("ending", ["", "/", "/a,b", "/*", "/_all"])
def test_an_address_must_name_one_index(cli, ending):
    assert (
        "an index's name" in cli("info", "--index", f"http://127.0.0.1:{free_port()}{ending}").err
    )


def test_a_server_that_is_down_gives_one_line():
    url = f"http://127.0.0.1:{free_port()}/x"
    command = [sys.executable, "-c", "from engine.cli import main; main()", "info", "--index", url]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        f"hopgraph: cannot reach {url}: no connection\n",
    )


def test_what_was_read_is_shown_in_order(docs):
    (docs / "rows.csv").write_text("Crop,Tons\n" + "".join(f"Oats,{n}\n" for n in range(30)))
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions([docs], records=[{"id": "x", "text": "One."}]))
    assert [p.row for p in index.passages([str(docs / "rows.csv")])] == list(range(2, 32))
    assert [p.text for p in index.passages(["x", f"{docs}/b.txt#1"])] == ["One.", "Bo grows pears."]
    assert len(list(index.passages([]))) == 34


def test_a_password_is_sent_in_utf_8(monkeypatch):
    monkeypatch.setenv("HOPGRAPH_OPENSEARCH_USER", "zoë")
    monkeypatch.setenv("HOPGRAPH_OPENSEARCH_PASSWORD", "пароль€")
    with replying(lambda _: (401, JSON, b"{}")) as (url, requests), pytest.raises(ServiceError):
        OpenSearchIndex(f"{url}x").info()
    assert b64decode(requests[0].headers["Authorization"][6:]).decode() == "zoë:пароль€"


def test_an_address_with_no_port_goes_to_9200():
    client = Connection("http://127.0.0.1/x").client
    assert client.transport.get_connection().host == "http://127.0.0.1:9200"


@contextmanager
def as_a_reader(url):
    """A proxy that allows what the `read` and `cluster_composite_ops_ro` groups do."""
    server, _, name = url.rpartition("/")

    def respond(path):
        asked, verb = requests[-1], path.partition("?")[0].rpartition("/")[2]
        if verb not in ("_search", "_msearch", "scroll") or asked.command == "DELETE":
            reason = f"no permissions for [indices:admin/{verb[1:]}] and User [name=ana]"
            error = {"type": "security_exception", "reason": reason}
            return 403, JSON, json.dumps({"error": error}).encode()
        reply = httpx.post(server + path, content=asked.body, headers=JSON, trust_env=False)
        return reply.status_code, JSON, reply.content

    with replying(respond) as (proxy, requests):
        yield proxy + name


@pytest.fixture(params=["stand-in", "opensearch"])
def url(request):
    if request.param == "opensearch":
        yield new_opensearch_url()
    else:
        with knn_server() as (address, _):
            yield address


def test_the_read_role_can_read_and_is_told_what_a_writer_needs(docs, url):
    OpenSearchIndex(url, embed).add(Additions([docs]))
    with as_a_reader(url) as proxy:
        index = OpenSearchIndex(proxy, embed)
        assert (index.current().size, index.info()["format"]) == (3, documents.FORMAT)
        assert (len(list(index.passages([]))), index.corrections.get("Who?")) == (3, None)
        with pytest.raises(ServiceError, match=r"lacks the permission indices:admin/refresh$"):
            index.add(Additions([docs]))


def test_other_stems_are_refused_until_add_has_sent_them_again(docs, url, monkeypatch, tmp_path):
    (facts := tmp_path / "f.ttl").write_text("<urn:x:Quay> <urn:x:near> <urn:x:Newark> .")
    with monkeypatch.context() as older, oxigraph_serving(facts, tmp_path / "store") as endpoint:
        for module in ("opensearch.documents", "rdf.name_index"):
            older.setattr(f"kb.{module}.stems", lambda text: text.upper().split())
        for module in ("index", "draft"):
            older.setattr(f"kb.opensearch.{module}.analyser_fingerprint", lambda: "older")
        OpenSearchIndex(url, embed).add(Additions([docs], endpoint=endpoint))
    index = OpenSearchIndex(url)
    with pytest.raises(StoreError, match=r"stems otherwise; `hopgraph add --repair`"):
        index.current()
    index.add(Additions(repair=True))
    for field, stem in (("called", "quay"), ("caption", "b")):
        assert len([*index._connection.every({"terms": {field: [stem]}}, dict)]) == 1
    assert index.current().size == 3


def test_a_full_disk_is_called_that(docs):
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions([docs]))
    full, to = {"index.blocks.read_only_allow_delete": True}, index._connection
    to.client.indices.put_settings(index=to.name, body=full)
    with pytest.raises(ServiceError, match="its disk is full"):
        index.add(Additions(records=[{"text": "One more."}]))
    with pytest.raises(ServiceError, match="its disk is full"):
        index.corrections.put(Correction(question="Who?", answer=None, made="2027-01-01"))


def test_more_than_a_page_of_passages_is_read_whole():
    index = OpenSearchIndex(new_opensearch_url())
    index.add(Additions(records=[{"text": f"Crate {number}."} for number in range(2000)]))
    assert len(list(index.passages([]))) == 2000
