"""Whole questions against a wiki and OpenSearch. All but the first need `make test-servers`."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx
import pytest

import engine
from engine.demo import EXAMPLES, FACTS, PASSAGES
from kb.mediawiki.client import Wiki
from tests.servers import hopgraph_process, new_opensearch_url, oxigraph_serving, real_server
from tests.wiki import mock_wiki

# Each needs a hyperlink. The last one also begins at a redirect.
WIKI_QUESTIONS = {
    "Who is the twin sister of the god who guided the arrow that killed Achilles?": "Artemis",
    "What is the capital of the country whose military is the Angolan Armed Forces?": "Luanda",
    "Where was the Greek philosopher who influenced AynRand born?": "Stagira",
}


def test_a_wiki_combines_with_an_index_and_is_cited_by_revision(tmp_path):
    with mock_wiki() as (api, _), engine.Engine(tmp_path / "index", wiki_api=api) as qa:
        qa.add({"title": "Depot", "text": "Our depot was designed by Mara Voss."})
        answers = qa.answer_many(
            f"Where did the {who} retire?"
            for who in ("builder of Arden Bridge", "designer of our depot")
        )
    assert [answer.text for answer in answers] == ["Skagen", "Skagen"]
    last = answers[0].evidence[-1]
    assert (last.document, last.revision) == ("https://wiki.example/Mara_Voss", 2)


def test_a_real_wiki_answers_in_few_requests_and_none_when_repeated(monkeypatch):
    qa, requests, fetch = engine.Engine(wiki_api=real_server("TEST_WIKI_API")), [], Wiki._fetch
    monkeypatch.setattr(Wiki, "_fetch", lambda wiki, url: requests.append(url) or fetch(wiki, url))

    def cost(question):
        requests.clear()
        answer = qa.answer(question, min_confidence=0)
        assert WIKI_QUESTIONS[question] in answer.text
        assert len({item.title for item in answer.evidence}) == 2
        return len(requests)

    assert median(map(cost, WIKI_QUESTIONS)) <= 8
    assert sum(map(cost, WIKI_QUESTIONS)) == 0


def ask(url, question):
    reply = httpx.post(f"{url}answer", json={"question": question}, timeout=90, trust_env=False)
    return reply.json() | {"seconds": 0} if reply.is_success else reply.status_code


@pytest.fixture
def two_servers(tmp_path):
    index = new_opensearch_url()
    with oxigraph_serving(FACTS, tmp_path / "store") as endpoint:
        engine.Engine(index).add(PASSAGES, endpoint=endpoint)
        with hopgraph_process("--index", index) as one, hopgraph_process("--index", index) as other:
            yield index, one, other


def test_two_servers_on_opensearch_agree_follow_additions_and_outlive_a_restart(two_servers):
    index, *servers = two_servers
    for question in EXAMPLES:
        assert ask(servers[0], question) == ask(servers[1], question)
    with ThreadPoolExecutor() as pool:
        notes = [{"id": n, "text": f"Crate {n} is blue."} for n in range(3000)]
        adding = pool.submit(
            engine.Engine(index).add, notes, {"text": "Ingrid Aas signed the lease."}
        )
        while not adding.done():
            assert [ask(url, EXAMPLES[0])["answer"] for url in servers] == ["Todd Phillips"] * 2
    assert [ask(url, "Who signed the lease?")["answer"] for url in servers] == ["Ingrid Aas"] * 2

    os.kill(int(Path(real_server("TEST_OPENSEARCH_PID")).read_text()), signal.SIGKILL)
    assert ask(servers[0], EXAMPLES[0]) == 503
    for _ in range(120):
        if ask(servers[0], EXAMPLES[0]) != 503:
            break
        time.sleep(2)
    assert [ask(url, EXAMPLES[0])["answer"] for url in servers] == ["Todd Phillips"] * 2
