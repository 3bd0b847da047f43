"""Cuts a quotation around the lines that the reader says the answer rests on."""

from collections.abc import Mapping

from engine.text.reading import Item
from kb.passage import Line, Passage

MOST_WORDS = 100
_WORTH_QUOTING = 0.1  # beside the best line: a line too many costs the asker less than one too few


def quotation(passage: Passage, support: Mapping[Line, float], around: Line) -> tuple[Item, ...]:
    """The consecutive lines, with that one among them, that hold the most support."""
    lines, least = passage.lines, _WORTH_QUOTING * support[around]
    words, middle = [len(line.text.split()) for line in lines], lines.index(around)
    worth = [support.get(line, 0) - least for line in lines]
    stretches = [slice(middle, middle + 1)] + [
        slice(first, last)
        for first in range(middle + 1)
        for last in range(middle + 1, len(lines) + 1)
        if sum(words[first:last]) <= MOST_WORDS
    ]
    gains = [sum(worth[stretch]) for stretch in stretches]
    best = stretches[gains.index(max(gains))]
    return tuple(Item.of(passage, line) for line in lines[best])
