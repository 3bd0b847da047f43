import gzip
import json
import os
from urllib.parse import parse_qs, urlsplit

import pytest

from kb.errors import InputError, ServiceError
from kb.mediawiki.client import Wiki
from kb.mediawiki.replies import Pages, checked
from kb.mediawiki.source import WikiPages
from tests.servers import replying
from tests.wiki import PAGES, mock_wiki


def test_every_recorded_reply_parses(shared):
    pages = Pages()
    with gzip.open(shared / "data/wikipedia/api-replies.jsonl.gz") as lines:
        for line in lines:
            pages.absorb(checked("api", json.loads(line)["reply"], None))
    articles = {page.title: page for page in pages.articles()}
    assert "'''Argentina'''" in articles["Argentina"].wikitext
    assert articles["Argentina"].url == "https://en.wikipedia.org/wiki/Argentina"
    assert pages.redirects["Einstein"] == "Albert Einstein"


def test_links_are_followed_in_one_request_through_redirects_and_past_the_introduction():
    with mock_wiki() as (api, requests):
        source = WikiPages(Wiki(api), "Where did the builder of Arden Bridge retire?")
        [bridge] = source.named(["Arden Bridge"], "", 1)[0].passages
        before = len(requests)
        voss, town = source.named(bridge.links, "retire", 2)
    assert len(requests) == before + 1
    assert {passage.heading for passage in voss.passages} == {None, "Later life"}
    assert (voss.passages[0].revision, town.total) == (2, 0)


def test_a_subsection_keeps_its_parent_heading(monkeypatch):
    page = "A town.\n== North ==\n=== Mill ===\nOld.\n== South ==\nFlat.\n=== Mill ===\nNew."
    monkeypatch.setitem(PAGES, "Tolby", page)
    with mock_wiki() as (api, _):
        read = WikiPages(Wiki(api), "Is the mill of Tolby new?").first(10)
    assert {p.text: p.headings for p in read}["New."] == ("South", "Mill")


def test_of_sections_that_are_worth_the_same_the_first_are_read(monkeypatch):
    """A sum in a set's order rounds differently in each process, which must not break the tie."""
    tied = [[f"s{section}x{count}" for count in range(9)] for section in range(20)]
    repeats = [word for words in tied for count, word in enumerate(words) for _ in range(count)]
    sections = [*map(" ".join, tied), *repeats]
    page = "".join(f"\n== Part {number} ==\n{text}." for number, text in enumerate(sections))
    monkeypatch.setitem(PAGES, "Tolby", page)
    with mock_wiki() as (api, _):
        read = WikiPages(Wiki(api), f"Is Tolby {' '.join(sections[:20])}?").first(10)
    assert {passage.heading for passage in read} == {"Part 0", "Part 1", "Part 2"}


def test_a_reply_is_cached_until_it_expires(tmp_path, monkeypatch):
    monkeypatch.setenv("HOPGRAPH_CACHE", str(tmp_path))
    with mock_wiki() as (api, requests):
        assert Wiki(api).titled(["Mara Voss"]) == Wiki(api).titled(["Mara Voss"])
        assert len(requests) == 1
        for file in tmp_path.rglob("*.reply"):
            os.utime(file, (0, 0))
        Wiki(api).titled(["Mara Voss"])
        assert len(requests) == 2


def test_a_question_is_never_search_syntax_and_the_operator_is_named(monkeypatch):
    monkeypatch.setenv("HOPGRAPH_CONTACT", "ana@example.org")
    with mock_wiki() as (api, requests):
        Wiki(api).search('insource:/x/ AND "Voss" -y*', 3)
    assert parse_qs(urlsplit(requests[0].path).query)["gsrsearch"] == ["insource x and voss y"]
    assert requests[0].headers["User-Agent"].endswith("(ana@example.org)")


def test_wikipedia_needs_a_contact():
    with pytest.raises(InputError, match="HOPGRAPH_CONTACT"):
        Wiki()


def test_a_lagging_wiki_is_waited_for_and_a_result_in_parts_is_merged(monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    page = {"title": "A", "ns": 0}
    replies = [
        {"error": {"code": "maxlag"}},
        {"continue": {"rvcontinue": "7"}, "query": {"pages": {"1": page | {"fullurl": "u"}}}},
        {"batchcomplete": "", "query": {"pages": {"1": page | {"revisions": [{"*": "Text."}]}}}},
    ]
    with replying(lambda _: (200, {"Retry-After": "5"}, json.dumps(replies.pop(0)).encode())) as (
        api,
        requests,
    ):
        assert Wiki(api).titled(["A"]).articles() == [("A", "Text.", "u", None)]
    assert 5 in pauses
    assert "rvcontinue=7" in requests[-1].path


@pytest.mark.parametrize(
    "reply",
    [
        (200, {}, b"<html>"),
        (200, {}, b"[]"),
        (200, {}, b"{}"),
        (200, {}, b'{"query": {"pages": 1}}'),
        (200, {}, b'{"error": {"code": "readapidenied"}}'),
        (429, {"Retry-After": "600"}, b""),
        (500, {}, b""),
    ],
)
def test_a_failing_wiki_is_named_and_its_reply_is_not_kept(reply):
    with replying(lambda _: reply) as (api, requests):
        for _ in range(2):
            with pytest.raises(ServiceError, match=api):
                Wiki(api).titled(["A"])
    assert len(requests) == 2
