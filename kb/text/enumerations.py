"""Cuts "a, b (or c) and d" into its items."""

import re

from kb.text.names import Span

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|“[^“”]*”")
_JOINT = r"(?:and/or|and|or|as well as|&)"
_SEPARATORS = (re.compile(r";\s+"), re.compile(r",\s+"))
_LAST = re.compile(rf"(?:^|\s+){_JOINT}\s+")
_LABEL = re.compile(r"\S.{0,60}?(?=:\s|\s[-\u2013\u2014]\s)")


def enumerated(text: str) -> list[Span]:
    """At semicolons or else at commas, and at the last item's "and"."""
    plain = _BRACKETED.sub(lambda inner: "_" * len(inner[0]), text)
    cuts = next(filter(None, ([m.span() for m in s.finditer(plain)] for s in _SEPARATORS)), [])
    last = cuts[-1][1] if cuts else 0
    if joint := _LAST.search(plain[last:]):
        cuts.append((last + joint.start(), last + joint.end()))
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [Span(start, end) for start, end in zip(starts, ends, strict=True) if start < end]


def label_of(item: str) -> Span:
    """The "Speed" of "Speed: how soon it is done". All of an item that has no label."""
    found = _LABEL.match(item)
    return Span(*found.span()) if found else Span(0, len(item))
