"""hopgraph and Haystack on the same HotpotQA questions, in turns: [QUESTIONS]. Draws the plot."""

import json
import os
import shutil
import subprocess
import sys
import time
from statistics import median, quantiles

from matplotlib import pyplot
from measuring import cost, finish
from sets import HOPGRAPH, ROOT, SOURCES, WORK, gold_file, read, score, write

PACKAGES = ["haystack-ai", "transformers-haystack", "sentence-transformers-haystack"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}


def start_haystack() -> tuple[subprocess.Popen, float]:
    python = WORK / "haystack/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / "haystack"], check=True)
        install = [python, "-m", "pip", "install", "-q", "-c", ROOT / "constraints.txt", *PACKAGES]
        subprocess.run(install, check=True)
    command = [python, "-I", ROOT / "benchmarks/haystack_worker.py", *SOURCES["hotpotqa"]]
    worker = subprocess.Popen(
        command, env=os.environ | {"HAYSTACK_TELEMETRY_ENABLED": "False"}, **PIPES
    )
    return worker, float(worker.stdout.readline())


def start_hopgraph() -> tuple[subprocess.Popen, float]:
    index = WORK / "index-timed"
    shutil.rmtree(index, ignore_errors=True)
    indexing = cost(HOPGRAPH, "add", *SOURCES["hotpotqa"], "--index", index)
    command = [HOPGRAPH, "ask", "--json", "--min-confidence", "0", "--index", index]
    return subprocess.Popen(command, **PIPES), indexing.seconds


def ask(worker: subprocess.Popen, question: str) -> dict:
    started = time.perf_counter()
    print(" ".join(question.split()), file=worker.stdin)
    return json.loads(worker.stdout.readline()) | {"seconds": time.perf_counter() - started}


def draw(points: dict[str, tuple[float, float]]) -> None:
    figure, axes = pyplot.subplots(figsize=(5.5, 3), layout="constrained")
    for (name, point), colour in zip(points.items(), ("#0b7a5b", "#5b6675"), strict=True):
        axes.plot(*point, "o", color=colour, markersize=11)
        axes.annotate(name, point, (0, 11), textcoords="offset points", ha="center", color=colour)
    slowest = max(seconds for seconds, _ in points.values())
    axes.set(xlim=(0, slowest * 1.2), ylim=(0, 90), title="HotpotQA on two CPU cores")
    axes.set(xlabel="Median seconds a question", ylabel="Answer F1")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs/images/speed.png", dpi=130)


def main(count: str = "200") -> None:
    golds = read(gold_file("hotpotqa/dev"))[: int(count)]
    systems = {"hopgraph": start_hopgraph(), "Haystack": start_haystack()}
    answers, points = {name: [] for name in systems}, {}
    for gold in [golds[-1], *golds]:  # the first only warms them up
        for name, (worker, _) in systems.items():
            answers[name].append(ask(worker, gold["question"]) | {"id": gold["_id"]})
    for name, (worker, indexing) in systems.items():
        worker.stdin.close()
        seconds = [answer["seconds"] for answer in answers[name][1:]]
        f1 = score("hotpotqa/dev", write(WORK / f"{name}.jsonl", answers[name][1:]), len(golds))[
            "f1"
        ]
        points[name] = median(seconds), f1
        print(
            f"{name}: F1 {f1}, median {median(seconds):.2f} s,"
            f" 95% {quantiles(seconds, n=20)[-1]:.2f} s,"
            f" peak {finish(worker):.2f} GB, indexing {indexing:.1f} s"
        )
    draw(points)


if __name__ == "__main__":
    main(*sys.argv[1:])
