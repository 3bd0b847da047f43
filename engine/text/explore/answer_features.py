"""What can be said of an answer by its words and its form, for System 2."""

import math
import re
from statistics import fmean

from engine.text.explore.search import Visit
from engine.text.reading import AnswerCandidate, Reading
from graphs.link_finder import LinkFinder
from kb.text.dates import spelled_dates
from kb.text.words import terms
from nn.features import Group
from nn.tokens import Kind, Shape

_ASKS_FOR_THING = re.compile(r"\s*(?:who|whom|where)\b(?!.*\bwhen\b)", re.IGNORECASE)
_ASKS_WHO = re.compile(r"\bwho(?:m|se)?\b", re.IGNORECASE)


def of_wording(answer: AnswerCandidate, visit: Visit, question: str) -> Group:
    reading, text, place = visit.reading, answer.text, answer.place
    is_date = any(span.of(text) == text for span, _, _ in spelled_dates(text))
    is_first = place is not None and place.line.passage == visit.lead.chain[0].key
    sign = {"yes": 1, "no": -1}.get(text, 0) if answer.kind == Kind.YES_NO else 0
    return {
        "affirmed": sign * reading.affirmed / 2,
        "is_early": is_first * (1 - reading.complete),  # and so perhaps only the bridge
        "is_unasked_date": is_date and bool(_ASKS_FOR_THING.match(question)),
        "is_unnamed_who": bool(place and _ASKS_WHO.search(question)) and text[1:].islower(),
        "words": len(text.split()) / 60 if answer.items else 0,
    }


def of_form(answer: AnswerCandidate, reading: Reading, finder: LinkFinder) -> Group:
    items, shape = answer.items, answer.listing.shape if answer.listing else None
    asked = [not finder.wanted.keys().isdisjoint(terms(item.text)) for item in items]
    return {
        "items": math.log1p(len(items)) / 2,
        "item_support": fmean([reading.support.get(item.line, 0) for item in items] or [0]),
        "lead_in_covers": finder.share(set(terms(_lead_in(answer)))),
        "items_asked": fmean(asked or [0]),
        "lines_cover": finder.share({term for line in answer.lines for term in line.terms}),
        **{f"in_{each.name.lower()}": shape == each for each in Shape},
    }


def _lead_in(answer: AnswerCandidate) -> str:
    """The words that say what a list is a list of."""
    if not answer.listing:
        return ""
    first = answer.items[0]
    if first.span is None:
        return " ".join(first.passage.headings[: first.passage.headings.index(first.text)][-1:])
    before = first.passage.lines[: first.passage.lines.index(first.line)][-1:]
    said = first.line.text[: first.span.start] or " ".join(line.text for line in before)
    return f"{first.passage.heading or first.passage.title} {said}"
