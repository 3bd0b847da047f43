"""Works out a labelled question's kind, and the two things that it compares."""

import re

from engine.training.gold_chains import occurrences
from engine.training.labelled import Labelled
from kb.passage import Line, Mention
from kb.text.names import Span, likeness, locate, locate_title, phrases, plain_title, proper_names
from kb.text.words import STOP_WORDS
from nn.tokens import Kind

_ALIKE = 0.5
_OFFERS_CHOICE = re.compile(r"\b(or|between|out of)\b", re.IGNORECASE)


def kind_of(item: Labelled) -> Kind:
    if item.answers and item.answers[0].lower() in ("yes", "no"):
        return Kind.YES_NO
    if item.items or item.category == "explain":
        return Kind.LIST if item.items else Kind.QUOTE
    return Kind.CHOICE if winner(item) else Kind.SPAN


def winner(item: Labelled) -> Span | None:
    """Where the question offers its own answer."""
    compares = "comparison" in (item.category or "")
    if not item.answers or not (compares or _OFFERS_CHOICE.search(item.question)):
        return None
    answer, asked = item.answers[0], Line("", 0, 0, item.question)
    if not compares:
        found = occurrences(answer, [asked])
        beside_or = (
            m for m in found if " or " in item.question[max(m.span.start - 8, 0) : m.span.end + 5]
        )
        return next((mention.span for mention in beside_or), None)
    if answer in item.options:
        return next((mention.span for mention in occurrences(answer, [asked])), None)
    named = _named(item)
    best = max(named, key=lambda span: _fit(span.of(item.question), answer), default=None)
    exact = locate(answer, item.question)
    if exact and (not best or exact.holds(best) or not exact.meets(best)):
        return exact if _OFFERS_CHOICE.search(item.question) or exact in named else None
    if exact and sum(bool(locate(answer, span.of(item.question))) for span in named) > 1:
        return None  # what both have in common
    return best if best and _fit(best.of(item.question), answer) > _ALIKE else None


def options_of(item: Labelled) -> list[Mention]:
    """Two stretches of the question, in its order, or none where the labels do not show them."""
    if "comparison" not in (item.category or "") or not kind_of(item).is_closed:
        return []
    spans = _named(item)
    if won := winner(item):
        spans = [won, *(span for span in spans if not span.meets(won))]
    asked = Line("", 0, 0, item.question)
    return [Mention(asked, span) for span in sorted(spans)] if len(spans) == 2 else []


def _fit(option: str, answer: str) -> float:
    return max(likeness(option, answer), likeness(plain_title(option), answer) - 0.01)


def _named(item: Labelled) -> list[Span]:
    """The places where the question names an option, or else a gold passage's subject."""
    if item.options:
        asked = [Line("", 0, 0, item.question)]
        return [at.span for option in item.options for at in occurrences(option, asked)[:1]]
    question, found = item.question, []
    for passage in item.gold:
        opening = [span.of(passage.text) for span in proper_names(passage.text) if span.start < 12]
        subject = plain_title(passage.title) or "".join(opening[:1])
        alike = (s for s in proper_names(question) if likeness(s.of(question), subject) > _ALIKE)
        guesses = filter(None, (_shared_opening(passage.text, question), next(alike, None)))
        longest_guess = max(guesses, key=lambda span: span.end - span.start, default=None)
        if span := locate_title(passage.title, question) or longest_guess:
            found.append(Span(span.start, span.end + _closes_bracket(span, question)))
    longest = (span for span in found if not any(o != span and o.holds(span) for o in found))
    return list(dict.fromkeys(longest))


def _shared_opening(text: str, question: str) -> Span | None:
    """A text's first words are usually its subject, as far as the question has them too."""
    openings = (key for key, span in phrases(text[:120], any_case=True) if span.start < 2)
    found = [locate(key, question) for key in openings if key.split()[-1] not in STOP_WORDS]
    named = [span for span in found if span and not span.of(question).split()[-1].islower()]
    return named[-1] if named else None


def _closes_bracket(span: Span, text: str) -> bool:
    return "(" in span.of(text) and text[span.end : span.end + 1] == ")"
