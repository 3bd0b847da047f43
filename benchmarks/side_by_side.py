"""hopgraph, Haystack and the first release on the same questions, in turns: SET [--limit N].

The set is `hotpotqa/dev` or `folders/dev`.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from matplotlib import pyplot
from measuring import cost, finish
from rivals import RELEASE, haystack_python, released_hopgraph
from sets import HOPGRAPH, ROOT, SOURCES, WORK, gold_file, read, score, write

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
WARM_UP = ("Who is the head of the team?", "Is the river longer than the canal?")
SETTLING = 0.05  # seconds, since the threads of the last to answer spin for a while
Started = tuple[subprocess.Popen, float]  # and the seconds that indexing took


def start_haystack(source: Path) -> Started:
    command = [haystack_python(), "-I", ROOT / "benchmarks/haystack_worker.py", source]
    quiet = os.environ | {"HAYSTACK_TELEMETRY_ENABLED": "False"}
    worker = subprocess.Popen(command, env=quiet, stderr=subprocess.DEVNULL, **PIPES)
    return worker, float(worker.stdout.readline())


def start_hopgraph(program: str | Path, name: str, source: Path) -> Started:
    shutil.rmtree(index := WORK / f"index-timed-{name}", ignore_errors=True)
    indexing = cost(program, "add", source, "--index", index)
    command = [program, "ask", "--json", "--min-confidence", "0", "--index", index]
    return subprocess.Popen(command, **PIPES), indexing.seconds


def ask(worker: subprocess.Popen, question: str) -> dict:
    time.sleep(SETTLING)
    started = time.perf_counter()
    print(" ".join(question.split()), file=worker.stdin)
    return json.loads(worker.stdout.readline()) | {"seconds": time.perf_counter() - started}


def compare(name: str, limit: int | None, systems: dict[str, Callable[[Path], Started]]) -> dict:
    """Prints each system's figures, and returns its median and its F1."""
    by_source, answers, peaks, indexing = (defaultdict(list) for _ in range(4))
    for gold in read(gold_file(name))[:limit]:
        own = gold_file(name).parent / gold["source"] if "source" in gold else None
        by_source[own or SOURCES["hotpotqa"][0]].append(gold)
    for source, golds in by_source.items():
        workers = {system: start(source) for system, start in systems.items()}
        for worker, _ in workers.values():
            for question in WARM_UP:
                ask(worker, question)
        for gold in golds:
            for system, (worker, _) in workers.items():
                answers[system].append(ask(worker, gold["question"]) | {"id": gold["_id"]})
        for system, (worker, seconds) in workers.items():
            worker.stdin.close()
            peaks[system].append(finish(worker))
            indexing[system].append(seconds)
    points = {}
    for system, own in answers.items():
        seconds = [answer["seconds"] for answer in own]
        report = score(name, write(WORK / f"{system}.jsonl", own), limit)
        points[system] = median(seconds), report["f1"]
        print(
            f"{system}: median {median(seconds):.3f} s, 95% {quantiles(seconds, n=20)[-1]:.2f} s,"
            f" peak {max(peaks[system]):.2f} GB, indexing {sum(indexing[system]):.1f} s, {report}"
        )
    return points


def draw(points: dict[str, tuple[float, float]]) -> None:
    figure, axes = pyplot.subplots(figsize=(5.5, 3), layout="constrained")
    for name, colour in {"hopgraph": "#0b7a5b", "Haystack": "#5b6675"}.items():
        axes.plot(*points[name], "o", color=colour, markersize=11)
        axes.annotate(
            name, points[name], (0, 11), textcoords="offset points", ha="center", color=colour
        )
    axes.set(xlim=(0, points["Haystack"][0] * 1.2), ylim=(0, 95), title="HotpotQA on two CPU cores")
    axes.set(xlabel="Median seconds a question", ylabel="Answer F1")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs/images/speed.png", dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--release", action="store_true", help=f"ask {RELEASE} too")
    parser.add_argument("--draw", action="store_true", help="the README's plot")
    asked = parser.parse_args()
    systems = {"hopgraph": partial(start_hopgraph, HOPGRAPH, "now"), "Haystack": start_haystack}
    if asked.release:
        systems[RELEASE] = partial(start_hopgraph, released_hopgraph(), RELEASE)
    points = compare(asked.gold, asked.limit, systems)
    if asked.draw:
        draw(points)


if __name__ == "__main__":
    main()
