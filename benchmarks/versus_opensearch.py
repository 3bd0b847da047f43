"""HotpotQA from OpenSearch and from the embedded index, in turns: INDEX_URL [QUESTIONS].

`.ci/with-servers` starts a server, at $TEST_OPENSEARCH.
"""

import sys
from statistics import fmean, median

from opensearchpy import OpenSearch, Transport
from sets import SOURCES, WORK, gold_file, index_of, read, score, write

import engine
from graphs.link_finder import LinkFinder
from kb.opensearch.index import OpenSearchIndex

calls: list[str] = []
perform = Transport.perform_request


def counted(transport: Transport, method: str, url: str, *rest: object, **named: object) -> object:
    calls.append(url)
    return perform(transport, method, url, *rest, **named)


def stored_bytes(url: str) -> int:
    server, _, name = url.rpartition("/")
    indices = OpenSearch(server, timeout=120).indices
    indices.flush(index=name)
    return indices.stats(index=name)["_all"]["primaries"]["store"]["size_in_bytes"]


def warm_up(url: str) -> None:
    """A new JVM is several times slower, until it has compiled its search code."""
    passages = OpenSearchIndex(url).current().passages
    for gold in read(gold_file("hotpotqa/tune"))[:100]:
        finder = LinkFinder(passages, gold["question"])
        for link in finder.from_question()[:3]:
            finder.from_passage(link.target)


def main(url: str, count: str = "200") -> None:
    engines = {"embedded": engine.Engine(index_of("hotpotqa")), "OpenSearch": engine.Engine(url)}
    engines["OpenSearch"].add(SOURCES["hotpotqa"])
    print(f"{stored_bytes(url) / engines['OpenSearch'].info()['passages']:.0f} bytes a passage")
    warm_up(url)
    Transport.perform_request = counted
    golds, requests = read(gold_file("hotpotqa/dev"))[: int(count)], []
    answers = {name: [] for name in engines}
    for gold in [golds[-1], *golds]:  # the first only warms them up
        calls.clear()
        for name, qa in engines.items():
            answers[name].append(qa.answer(gold["question"], id=gold["_id"], min_confidence=0))
        requests.append(len(calls))
    print(f"{fmean(requests):.0f} requests a question")
    for name, (_, *found) in answers.items():
        kept = write(WORK / f"{name}.jsonl", (answer.to_dict() for answer in found))
        report, seconds = score("hotpotqa/dev", kept, len(golds)), [a.seconds for a in found]
        print(f"{name}: F1 {report['f1']}, Recall@5 {report['recall@5']}, {median(seconds):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
