"""Works out how a labelled question's gold passages lead from one to the next."""

import re
from collections.abc import Iterable

from engine.text.excerpts import reading_order
from engine.training.labelled import Labelled
from kb.passage import Line, Mention, Passage
from kb.text.names import Span, likeness, locate, locate_title, name_key, plain_title, proper_names

_SAME_NAME = 0.6


def occurrences(text: str, lines: Iterable[Line]) -> list[Mention]:
    """Whole-word matches, in the same letter case where there are any."""
    lines = list(lines)
    for flags in (0, re.IGNORECASE):
        pattern = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", flags)
        found = [Mention(at, Span(*m.span())) for at in lines for m in pattern.finditer(at.text)]
        if found:
            return found
    return []


def holds_answer(item: Labelled, passage: Passage) -> bool:
    if item.items:
        return 2 * sum(bool(occurrences(x, passage.lines)) for x in item.items) > len(item.items)
    return any(occurrences(answer, passage.lines) for answer in item.answers)


def gold_chain(item: Labelled) -> list[Passage]:
    """The gold passages in the order in which a reader would come to them."""
    if item.quotes and item.bridges:
        return item.gold  # the quotations are in that order
    chain = sorted(item.gold, key=lambda passage: holds_answer(item, passage))
    return item.gold if item.loose else reading_order(item.question, chain)


def hop_mentions(item: Labelled, passage: Passage) -> list[tuple[Mention, Passage]]:
    """The names in one gold passage that lead to another, where the question does not."""
    chain = gold_chain(item)
    found = ((_hop(item, passage, other, chain), other) for other in chain if other != passage)
    return [(mention, other) for mention, other in found if mention]


def _hop(item: Labelled, passage: Passage, other: Passage, chain: list[Passage]) -> Mention | None:
    is_labelled = bool(item.quotes and (item.bridges or item.options))  # so nothing is guessed
    if not is_labelled and locate_title(other.title, item.question):
        return None
    support, first = item.support or (), passage.first_sentence
    lines = sorted(passage.lines, key=lambda at: (passage.id, first + at.sentence) not in support)
    for line in () if is_labelled else lines:
        if other.title != passage.title and (span := locate_title(other.title, line.text)):
            return Mention(line, span)
    if chain.index(other) < chain.index(passage):
        return None
    for bridge in item.bridges:
        if locate(bridge, f"{other.title} {other.text}") and (found := occurrences(bridge, lines)):
            return found[0]
    if is_labelled:
        return None
    names = [Mention(line, span) for line in lines for span in proper_names(line.text)]
    names = [name for name in names if name_key(name.text) not in name_key(item.question)]
    subject = plain_title(other.title) or _opening_name(other)
    best = max(names, key=lambda name: likeness(name.text, subject), default=None)
    return best if best and likeness(best.text, subject) >= _SAME_NAME else None


def _opening_name(passage: Passage) -> str:
    return next((span.of(passage.text) for span in proper_names(passage.text[:80])), "")
