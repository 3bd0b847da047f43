"""The public sets, their indexes and the independent scorer, for every benchmark."""

import gzip
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import engine

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("HOPGRAPH_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"
WORK = Path(os.environ.get("HOPGRAPH_BENCH", ROOT / "build" / "benchmarks"))
HOPGRAPH = str(Path(sys.executable).with_name("hopgraph"))

SOURCES = {
    **{name: [DATA / name / "corpus.jsonl.gz"] for name in ("hotpotqa", "2wiki", "musique")},
    "wikidata": [DATA / "wikidata/slice.ttl.gz"],
    "ck25": [DATA / "ck25/graph.ttl.gz"],
    "office": [DATA / "office/docs"],
    "hybrid": [DATA / "hybrid/corpus.jsonl.gz", DATA / "hybrid/facts.ttl.gz"],
    "hybrid-text": [DATA / "hybrid/corpus.jsonl.gz"],
    "hybrid-facts": [DATA / "hybrid/facts.ttl.gz"],
    "both": [DATA / "wikidata/slice.ttl.gz", DATA / "hotpotqa/corpus.jsonl.gz"],
    # These are written by derived_sets.py.
    "mirrored": [WORK / "mirrored/corpus.jsonl", WORK / "mirrored/facts.nt"],
    "office-pdf": [WORK / "office-pdf"],
    "office-docx": [WORK / "office-docx"],
}


def index_of(name: str) -> str:
    """Builds the index, unless it is there. An OpenSearch URL stands for itself."""
    if "://" in name:
        return name
    folder = WORK / f"index-{name}"
    if not folder.exists():
        engine.Engine(folder).add(SOURCES[name])
    return str(folder)


def gold_file(name: str) -> Path:
    """`hotpotqa/dev`, say."""
    places = (root / f"{name}.jsonl{packed}" for root in (DATA, WORK) for packed in (".gz", ""))
    return next(place for place in places if place.exists())


def read(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path: Path, records: Iterable[object]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    return path


def scorer(*arguments: object, limit: int | None = None) -> str:
    command = [sys.executable, SHARED / "tools/score.py", *arguments]
    command += ["--limit", limit] if limit else []
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout


def score(gold: str, answers: Path, limit: int | None = None) -> dict[str, float]:
    return json.loads(scorer("score", gold_file(gold), answers, limit=limit))
