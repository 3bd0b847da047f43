"""Asks a set whose questions name their own sources: folders.py folders/dev [--limit N].

It prints the independent scorer's report for the best guesses, and at the default threshold.
"""

import argparse
import json
import subprocess
import sys

from sets import SHARED, WORK, gold_file, score, write

from engine.api import MIN_CONFIDENCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("--limit", type=int)
    asked = parser.parse_args()
    command = [
        sys.executable,
        SHARED / "tools/ask.py",
        gold_file(asked.gold),
        "--min-confidence",
        "0",
    ]
    command += ["--limit", str(asked.limit)] if asked.limit else []
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = list(map(json.loads, printed.splitlines()))
    for threshold in (0, MIN_CONFIDENCE):
        held = (row if row["confidence"] >= threshold else row | {"answer": None} for row in rows)
        answers = write(
            WORK / "answers" / f"{asked.gold.replace('/', '-')}-{threshold}.jsonl", held
        )
        print(f"from {threshold}:", json.dumps(score(asked.gold, answers, asked.limit)), flush=True)


if __name__ == "__main__":
    main()
