"""Finds the passages and sentences that a labelled question's quotations are from."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from engine.evaluation.serving import Wanted, covers, holds, plain_words
from kb.errors import InputError
from kb.index.local import LocalIndex
from kb.index.manifest import MANIFEST
from kb.passage import Passage
from kb.readers.files import list_files, read_file

_PAIRS = 3  # so many words in a row, and one more, show that a quotation runs through a sentence


@lru_cache(maxsize=32)
def passages_at(source: Path) -> tuple[Passage, ...]:
    """Of a file, of an index, or of every file in a folder that can be read."""
    if (source / MANIFEST).is_file():
        return tuple(LocalIndex(source).passages([]))
    if not source.is_dir():
        return tuple(read_file(source))
    found: list[Passage] = []
    for file in list_files(source, passing_over=source):
        try:
            found += list(read_file(file))
        except InputError:
            continue  # `add` skips it too, and says why
    return tuple(found)


def quoted_passages(wanted: Wanted, passages: Sequence[Passage]) -> list[list[Passage]]:
    """For each quotation, the passages that have it: first those with most of the answer."""

    def merit(passage: Passage) -> tuple[int, int]:
        said = sum(holds(passage.text, part) for part in wanted.items or wanted.answers)
        return sum(covers(passage.text, quote) for quote in wanted.quotes), said

    def having(quote: str) -> list[Passage]:
        """Two rows of a table may share most of their words, so an exact match rules others out."""
        near = [p for p in passages if covers(f"{p.caption} {p.text}", quote)]
        exact = [p for p in near if holds(p.text, quote)]
        return [p for p in near if p in exact or p.row is None] if exact else near

    return [sorted(having(quote), key=merit, reverse=True) for quote in wanted.quotes]


def quoted_sentences(quotes: Sequence[str], passage: Passage) -> set[int]:
    def is_quoted(sentence: str, quote: str) -> bool:
        pairs = set(pairwise(plain_words(sentence))) & set(pairwise(plain_words(quote)))
        runs_through = len(pairs) >= max(_PAIRS, len(plain_words(quote)) / 2)
        return runs_through or covers(sentence, quote) or covers(quote, sentence)

    numbered = enumerate(passage.sentences)
    return {n for n, sentence in numbered if any(is_quoted(sentence, quote) for quote in quotes)}
