"""Wikimedia's rules. A server on loopback is passed off as one of its sites."""

import pytest

from kb import http
from kb.errors import InputError
from kb.mediawiki.client import Wiki
from kb.rdf.endpoint import Endpoint
from kb.rdf.remote_names import WikibaseSearch
from kb.urls import is_wikimedia
from tests.servers import replying

ANY_REPLY = (200, {}, b'{"batchcomplete": "", "search": [], "boolean": true}')
CALLS = [
    lambda url: Wiki(url).search("oats", 1),
    lambda url: Endpoint(url).ask("ASK {}"),
    lambda url: WikibaseSearch(None, url)._search("oats"),
]


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(http, "is_wikimedia", lambda _: True)
    with replying(lambda _: ANY_REPLY) as served:
        yield served


def test_each_of_its_projects_is_known_and_no_lookalike():
    theirs = "en.wiktionary.org de.wikivoyage.org www.MediaWiki.org wikisource.org wikidata.org."
    others = "notwikipedia.org wikipedia.org.example wiki.example"
    assert all(is_wikimedia(f"https://{host}/w/api.php") for host in theirs.split())
    assert not any(is_wikimedia(f"https://{host}/w/api.php") for host in others.split())


@pytest.mark.parametrize("call", CALLS)
def test_nothing_is_sent_without_a_contact(site, call):
    url, requests = site
    with pytest.raises(InputError, match="HOPGRAPH_CONTACT"):
        call(url)
    assert not requests


def test_all_its_services_keep_one_pace(site, monkeypatch):
    pauses = []
    monkeypatch.setenv("HOPGRAPH_CONTACT", "me@example.org")
    monkeypatch.setattr(http, "_wikimedia", http._Pace())
    monkeypatch.setattr("time.monotonic", lambda: 100.0)
    monkeypatch.setattr("time.sleep", pauses.append)
    for call in CALLS:
        call(site[0])
    assert pauses == pytest.approx([0, 0.3, 0.3])
