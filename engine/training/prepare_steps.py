"""Writes the files of the recipe's round on questions that are answered in steps.

python -m engine.training.prepare_steps DATA_FOLDER OUT_FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from engine.training.chains.generators.among import among
from engine.training.chains.generators.cut_off import cut_off
from engine.training.chains.generators.relatives import relative
from engine.training.chains.generators.several import several
from engine.training.chains.written import written_chains
from engine.training.prepare import MULTI_HOP, Files
from engine.training.reader.generators.names import person
from engine.training.splitter.marked import marked_questions
from engine.training.splitter.marks import MARK
from engine.training.workplaces import HELD, TAUGHT, workplace_questions

_SHORT = 11  # words; a longer question from a one-hop set may well have a part
_HELD = ("multi-hop-held-last", "lives-held-again", "workplaces-held")  # from the reader
_FOLDERS = ("clef", "incident-response")
_KIN = "father mother spouse husband wife child son daughter brother sister sibling".split()


def main(data: Path, out: Path) -> None:
    files, random = Files(data, out), Random(0)
    own = [*files.written("folders"), *files.written("folders-held")]
    own += workplace_questions([*TAUGHT, *HELD])
    public = [q for name in MULTI_HOP for q in files.read(f"{name}/train")]
    public += files.read("hotpotqa/train-support-only") + own
    one_hop = [
        ([q for q in own if q["type"] not in ("bridge", "comparison")], 700),
        ([paragraph["qas"][0] for paragraph in files.written("one-hop")], 350),
        (files.written("yes-no"), 100),
        (files.read("wikidata/train-simple"), 150),
    ]
    lines = [*marked_questions(q["question"] for q in public), *_kin(random)]
    for questions, count in one_hop:
        texts = (" ".join(q["question"].split()) for q in questions)
        short = [text for text in texts if len(text.split()) <= _SHORT and not MARK.search(text)]
        lines += random.sample(short, min(count, len(short)))
    (out / "marked.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    held = [*written_chains(files.read("musique/train")), *map(several, range(60))]
    held += (q for name in _HELD for q in files.written(name))
    held += (q for q in files.written("folders-held") if Path(q["source"]).name in _FOLDERS)
    kin = [q for q in files.written("multi-hop-held") if q.get("type") == "inference"]
    few = [*(q for q in kin if q not in held), *map(relative, range(60))]
    few += [*map(among, range(60)), *map(cut_off, range(60))]
    files.write("chains-held", few + random.sample(held, len(held)))


def _kin(random: Random) -> Iterator[str]:
    """The forms that words such as "grandfather" are spelled out in."""
    for _ in range(30):
        (first, second), name = random.choices(_KIN, k=2), person(random)
        name += random.choice(["", "", " of Saxony", ", 2nd Earl of Mar", " (actor)", " II"])
        yield f"Who is the {second} of [@the {first} of {name}]?"
        yield f"Who is [@{name}'s {first}]'s {second}?"


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
