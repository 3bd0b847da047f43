"""The lists that a reading holds, each as likely as the reader's pointers make it."""

from collections.abc import Iterator
from itertools import combinations, takewhile

import torch
from torch import Tensor

from engine.text.layout import Layout
from engine.text.read.span_bounds import balanced
from engine.text.reading import Item, Listing
from kb.passage import Line, Passage
from kb.text.enumerations import enumerated
from kb.text.names import Span
from nn.reader import NEVER, Pointer
from nn.tokens import Shape, TokenRole

_GENEROUS = 0.2  # the quantile of a prose list's start: an item too many is the smaller fault


class Lists:
    """For a list, the answer pointers mark its first item's start and its last item's end."""

    def __init__(self, layout: Layout, pointers: Tensor) -> None:
        self._layout = layout
        body = layout.stretches(TokenRole.BODY)
        self._passages = {s.line: layout.excerpts[s.excerpt].passage for s in body}
        masks = layout.masks([layout.line_tokens(line) for line in self._passages])
        may = torch.stack(layout.word_edges()) & masks.any(0)
        self._pointers = pointers[: Pointer.HOP].masked_fill(~may, NEVER).softmax(1)
        starts, ends = (self._pointers @ masks.T.float()).tolist()
        self._starts = dict(zip(self._passages, starts, strict=True))
        self._ends = dict(zip(self._passages, ends, strict=True))

    def __iter__(self) -> Iterator[Listing]:
        if not self._passages:
            return
        line = max(self._passages, key=lambda at: self._starts[at] * self._ends[at])
        passages = dict.fromkeys(self._passages.values())
        runs = (self._of_lines(p, run, Shape.BULLETS) for p in passages for run in p.item_runs)
        found = [self._in_prose(line), *sorted(runs, key=lambda run: -run.probability)[:2]]
        pointed = self._pointed_parts()
        if not any(item.passage.part_of(item.line).marker for item in pointed.items[:1]):
            found.append(pointed)
        yield from (listing for listing in found if len(listing.items) > 1)

    def _in_prose(self, line: Line) -> Listing:
        tokens = self._layout.line_tokens(line)
        starts, ends = (own.cumsum(0) / own.sum() for own in self._pointers[:, tokens])
        first, last = int((starts < _GENEROUS).sum()), int((ends < 1 - _GENEROUS).sum())
        whole = balanced(self._layout.mention(line, tokens[first], tokens[max(first, last)]))
        spans = (Span(*(whole.span.start + at for at in span)) for span in enumerated(whole.text))
        items = tuple(Item.of(self._passages[line], line, span) for span in spans)
        return Listing(items, Shape.PROSE, self._starts[line] * self._ends[line])

    def _pointed_parts(self) -> Listing:
        """The first line of each paragraph, or each line, from the start to the end."""
        first, last = (max(odds, key=odds.__getitem__) for odds in (self._starts, self._ends))
        passage = self._passages[first]
        lines = [at for at in passage.lines if first < at <= last and last.passage == passage.key]
        opening = list(filter(passage.opens_part, lines))
        return self._of_lines(passage, [first, *(opening or lines)], Shape.LINES)

    def _of_lines(self, passage: Passage, lines: list[Line], shape: Shape) -> Listing:
        rest = takewhile(
            lambda at: not passage.opens_part(at), (x for x in passage.lines if x > lines[-1])
        )
        own = [at for at in passage.lines if lines[0] <= at <= lines[-1]] + list(rest)
        across = sum(self._starts.get(a, 0) * self._ends.get(b, 0) for a, b in combinations(own, 2))
        return Listing(tuple(Item.of(passage, line) for line in lines), shape, across)
