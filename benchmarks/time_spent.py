"""Where a HotpotQA question's time goes, and how near the encoders run to the CPU's best."""

import sys
import time
import timeit
from collections import Counter

import torch
from measuring import cost
from sets import HOPGRAPH, gold_file, index_of, read

import engine
from engine.demo import EXAMPLES
from engine.models.shared import shared_models
from engine.text.read import system1
from graphs.link_finder import LinkFinder
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder
from nn.path_retriever import PathRetriever

seconds, tokens = Counter(), Counter()


def clock(owner: object, method: str, label: str, count=lambda *_: 0) -> None:
    original = getattr(owner, method)

    def timed(self, *arguments):
        started = time.perf_counter()
        result = original(self, *arguments)
        seconds[label] += time.perf_counter() - started
        tokens[label] += count(*arguments)
        return result

    setattr(owner, method, timed)


def best_rate(dtype: torch.dtype) -> float:
    """Operations a second in a large square matrix product."""
    square = torch.ones(1536, 1536, dtype=dtype)
    return 2 * 1536**3 / min(timeit.repeat(lambda: square @ square, number=1, repeat=8))


def start_up() -> None:
    imports = "import torch, torch_geometric; from transformers import BertModel, T5EncoderModel"
    commands = {
        "--help": [HOPGRAPH, "--help"],
        "info": [HOPGRAPH, "info", "--index", index_of("hotpotqa")],
        "importing the libraries": [sys.executable, "-c", imports],
        "a cold ask": [HOPGRAPH, "ask", EXAMPLES[0], "--index", index_of("hotpotqa")],
    }
    for name, command in commands.items():
        print(f"{name}: {min(cost(*command) for _ in range(2)).seconds:.2f} s")


def knowledge_share(golds: list[dict]) -> None:
    qa = engine.Engine(index_of("hotpotqa"), knowledge="all")
    qa.answer(EXAMPLES[0])
    clock(system1, "enrich", "knowledge")
    total = sum(qa.answer(gold["question"]).seconds for gold in golds)
    print(f"the knowledge layers add {seconds['knowledge'] / (total - seconds['knowledge']):.0%}")


def main(count: str = "60") -> None:
    start_up()
    qa, models = engine.Engine(index_of("hotpotqa")), shared_models(None, "cpu")[0]
    qa.answer(EXAMPLES[0])
    assert models.decoder  # it loads on first use
    clock(FrozenEncoder, "forward", "reader's encoder", len)
    clock(FrozenDecoder, "forward", "reader's decoder")
    clock(
        PathRetriever, "encode", "retriever's encoder", lambda _ids, _kinds, mask: int(mask.sum())
    )
    clock(system1.System1, "read", "reader's heads")
    for method in ("from_question", "from_passage", "from_name"):
        clock(LinkFinder, method, "finding links")
    golds = read(gold_file("hotpotqa/dev"))[: int(count)]
    total = sum(qa.answer(gold["question"]).seconds for gold in golds)
    seconds["reader's heads"] -= seconds["reader's encoder"] + seconds["reader's decoder"]
    seconds["the rest"] = total - seconds.total()
    for label, spent in seconds.most_common():
        print(f"{label}: {1000 * spent / len(golds):.0f} ms, {spent / total:.0%}")
    weights = {"reader's encoder": 85e6, "retriever's encoder": 10.6e6}  # without embeddings
    dtype = models.precision  # torch has no fast plain int8 product to compare with
    for label, size in weights.items():
        share = 2 * size * tokens[label] / seconds[label] / best_rate(dtype)
        print(
            f"{label}: {tokens[label] / len(golds):.0f} tokens, {share:.0%} of the best in {dtype}"
        )
    knowledge_share(golds[: len(golds) // 2])


if __name__ == "__main__":
    main(*sys.argv[1:])
