"""Where a HotpotQA question's time goes: time_spent.py [QUESTIONS]."""

import sys
import time
from collections import Counter

from sets import gold_file, index_of, read

import engine
from engine.text.read import system1
from engine.text.retrieve import scorer
from engine.text.retrieve.features import StepFeatures
from graphs.link_finder import LinkFinder
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder
from nn.reader import Reader

seconds = Counter()


def clock(owner: object, method: str, label: str) -> None:
    original = getattr(owner, method)

    def timed(*arguments):
        started = time.perf_counter()
        result = original(*arguments)
        seconds[label] += time.perf_counter() - started
        return result

    setattr(owner, method, timed)


def total_for(qa: engine.Engine, golds: list[dict]) -> float:
    qa.warm_up()
    seconds.clear()
    return sum(qa.answer(gold["question"]).seconds for gold in golds)


def main(count: str = "60") -> None:
    clock(FrozenEncoder, "forward", "reader's encoder")
    clock(FrozenDecoder, "forward", "reader's decoder")
    clock(Reader, "forward", "reader's heads")
    clock(scorer, "encode_pairs", "retriever's encoder")
    clock(StepFeatures, "of_steps", "retriever's features")
    clock(system1, "enrich", "knowledge")
    for method in ("from_question", "from_passage", "from_name"):
        clock(LinkFinder, method, "finding links")
    golds = read(gold_file("hotpotqa/dev"))[: int(count)]
    total = total_for(engine.Engine(index_of("hotpotqa")), golds)
    seconds["the rest"] = total - seconds.total()
    for label, spent in seconds.most_common():
        print(f"{label}: {1000 * spent / len(golds):.0f} ms, {spent / total:.0%}")
    total = total_for(engine.Engine(index_of("hotpotqa"), knowledge="all"), golds)
    print(f"the knowledge layers add {seconds['knowledge'] / (total - seconds['knowledge']):.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
