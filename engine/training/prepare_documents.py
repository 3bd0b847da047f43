"""Writes the files of the recipe's second and third rounds, on people's own documents.

python -m engine.training.prepare_documents DATA_FOLDER OUT_FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from engine.training.confidence.split_sources import split_source
from engine.training.prepare import Files
from engine.training.questions import written_questions
from engine.training.reader.generators.rewordings import (
    Record,
    falsely_bridged,
    hurried,
    names_in,
    renamed,
)
from engine.training.system2.generators.dossiers import dossiers
from engine.training.system2.generators.remarks import curt_remarks
from engine.training.workplaces import HELD, TAUGHT, TUNE, workplace_questions

READING = {"clapnq": 230, "covidqa": 110, "emanual": 110, "fairytaleqa": 130, "policyqa": 50}
# So many lines of the first round's files are seen again, so that nothing is forgotten.
REHEARSED = {
    "multi-hop": 300,
    "sentences": 200,
    "one-hop": 400,
    "yes-no": 100,
    "generated": 140,
    "hybrid": 50,
    "cloze": 15,
    "lives": 130,
    "composed": 50,
    "multi-hop-held": 260,
    "one-hop-held": 70,
    "yes-no-held": 15,
    "generated-held": 45,
    "hybrid-held": 30,
    "remarks-held": 50,
    "lives-held": 40,
    "composed-held": 20,
    "generated-few": 110,
}
_REHEARSED_LAST = {  # and so many in the third round, where they weigh against more documents
    "multi-hop": 800,
    "sentences": 500,
    "one-hop": 450,
    "generated": 260,
    "hybrid": 80,
    "lives": 260,
    "composed": 120,
    "multi-hop-held": 400,
    "folders": 700,
    "reading": 220,
    "renamed": 150,
    "pitfalls": 200,
}
_ROUTED = {
    "wikidata/tune": (110, "index-both"),
    "wikidata/tune-complex": (10, "index-both"),
    "hotpotqa/tune": (45, "index-both"),
    "2wiki/tune": (30, "index-2wiki"),
    "musique/tune": (60, "index-musique"),
}
_HURRIED = 0.15
_EMPTY = "Is it?|What?|Who did?|why|How much is it?|Can I?|Where is that?|help|Does it?|When?"


def main(data: Path, out: Path) -> None:
    files, random = Files(data, out), Random(0)
    public = list(_beside(files, "folders/train"))
    written = list(written_questions(data / "folders"))
    # System 2 must learn from the others' real mistakes, so they never see its share.
    held = [q for n, q in enumerate(public) if n % (2 if q["type"] == "bridge" else 5)]
    held += [q for n, q in enumerate(written) if n % (3 if q["type"] == "list" else 14) == 0]
    taught = [question for question in public + written if question not in held]
    vague = [q | _unanswerable(text) for text in _EMPTY.split("|") for q in random.sample(held, 2)]
    files.write("folders", random.sample(taught, len(taught)))
    files.write("folders-held", held + vague)
    files.write("folders-tune", _beside(files, "folders/tune"))
    files.write("syllabi-tune", _beside(files, "syllabi/tune"))
    files.write("reading", _reading(files))
    for name, count in REHEARSED.items():
        lines = files.written(name)
        chosen = random.sample(lines, min(count, len(lines)))
        files.write(f"{name}-again", (_reworded(line, random) for line in chosen))
    files.write("renamed", _renamed(files.written("one-hop")[:500], random))
    files.write("renamed-held", _renamed(files.written("one-hop-held")[:120], random))
    files.write("pitfalls", _pitfalls(files))
    files.write("routes-tune", _for_routes(files))
    for name, count in _REHEARSED_LAST.items():
        chosen = random.sample(files.written(name), count)
        files.write(f"{name}-last", (_reworded(line, random) for line in chosen))
    for suffix, names in (("", TAUGHT), ("-held", HELD), ("-tune", TUNE)):
        files.write(f"workplaces{suffix}", workplace_questions(names))
    files.write("samenesses", (q for q in files.written("lives") if " same " in q["question"]))
    files.write("curt-held", curt_remarks())
    files.write("dossiers-held", (q for n in range(24) for q in dossiers(out / f"dossiers-{n}")))


def _beside(files: Files, name: str) -> Iterator[Record]:
    folder = (files.data / name).parent.resolve()
    return (
        question | {"source": str(folder / question["source"])} for question in files.read(name)
    )


def _pitfalls(files: Files) -> Iterator[Record]:
    """What the reader is quickest to forget or overlook: comparisons, lists and false bridges."""
    yield from files.written("lives")[-130:] + files.written("generated")[:110]
    yield from (question for question in files.written("folders") if question["type"] == "list")
    paragraphs, random = files.written("one-hop")[500:760], Random(0)
    names = names_in([paragraph["qas"][0]["question"] for paragraph in paragraphs])
    yield from filter(None, (falsely_bridged(p, names, random) for p in paragraphs))


def _for_routes(files: Files) -> Iterator[Record]:
    """Each names the index that the recipe builds for it, or a source that is written here."""
    for name, (count, index) in _ROUTED.items():
        yield from (question | {"source": index} for question in files.read(name)[:count])
    held, taught = files.written("multi-hop-held"), files.written("multi-hop")
    chains = [
        q for q in held if q.get("type") == "compositional" and len(q.get("evidences", ())) == 2
    ]
    for hop, own in enumerate((chains[:40], chains[40:75])):
        yield from split_source(own, taught, hop, files.out / f"split-{hop}")
    yield from files.written("one-hop-held")[-40:]


def _reading(files: Files) -> Iterator[Record]:
    for name, count in READING.items():
        has_corpus = (files.data / f"reading/{name}/corpus.jsonl.gz").exists()
        texts = {d["id"]: d for d in files.read(f"reading/{name}/corpus")} if has_corpus else {}
        for question in files.read(f"reading/{name}/train")[:count]:
            if has_corpus:
                document = texts[question["files"][0]]
                question |= {"context": document["text"], "title": document["title"]}
            is_long = question["question"].lower().startswith(("why", "how do", "how can"))
            if name in ("clapnq", "policyqa") and not is_long:
                question["type"] = None  # their answers are long, whatever is asked
            yield question
    prose = (q for q in files.read("reading/tatqa/train") if q["answer_from"] == "text")
    yield from [question for question in prose if question["type"] != "single"][:120]


def _reworded(line: Record, random: Random) -> Record:
    if random.random() >= _HURRIED or "passage" in line:
        return line
    if "qas" in line:
        return line | {"qas": [_asking(qa, hurried(qa["question"], random)) for qa in line["qas"]]}
    return _asking(line, hurried(line["question"], random))


def _renamed(paragraphs: list[Record], random: Random) -> Iterator[Record]:
    names = names_in([paragraph["qas"][0]["question"] for paragraph in paragraphs])
    for paragraph in paragraphs:
        [qa], text = paragraph["qas"], f"{paragraph['title']} {paragraph['context']}"
        if question := renamed(qa["question"], text, names, random):
            yield paragraph | {"qas": [{"id": f"{qa['id']}-", "question": question, "answers": []}]}


def _asking(line: Record, question: str) -> Record:
    return line | {"question": question}


def _unanswerable(question: str) -> Record:
    return {"question": question, "type": "unanswerable", "answer": "", "answer_aliases": []} | {
        "quotes": [],
        "items": [],
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
