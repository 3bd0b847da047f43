"""Builds the shipped lexicon, and the list of common words that tables are read with.

    python -m engine.training.concepts.wordnet_lexicon WORDNET_FOLDER WN18_SYNSETS

WORDNET_FOLDER is Debian's `wordnet-base`, whose offsets are not Princeton's. WN18_SYNSETS maps
them to the ids that WN18RR, and so the concept vectors, use.
"""

import csv
import gzip
import json
import lzma
import re
import sys
from pathlib import Path

from kb.concepts.wordnet import FILE
from kb.text.words import COMMON_WORDS

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# The nearest first: a synset that WN18 lacks borrows the vector of the first that has one.
RELATIONS = {"@": "hypernym", "@i": "instance of", "&": "similar to", "+": "derived", "\\": "of"}
Place = tuple[str, str]  # part of speech, offset
Senses = dict[str, dict[str, list[str]]]  # each part of speech's lemmas, with their offsets


def rows(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if not line.startswith(" ")]


def read_synset(pos: str, line: str, senses: Senses) -> tuple[str, str, list[tuple[str, Place]]]:
    head, _, gloss = line.partition(" | ")
    offset, _, kind, count, *rest = head.split()
    lemma = re.sub(r"\(.*", "", rest[0]).lower()
    rest = rest[2 * int(count, 16) :]
    pointers = [rest[start : start + 3] for start in range(1, 1 + 4 * int(rest[0]), 4)]
    related = [
        (relation, (part.replace("s", "a"), target))
        for symbol, relation in RELATIONS.items()
        for mark, target, part in pointers
        if mark == symbol
    ]
    label = f"{lemma}.{kind}.{senses[pos][lemma].index(offset) + 1:02}"
    return label, gloss.partition('"')[0].strip("; "), list(dict.fromkeys(related))


def write_common_words(folder: Path) -> None:
    """Those that WordNet spells in lower case, which leaves out names."""
    synsets = (line.split() for name in FILES.values() for line in rows(folder / f"data.{name}"))
    lemmas = (lemma for cells in synsets for lemma in cells[4 : 4 + 2 * int(cells[3], 16) : 2])
    words = {lemma.partition("(")[0] for lemma in lemmas}
    common = sorted(word for word in words if word.isalpha() and word.islower())
    COMMON_WORDS.write_bytes(lzma.compress("\n".join(common).encode()))


def main(folder: Path, listing: Path) -> None:
    senses, synsets, irregular = {}, {}, {}
    for pos, name in FILES.items():
        entries = map(str.split, rows(folder / f"index.{name}"))
        senses[pos] = {cells[0]: cells[-int(cells[2]) :] for cells in entries}
        irregular[pos] = {c[0]: c[1:] for c in map(str.split, rows(folder / f"{name}.exc"))}
        for line in rows(folder / f"data.{name}"):
            synsets[pos, line[:8]] = read_synset(pos, line, senses)
    with gzip.open(listing, "rt") as file:
        table = csv.DictReader(file, delimiter="\t")
        keys = {(r["pos"].replace("s", "a"), r["debian_offset"]): r["offset"] for r in table}
    for _ in range(2):
        lenders = {p: [keys[t] for _, t in s[2] if t in keys] for p, s in synsets.items()}
        keys = {place: found[0] for place, found in lenders.items() if found} | keys
    numbers = {place: n for n, place in enumerate(p for p in synsets if p in keys)}
    kept = {
        pos: {
            lemma: [numbers[pos, offset] for offset in offsets if (pos, offset) in numbers]
            for lemma, offsets in own.items()
            if lemma.isalpha()
        }
        for pos, own in senses.items()
    }
    lexicon = {
        "synsets": [(synsets[p][0], keys[p], synsets[p][1]) for p in numbers],
        "senses": kept,
        "irregular": irregular,
        "pointers": {
            synsets[p][0]: [(r, numbers[t]) for r, t in synsets[p][2] if t in numbers]
            for p in numbers
        },
    }
    FILE.write_bytes(lzma.compress(json.dumps(lexicon, separators=(",", ":")).encode()))
    write_common_words(folder)
    print(f"{len(numbers):,} of {len(synsets):,} synsets")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
