"""Passages as plain records, and a long run of them a page at a time."""

from collections import deque
from collections.abc import Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from kb.passage import Passage

Shown = dict[str, Any]


class Window(NamedTuple):
    passages: list[Shown]
    start: int  # how many come before
    has_more: bool


def shown(passage: "Passage") -> Shown:
    return {
        "id": passage.id,
        "document": passage.document,
        "file": passage.source or None,
        "title": passage.title,
        "headings": list(passage.headings_below_title),
        "page": passage.page,
        "row": passage.row,
        "text": passage.laid_out,
    }


def place_of(passage: Shown) -> str:
    """Where it is in its document."""
    numbers = (f"{name} {passage[name]}" for name in ("page", "row") if passage[name])
    return ", ".join(filter(None, [" > ".join(passage["headings"]), *numbers]))


def window_from(passages: Iterable[Shown], start: int, limit: int) -> Window:
    taken = list(islice(passages, start, start + limit + 1))
    return Window(taken[:limit], start, len(taken) > limit)


def window_around(passages: Iterable[Shown], id: str, limit: int) -> Window | None:
    """With that passage near its middle. None if it is not among them."""
    left, before = iter(passages), deque[Shown](maxlen=limit // 2)
    for place, passage in enumerate(left):
        if passage["id"] == id:
            window = window_from(chain(before, [passage], left), 0, limit)
            return window._replace(start=place - len(before))
        before.append(passage)
    return None
