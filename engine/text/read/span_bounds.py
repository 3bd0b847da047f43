"""Moves the edges of a span to where a person would put them."""

import re

from kb.passage import Mention
from kb.text.names import Span
from kb.text.words import terms

_ABBREVIATED = re.compile(r"\b(?:[^\W\d]|Jr|Sr|St|Co|Inc|Ltd|Corp|Bros|etc)\.$")
_ENCLOSED = re.compile(r"\( ?([^()]*[^() ]) ?\)")
_CUT_BY_BRACKET = re.compile(r"([^()]*[^() ]) ?[()][^()]*")
_WHO_DID = re.compile(r"\s*who (\w+)", re.IGNORECASE)


def before_verb(answer: Mention, question: str) -> Mention:
    """Asked "Who won?", a reader may run on from the winner into the question's own verb."""
    verb = _WHO_DID.match(question)
    said = verb and terms(verb[1]) and re.search(rf"\s+{verb[1].lower()}\b", answer.text)
    if not said:
        return answer
    return Mention(answer.line, Span(answer.span.start, answer.span.start + said.start()))


def balanced(mention: Mention) -> Mention:
    """Drops marks that a token dragged in, and leaves no bracket without its partner."""
    text, (start, end) = mention.line.text, mention.span
    while end - start > 1 and (text[end - 1] in ",;:( " or _unopened(text[start:end])):
        end -= 1
    while end - start > 1 and (text[start] in ",;: " or _unclosed(text[start:end])):
        start += 1
    opened = text.count("(", start, end) > text.count(")", start, end)
    end += opened and text[end : end + 1] == ")"
    is_inside = text.count("(", 0, start) > text.count(")", 0, start)  # or ")" is a list's
    cut = _CUT_BY_BRACKET.fullmatch(text, start, end) if opened or is_inside else None
    whole = _ENCLOSED.fullmatch(text, start, end) or cut
    return Mention(mention.line, Span(*whole.span(1)) if whole else Span(start, end))


def _unopened(text: str) -> bool:
    last = text[-1]
    ends_sentence = last == "." and not _ABBREVIATED.search(text)
    return (
        ends_sentence
        or (last == ")" and "(" not in text)
        or (last == '"' and text.count('"') % 2 == 1)
    )


def _unclosed(text: str) -> bool:
    first = text[0]
    return (first == "(" and ")" not in text) or (first == '"' and text.count('"') % 2 == 1)
