"""Runs each computed answer's query in rdflib too: exported_queries.py spider/dev-rdf [PART...].

Only the facts and the tables are asked, without each PART in turn, and F1 is printed for each.
"""

import signal
import sys
from collections import Counter
from itertools import groupby
from tempfile import TemporaryDirectory

import rdflib
from sets import WORK, gold_file, read, score, write

import engine
from engine.evaluation.values import value_overlap
from engine.facts.account import COMPUTED
from kb.readers.compression import opened

PATIENCE = 3  # seconds


def agrees(answer: engine.Answer, graph: rdflib.Graph) -> bool:
    def rounded(text: str) -> str:
        return f"{float(text):.9g}" if text.lstrip("-").replace(".", "", 1).isdigit() else text

    if answer.kind == "boolean":
        return bool(graph.query(answer.sparql)) == (answer.text == "yes")
    theirs = [rounded(str(row[0])) for row in graph.query(answer.sparql)][:1000]
    return value_overlap(theirs, [rounded(value.value) for value in answer.values]) == (1, 1)


def verdict(answer: engine.Answer, graph: rdflib.Graph) -> str:
    """rdflib takes minutes over some joins."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(PATIENCE)
    try:
        return "the same" if agrees(answer, graph) else "different"
    except KeyboardInterrupt:
        return "too slow"
    finally:
        signal.alarm(0)


def main(gold: str, *parts: str) -> None:
    path, same = gold_file(gold), Counter()
    answers = {part: [] for part in ("", *parts)}
    questions = sorted(read(path), key=lambda question: question["source"])
    for source, asked in groupby(questions, key=lambda question: question["source"]):
        with TemporaryDirectory() as index, engine.Engine(index) as qa:
            qa.add(path.parent / source, vectors=False)
            graph = rdflib.Graph().parse(data="\n".join(qa.triples()), format="nt")
            if source.endswith(".ttl.gz"):
                with opened(path.parent / source) as file:
                    graph.parse(data=file.read(), format="turtle")
            engines = {part: engine.Engine(index, without=part or None) for part in answers}
            for question, (part, own) in ((q, pair) for q in asked for pair in engines.items()):
                answer = own.answer(question["question"], min_confidence=0, for_graph="semantic")
                answers[part].append(answer.to_dict() | {"id": question["_id"]})
                if not part and answer.evidence and answer.evidence[0].predicate == COMPUTED:
                    same[verdict(answer, graph)] += 1
    print("in rdflib:", dict(same))
    for part, own in answers.items():
        scores = score(gold, write(WORK / "answers" / "exported.jsonl", own))
        print(f"without {part or 'nothing'}: F1 {scores['f1']}, calibration error {scores['ece']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
