"""Writes the parser's questions about the Wikidata slice, and the index that it learns in.

python -m engine.training.prepare_facts DATA_FOLDER OUT_FOLDER
"""

import re
import sys
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import Random

from pyoxigraph import serialize

import engine
from engine.evaluation.question_files import Record
from engine.sources import Sources
from engine.training.parser.generators.planted import Planter
from engine.training.parser.generators.recombined import recombined
from engine.training.parser.gold import answers_of
from engine.training.prepare import Files
from kb.rdf.knowledge_base import Facts

_YEAR_AS_TEXT = re.compile(r"contains \( (YEAR \( \?\w+ \)) ,")
_MOST_ANSWERS = 100
_LEFT_UNANSWERABLE = 0.1  # these teach when no graph is right


def main(data: Path, out: Path) -> None:
    files, index, random = Files(data, out), out / "index-planted", Random(0)
    if (out / "wikidata.jsonl").exists():
        return  # the index has the invented facts by now
    one_edge, real = files.read("wikidata/train-simple"), files.read("wikidata/train")
    engine.Engine(index).add(data / "wikidata/slice.ttl.gz")
    facts = Sources(index).facts()
    files.write("recombined", recombined(one_edge, real, facts))
    lacking = [q for q in real if q["answers"] is None and random.random() > _LEFT_UNANSWERABLE]
    planter = Planter(facts, random)
    planted = {asked["_id"]: planter.facts_for(asked["sparql"]) for asked in lacking}
    serialize(chain.from_iterable(planted.values()), out / "planted.nt")
    engine.Engine(index).add(out / "planted.nt")
    facts = Sources(index).facts()
    marked = ({**asked, "typical": bool(asked["answers"])} for asked in real)
    files.write("wikidata", (_answered(q, facts) if planted.get(q["_id"]) else q for q in marked))


def _answered(asked: Record, facts: Facts) -> Record:
    """What was planted is in its class directly, and climbing the classes takes seconds."""
    query = _YEAR_AS_TEXT.sub(r"contains ( STR ( \1 ) ,", asked["sparql"]).replace("/wdt:P279*", "")
    with suppress(SyntaxError):
        if 0 < len(answers := answers_of(query, facts)) <= _MOST_ANSWERS:
            return {**asked, "answers": answers}
    return asked


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
