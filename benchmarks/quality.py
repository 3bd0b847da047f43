"""Answers a set, and prints the independent scorer's report: quality.py hotpotqa/dev [OPTIONS].

Other options go to `hopgraph eval`. The answers are kept, for abstaining.py.
"""

import argparse
import json
import re
import subprocess

from sets import HOPGRAPH, SOURCES, WORK, gold_file, index_of, read, score, write

from engine.api import MIN_CONFIDENCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("gold")
    parser.add_argument("--against", help="another set's source, or an OpenSearch URL")
    parser.add_argument("--limit", type=int)
    asked, passed_on = parser.parse_known_args()
    source = asked.against or asked.gold.partition("/")[0]
    parts = [asked.gold, asked.against, asked.limit, *passed_on]
    name = re.sub(r"\W+", "-", " ".join(str(part) for part in parts if part))
    answers = WORK / "answers" / f"{name}.jsonl"
    answers.parent.mkdir(parents=True, exist_ok=True)
    options = ["--index", index_of(source)] if asked.against or source in SOURCES else []
    options += ["--limit", str(asked.limit)] if asked.limit else []
    command = [
        HOPGRAPH,
        "eval",
        gold_file(asked.gold),
        "--min-confidence",
        "0",
        "--answers",
        answers,
    ]
    subprocess.run([*command, *options, *passed_on], check=True, stdout=subprocess.DEVNULL)

    rows = read(answers)
    report = score(asked.gold, answers, asked.limit)
    report["p99_seconds"] = sorted(row["seconds"] for row in rows)[len(rows) * 99 // 100]
    print(name, json.dumps(report))
    held = [row | {"answer": None} if row["confidence"] < MIN_CONFIDENCE else row for row in rows]
    by_default = score(asked.gold, write(answers.with_suffix(".default"), held), asked.limit)
    shown = {key: value for key, value in by_default.items() if key.startswith(("answered", "f1"))}
    print("  at the default threshold", json.dumps(shown), flush=True)


if __name__ == "__main__":
    main()
