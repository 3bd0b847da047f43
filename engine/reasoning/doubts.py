"""Answers that System 2 trusts too much, since it learned mostly from two hops between entries."""

import re
from collections.abc import Sequence

from engine.reading.reading import Candidate
from engine.reasoning.evidence import chain_to
from engine.reasoning.features import best_visit
from engine.reasoning.roles import is_role
from engine.reasoning.search import Visit
from engine.reasoning.ties import is_about_something_else, is_unheard_of
from graphs.links import LinkGraph
from kb.text.dates import spelled_dates

_UNFINISHED = 0.2
_ASKS_FOR_THING = re.compile(r"\s*(?:who|whom|where)\b(?!.*\bwhen\b)", re.IGNORECASE)


def is_doubtful(node: int, visits: list[Visit], links: LinkGraph) -> bool:
    visit = best_visit(visits, node)
    answer = visit.answers[node]
    return (
        is_unheard_of(links)
        or is_about_something_else(chain_to(visit, answer), links)
        or _is_only_role(answer, visits, links.question)
        or _is_part_of_lopsided(visit, visits)
        or stops_short(answer, visit)
        or is_unasked_date(answer.text, links.question)
    )


def stops_short(answer: Candidate, visit: Visit) -> bool:
    """Whether it is in the first entry of an unfinished chain, and so likely the bridge."""
    first = visit.lead.chain[0]
    is_early = answer.place is not None and answer.place.line.passage == first.key
    return is_early and first.is_entry and visit.reading.complete < _UNFINISHED


def is_unasked_date(answer: str, question: str) -> bool:
    """Where a birthplace is not given, the reader tends to give the birthday."""
    is_date = any(span.of(answer) == answer for span, _, _ in spelled_dates(answer))
    return is_date and bool(_ASKS_FOR_THING.match(question))


def _is_only_role(answer: Candidate, visits: Sequence[Visit], question: str) -> bool:
    knows_holder = any(visit.lead.focus and visit.answers for visit in visits)
    return knows_holder and answer.place is not None and is_role(answer.place, question)


def _is_part_of_lopsided(visit: Visit, visits: Sequence[Visit]) -> bool:
    chain = set(visit.lead.chain)
    return any(other.reading.is_lopsided and chain <= set(other.lead.chain) for other in visits)
