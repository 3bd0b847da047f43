"""Many questions in one process: throughput.py together | facts | memory [QUESTIONS]."""

import resource
import sys
import time
from statistics import fmean, median

from sets import gold_file, index_of, read

import engine

_ROUND = 50  # questions; the ways take turns, since a shared machine's speed drifts


def warm(name: str) -> engine.Engine:
    qa = engine.Engine(index_of(name))
    qa.warm_up()
    return qa


def questions(*names: str) -> list[str]:
    return [gold["question"] for name in names for gold in read(gold_file(name))]


def peak() -> str:
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB"


def together(count: int = 150) -> None:
    """`answer_many` against one question at a time."""
    qa, asked = warm("hotpotqa"), questions("hotpotqa/dev")
    qa.answer_many(asked[-8:])
    ways = {"one at a time": lambda own: list(map(qa.answer, own)), "answer_many": qa.answer_many}
    seconds, answers = dict.fromkeys(ways, 0.0), {name: [] for name in ways}
    for start in range(0, count, _ROUND):
        for name, way in ways.items():
            started = time.perf_counter()
            found = way(asked[start : min(start + _ROUND, count)])
            seconds[name] += time.perf_counter() - started
            answers[name] += (answer.to_dict() | {"seconds": 0} for answer in found)
    for name, spent in seconds.items():
        print(f"{name}: {count / spent:.2f} questions a second")
    print(f"{sum(map(dict.__eq__, *answers.values()))} of {count} are the same; peak {peak()}")


def facts(count: int = 150) -> None:
    """Questions of facts, on the slice alone and beside HotpotQA's passages."""
    engines = {name: warm(name) for name in ("wikidata", "both")}
    seconds = {name: [] for name in engines}
    for number, question in enumerate(questions("wikidata/dev")[:count]):
        # Whichever comes second finds the labels encoded.
        for name in sorted(engines, reverse=bool(number % 2)):
            seconds[name].append(engines[name].answer(question).seconds)
    for name, own in seconds.items():
        print(f"{name}: median {median(own):.3f} s, mean {fmean(own):.3f} s")


def memory(count: int = 5000) -> None:
    """No question is asked twice."""
    qa = warm("hotpotqa")
    asked = questions("hotpotqa/dev", "hotpotqa/train", "hotpotqa/train-support-only")
    for number, question in enumerate(asked[:count], 1):
        qa.answer(question)
        if number in (100, count) or number % 1000 == 0:
            print(f"peak after {number:,}: {peak()}", flush=True)


if __name__ == "__main__":
    {way.__name__: way for way in (together, facts, memory)}[sys.argv[1]](*map(int, sys.argv[2:]))
