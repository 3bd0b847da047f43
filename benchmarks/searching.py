"""How often `search` puts the passage with the last quote first: searching.py folders/dev."""

import sys
import time
from collections import defaultdict
from statistics import fmean, median
from tempfile import TemporaryDirectory

from sets import SHARED, gold_file, read

import engine

sys.path.append(str(SHARED / "tools"))
from score import covers

DEPTHS = (1, 3, 5, 10)
HOPS = {"bridge": "two hops", "comparison": "two hops", "unanswerable": None}


def main(name: str) -> None:
    by_source, found, seconds = defaultdict(list), defaultdict(list), []
    for gold in read(gold_file(name)):
        by_source[gold["source"]].append(gold)
    for source, golds in by_source.items():
        with TemporaryDirectory() as folder, engine.Engine(folder) as qa:
            qa.add(gold_file(name).parent / source)
            for gold in (gold for gold in golds if HOPS.get(gold["type"], True)):
                started = time.perf_counter()
                hits = qa.search(gold["question"], max(DEPTHS))
                seconds.append(time.perf_counter() - started)
                has_it = [covers(hit["text"], gold["quotes"][-1]) for hit in hits]
                found[HOPS.get(gold["type"], "one hop")].append([any(has_it[:n]) for n in DEPTHS])
    for kind, rows in sorted(found.items()):
        shares = (f"{100 * fmean(column):.1f}" for column in zip(*rows, strict=True))
        print(f"| {kind} ({len(rows)}) |", " | ".join(shares), "|")
    print(f"median {median(seconds):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1])
