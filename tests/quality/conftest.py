"""Asks fixed questions of the public sets, and has the independent scorer mark the answers."""

import gzip
import json
import shutil
import subprocess
import sys
from hashlib import sha256
from itertools import islice
from pathlib import Path

import pytest

import engine
import kb
from engine.api import MIN_CONFIDENCE

INDEXES = Path(__file__).resolve().parents[2] / "build" / "quality"
SOURCES = {
    "hotpotqa": ["corpus.jsonl.gz"],
    "2wiki": ["corpus.jsonl.gz"],
    "musique": ["corpus.jsonl.gz"],
    "wikidata": ["slice.ttl.gz"],
    "hybrid": ["corpus.jsonl.gz", "facts.ttl.gz"],
}


@pytest.fixture
def weights(pytestconfig):
    """None for the shipped ones."""
    return pytestconfig.getoption("weights")


@pytest.fixture
def index_of(shared):
    """Wikidata's takes minutes to build, so an index is kept until the code in `kb` changes."""
    code = sorted(Path(kb.__file__).parent.rglob("*.py"))
    current = INDEXES / sha256(b"".join(map(Path.read_bytes, code))).hexdigest()[:12]
    for outdated in set(INDEXES.glob("*")) - {current}:
        shutil.rmtree(outdated)

    def built(name):
        with engine.Engine(current / name) as qa:
            files = [shared / "data" / name / file for file in SOURCES.get(name, [""])]
            # The encyclopaedias' vectors would take minutes.
            assert not qa.add(files, vectors=name not in SOURCES).skipped
        return current / name

    return built


@pytest.fixture
def first(shared):
    """The files are shuffled, so their first lines are a fair sample."""

    def read(name, count, source=None):
        with gzip.open(shared / "data" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            every = map(json.loads, lines)
            return list(islice((q for q in every if source in (None, q.get("source"))), count))

    return read


@pytest.fixture
def scored(shared, first, index_of, weights, jsonl):
    """One report on the first questions of several files, each put to its own set's index."""

    def report(counts, *, against=None, source=None):
        golds, answers = [], []
        for name, count in counts.items():
            golds += (own := first(name, count, source))
            index = index_of(against or "/".join(filter(None, [name.partition("/")[0], source])))
            with engine.Engine(index, weights=weights, min_confidence=0) as qa:
                answers += (qa.answer(gold["question"], id=gold["_id"]).to_dict() for gold in own)
        files = jsonl("gold.jsonl", golds), jsonl("answers.jsonl", answers)
        scorer = [sys.executable, shared / "tools/score.py", "score", *files]
        scores = json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)
        held = [answer["confidence"] >= MIN_CONFIDENCE for answer in answers]
        scores["answered by default"] = round(100 * sum(held) / len(held), 1)
        print(scores)  # shown on a failure, and by `pytest -rP`
        return scores

    return report
