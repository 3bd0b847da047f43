"""How `add` and a question scale: indexing.py [PART...]. `adding` needs bm25s and PyStemmer."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

from measuring import cost
from sets import DATA, HOPGRAPH, SOURCES, WORK, gold_file, read, write

BM25S = """
import json, sys, bm25s, Stemmer
records = [json.loads(line) for line in open(sys.argv[1])]
texts = [f"{r['title']} {' '.join(r['sentences'])}" for r in records]
model = bm25s.BM25()
model.index(bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("english")))
model.save(sys.argv[2], corpus=records)
"""
OXIGRAPH = """
import gzip, sys, pyoxigraph
store = pyoxigraph.Store(sys.argv[2])
store.bulk_load(gzip.open(sys.argv[1]), pyoxigraph.RdfFormat.TURTLE)
store.flush()
"""
NAMES = """
import sys, pathlib
from kb.rdf.backend import OxigraphBackend
from kb.rdf.knowledge_base import KnowledgeBase
KnowledgeBase.indexing(OxigraphBackend.open(pathlib.Path(sys.argv[1])))
"""
NAME = re.compile(r"\b[A-Z][a-z]{3,}")


def passages() -> Iterator[dict]:
    """HotpotQA's corpus, then the three corpora again and again, with other names each time."""
    corpora = [read(SOURCES[name][0]) for name in ("hotpotqa", "2wiki", "musique")]
    for record in (record for corpus in corpora for record in corpus if "text" in record):
        record["sentences"] = [record.pop("text")]
    yield from corpora[0]
    for copy in count():
        ending = rf"\g<0>{chr(97 + copy % 26)}{chr(97 + copy // 26)}"
        for number, record in enumerate(record for corpus in corpora for record in corpus):
            title, *text = (
                NAME.sub(ending, part) for part in (record["title"], *record["sentences"])
            )
            yield {"id": f"{copy}-{number}", "title": title, "sentences": text}


def corpus(size: int) -> Path:
    path = WORK / f"corpus-{size}.jsonl"
    return path if path.exists() else write(path, islice(passages(), size))


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return WORK / name


def removing(size: int, index: Path) -> str:
    (note := WORK / "note.txt").write_text("The van is green.")
    cost(HOPGRAPH, "add", note, "--index", index, "--no-vectors")
    with corpus(size).open() as lines:
        targets = {"a file": note, "a record": json.loads(next(lines))["id"]}
    costs = {what: cost(HOPGRAPH, "remove", own, "--index", index) for what, own in targets.items()}
    return ", ".join(f"{what} {spent.seconds:.1f} s" for what, spent in costs.items())


def adding() -> None:
    for size in (1, 10_000, 100_000, 1_000_000):
        ours = cost(HOPGRAPH, "add", corpus(size), "--index", fresh("scratch"), "--no-vectors")
        removal = removing(size, WORK / "scratch")
        theirs = cost(sys.executable, "-c", BM25S, corpus(size), fresh("scratch"))
        print(f"{size:,} passages: add {ours}; bm25s {theirs}; remove {removal}", flush=True)


def syncing() -> None:
    folder, index = fresh("files"), fresh("scratch")
    folder.mkdir()
    for number, record in enumerate(islice(passages(), 10_000)):
        (folder / f"{number}.md").write_text(
            f"# {record['title']}\n\n{' '.join(record['sentences'])}"
        )
    print("10,000 files:", cost(HOPGRAPH, "add", folder, "--index", index, "--no-vectors"))
    (folder / "7.md").write_text("Changed.")
    print(
        "one of them changed:",
        cost(HOPGRAPH, "add", folder, "--index", index, "--no-vectors"),
    )
    print("one removed:", cost(HOPGRAPH, "remove", folder / "8.md", "--index", index))
    singly = cost(HOPGRAPH, "add", *folder.iterdir(), "--index", fresh("scratch"), "--no-vectors")
    print("given one by one:", singly, flush=True)


def reading() -> None:
    pages = cost(
        HOPGRAPH, "add", *(DATA / "folders").glob("*/"), "--index", fresh("scratch"), "--no-vectors"
    )
    print("the Markdown of nine real folders:", pages)
    rows = (f"{n},Ann {n},Oslo,2024-03-{n % 28 + 1:02},{n * 7 % 999}.50" for n in range(100_000))
    (table := WORK / "rows.csv").write_text("\n".join(["id,name,town,joined,fee", *rows]))
    print(
        "100,000 rows:",
        cost(HOPGRAPH, "add", table, "--index", fresh("scratch"), "--no-vectors"),
        flush=True,
    )


def loading() -> None:
    triples, store = SOURCES["wikidata"][0], fresh("oxigraph")
    print("the slice: add", cost(HOPGRAPH, "add", triples, "--index", fresh("scratch")))
    print("Oxigraph's bulk load:", cost(sys.executable, "-c", OXIGRAPH, triples, store))
    print("the index of names:", cost(sys.executable, "-c", NAMES, store), flush=True)


def asking() -> None:
    questions = write(WORK / "questions.jsonl", read(gold_file("hotpotqa/dev"))[:40])
    for size in (13_629, 1_000_000):
        index, answers = WORK / f"index-{size}", WORK / "scratch.jsonl"
        if not index.exists():
            print(
                f"adding {size:,}:",
                cost(HOPGRAPH, "add", corpus(size), "--index", index, "--no-vectors"),
            )
        spent = cost(HOPGRAPH, "eval", questions, "--index", index, "--answers", answers)
        middle = median(answer["seconds"] for answer in read(answers))
        print(f"a question over {size:,}: {middle:.2f} s, {spent.gigabytes:.2f} GB", flush=True)


if __name__ == "__main__":
    for part in (adding, syncing, reading, loading, asking):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
