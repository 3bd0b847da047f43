"""What the reader should say about one case."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.text.compare.comparables import Comparable
from engine.text.compare.contrast import WordVectors, contrast
from engine.text.layout import Layout
from engine.training.gold_chains import hop_mentions, occurrences
from engine.training.gold_options import kind_of, options_of, winner
from engine.training.labelled import Labelled
from engine.training.reader.cases import Case
from kb.passage import Line, Mention, Passage
from kb.text.names import name_key
from kb.text.quantities import DATE, quantities
from nn.comparer import Contrast, Mode
from nn.tokens import Kind, TokenRole

UNKNOWN = -1.0
NOTHING = range(1)  # [CLS]
_MOST_ITEMS = 0.7


@dataclass
class Example:
    """Token ranges are into `ids`. Whatever the labels do not settle is None or UNKNOWN."""

    ids: list[int]
    marks: Tensor
    kind: Kind | None
    complete: bool
    lines: list[range]
    support: list[float]
    answers: list[range] | None = None  # any of them is right
    hops: list[range] | None = None  # all of them are
    options: list[range] | None = None
    chosen: range | None = None
    affirmed: bool | None = None  # the answer is yes, or the first option
    contrast: Contrast | None = None
    deciders: Tensor | None = None  # a mask of the comparer's verdicts that use the right values


def label(case: Case, layout: Layout, word_vectors: WordVectors) -> Example:
    item, kind = case.item, kind_of(case.item)
    shown = [
        (layout.excerpts[s.excerpt].passage, s)
        for s in layout.stretches(TokenRole.BODY, TokenRole.CLUE)
    ]
    gold = {passage.key: passage for passage in item.gold}
    body = [s.line for passage, s in shown if s.role == TokenRole.BODY and passage.key in gold]
    answers = [m for text in item.answers for m in occurrences(text, body)] * (kind == Kind.SPAN)
    items = _nearest_together(item.items, body)
    hops = [m for p in gold.values() for m, _ in hop_mentions(item, p)] if not item.loose else []
    support = [_supports(item, passage, s.line, answers, hops) for passage, s in shown]
    listing = {mention.line for mention in items}
    support = [1.0 if s.line in listing else n for (_, s), n in zip(shown, support, strict=True)]
    lines = [layout.line_tokens(s.line) for _, s in shown]
    # Neither "I don't know" nor an answer in other words says what kind of answer is wanted.
    is_known = item.answers and (kind != Kind.SPAN or item.category or not item.quotes)
    marks = layout.marks().to(torch.uint8)
    example = Example(layout.ids, marks, kind if is_known else None, case.complete, lines, support)
    if items and all(map(layout.shows, items)):
        example.answers = [range(layout.tokens(items[0]).start, layout.tokens(items[-1]).stop)]
    elif answers or not (case.complete or kind.is_closed):
        cited = [s.line for (_, s), value in zip(shown, support, strict=True) if value == 1]
        answers = [m for m in answers if m.line in cited] or answers
        example.answers = list({layout.tokens(m) for m in answers if layout.shows(m)}) or [NOTHING]
    if not item.loose:
        example.hops = [layout.tokens(m) for m in hops if m.line in body and layout.shows(m)]
    if kind.is_closed:
        _label_comparison(example, item, layout, word_vectors)
    return example


def _nearest_together(items: list[str], lines: list[Line]) -> list[Mention]:
    """A place for each item, in the order of the text; none, unless most of them are there."""

    def offset(mention: Mention) -> int:
        return sum(len(at.text) for at in lines[: lines.index(mention.line)]) + mention.span.start

    found = [own for text in items if (own := occurrences(text, lines))]
    if not found or len(found) < _MOST_ITEMS * len(items):
        return []
    choices = (
        sorted((min(own, key=lambda m: abs(offset(m) - offset(at))) for own in found), key=offset)
        for at in found[-1]
    )
    return min(choices, key=lambda places: offset(places[-1]) - offset(places[0]))


def _supports(
    item: Labelled, passage: Passage, line: Line, answers: list[Mention], hops: list[Mention]
) -> float:
    if item.loose or not item.answers:
        return UNKNOWN
    if all(passage.key != gold.key for gold in item.gold):
        return 0.0
    if item.support is not None:
        return float((passage.id, passage.first_sentence + line.sentence) in item.support)
    holders = {mention.line for mention in answers}
    if line in {mention.line for mention in hops} or holders == {line}:
        return 1.0
    return 0.0 if len(item.gold) == 1 and holders and line not in holders else UNKNOWN


def _label_comparison(
    example: Example, item: Labelled, layout: Layout, word_vectors: WordVectors
) -> None:
    options, won = options_of(item), winner(item) if example.kind == Kind.CHOICE else None
    if options:
        example.options = [layout.tokens(option) for option in options]
    elif example.kind == Kind.YES_NO and "comparison" not in (item.category or ""):
        example.options = [NOTHING, NOTHING]
    if not example.complete:
        return
    if won:
        example.chosen = layout.tokens(Mention(layout.question, won))
        example.affirmed = options[0].span == won if options else None
    else:
        example.affirmed = item.answers[0].lower() == "yes"
    if options:
        example.contrast, sides = contrast(layout, options, bool(won), word_vectors)
        first, second = ([_is_listed(value, item) for value in side] for side in sides)
        pairs = torch.tensor([a and b for a in first for b in second], dtype=torch.bool)
        usable = pairs & example.contrast.allowed.flatten(1)
        if usable[Mode.ORDER].any():  # listed quantities, which either mode could compare
            usable[Mode.ORDER if " same " in item.question else Mode.SAME] = False
        if usable.any():
            example.deciders = torch.cat([usable.flatten(), torch.tensor([False])])


def _is_listed(value: Comparable, item: Labelled) -> bool:
    """Whether the question's evidence triples name this value."""
    listed = [quantity for text in item.values for quantity in quantities(text)]
    dates = [quantity for quantity in listed if quantity.dimension == DATE]
    if value.quantity is None:
        key = name_key(value.mention.text)
        bridges = {name_key(passage.title) for passage in item.gold}
        names = [
            name_key(text) for text in item.values[-max(len(item.values) - len(item.gold) + 2, 2) :]
        ]
        return not listed and any(key.startswith(name[:5]) for name in names if name not in bridges)
    if value.is_duration != (len(dates) == 4):  # two beginnings and two ends
        return False
    found = quantities(value.mention.text)[:1] if value.is_duration else [value.quantity]
    return any(own.order(other) == 0 for own in found for other in listed)
