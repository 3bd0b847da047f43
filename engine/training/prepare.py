"""Writes the files of the recipe's first round, which the later rounds draw on too.

python -m engine.training.prepare DATA_FOLDER OUT_FOLDER
"""

import gzip
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from engine.training.parser.generators.organisations import organisation
from engine.training.parser.generators.superlatives import superlative
from engine.training.reader.generators.chains import chain
from engine.training.reader.generators.comparisons import comparison
from engine.training.reader.generators.compositions import compositions
from engine.training.reader.generators.hybrids import with_facts
from engine.training.reader.generators.likenesses import likeness
from engine.training.reader.generators.lookups import lookup
from engine.training.system2.generators.remarks import remark

MULTI_HOP = ("hotpotqa", "2wiki", "musique")
REVIEWED = {  # one line in so many
    "multi-hop": 4,
    "sentences": 12,
    "one-hop": 7,
    "yes-no": 8,
    "generated": 9,
    "hybrid": 10,
    "cloze": 12,
}


class Files(NamedTuple):
    """The public data, and the folder that the training files go to."""

    data: Path
    out: Path

    def read(self, name: str) -> list[dict[str, Any]]:
        with gzip.open(self.data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def write(self, name: str, records: Iterable[object]) -> None:
        (self.out / f"{name}.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in records))

    def written(self, name: str) -> list[dict[str, Any]]:
        return list(map(json.loads, (self.out / f"{name}.jsonl").read_text().splitlines()))


def main(data: Path, out: Path) -> None:
    files = Files(data, out)
    read, write = files.read, files.write
    out.mkdir(parents=True, exist_ok=True)
    # System 2 must learn from the reader's real mistakes, so the reader never sees its quarter.
    multi_hop = [record for name in MULTI_HOP for record in read(f"{name}/train")]
    taught = [record for number, record in enumerate(multi_hop) if number % 4]
    write("multi-hop", taught)
    write("multi-hop-held", multi_hop[::4])
    write("sentences", read("hotpotqa/train-support-only")[:4450])
    random = Random(0)
    paragraphs = [p | {"qas": [random.choice(p["qas"])]} for p in read("squad/train")]
    random.shuffle(paragraphs)
    later = {paragraph["context"] for paragraph in paragraphs[2720:]}
    unread = [paragraph for paragraph in read("squad/train") if paragraph["context"] in later]
    write("one-hop", paragraphs[:2400])
    write("one-hop-few", paragraphs[:450])
    write("one-hop-held", paragraphs[2400:2600])
    write("one-hop-unread", [p | {"qas": p["qas"][:3]} for p in unread])
    tune = [record for name in MULTI_HOP for record in read(f"{name}/tune")[:90]]
    write("tune", tune + paragraphs[2600:2660])
    write("cloze", read("record/train"))
    hybrids = [(n % 4, with_facts(record)) for n, record in enumerate(multi_hop)]
    write("hybrid", [record for trained, record in hybrids if record and trained][:260])
    write("hybrid-held", [record for trained, record in hybrids if record and not trained][:70])
    boolq = read("boolq/train")
    write("yes-no", boolq[:600])
    write("yes-no-held", boolq[1600:1650])
    write("generated", [*map(comparison, range(900)), *map(lookup, range(450))])
    write("generated-few", [*map(comparison, range(50)), *map(lookup, range(220))])
    write("generated-held", [*map(comparison, range(900, 930)), *map(lookup, range(450, 510))])
    # The reader's second stage sees a part of its data again, so that it forgets none of it.
    for name, every in REVIEWED.items():
        write(f"{name}-review", files.written(name)[::every])
    hardest = {record["_id"] for record in read("musique/train")}
    write("musique", (record for record in taught if record["_id"] in hardest))
    # These pages are in neither the review nor System 2's quarter, which would hold them twice.
    reviewed = {record["_id"] for record in taught[:: REVIEWED["multi-hop"]]}
    pages = [record for record in taught if record["_id"] not in reviewed]
    random.shuffle(pages)
    seen = {paragraph["context"] for paragraph in paragraphs[:2400]}
    known = [paragraph for paragraph in read("squad/train") if paragraph["context"] in seen]
    write("composed", compositions(pages[400:], known, 900))
    write("composed-held", compositions(pages[:400], unread, 160))
    write("lives", [*map(chain, range(800)), *map(likeness, range(800))])
    write("lives-held", [*map(chain, range(800, 920)), *map(likeness, range(800, 840))])
    write("remarks-held", map(remark, range(130)))
    write("simple", read("wikidata/train-simple")[:3500])
    write("organisations", (q for seed in range(32) for q in organisation(seed, 44, out)))
    write("superlatives", map(superlative, range(900)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
