"""Answers that System 2 trusts too much, since it learned mostly from two hops between entries."""

import re
from collections.abc import Sequence

from engine.text.explore.evidence import chain_to
from engine.text.explore.features import best_visit
from engine.text.explore.role_holders import is_role
from engine.text.explore.search import Visit
from engine.text.reading import AnswerCandidate
from graphs.links import LinkGraph
from kb.passage import Passage
from kb.text.dates import spelled_dates
from kb.text.words import terms

_UNFINISHED = 0.2
_ASKS_FOR_THING = re.compile(r"\s*(?:who|whom|where)\b(?!.*\bwhen\b)", re.IGNORECASE)


def is_suspect(node: int, visits: list[Visit], links: LinkGraph) -> bool:
    visit = best_visit(visits, node)
    answer = visit.answers[node]
    return (
        _is_unheard_of(links)
        or _is_about_something_else(chain_to(visit, answer), links)
        or _is_only_role(answer, visits, links.question)
        or _is_part_of_lopsided(visit, visits)
        or stops_short(answer, visit)
        or is_unasked_date(answer.text, links.question)
    )


def stops_short(answer: AnswerCandidate, visit: Visit) -> bool:
    """Whether it is in the first entry of an unfinished chain, and so likely the bridge."""
    first = visit.lead.chain[0]
    is_early = answer.place is not None and answer.place.line.passage == first.key
    return is_early and first.is_entry and visit.reading.complete < _UNFINISHED


def is_unasked_date(answer: str, question: str) -> bool:
    """Where a birthplace is not given, the reader tends to give the birthday."""
    is_date = any(span.of(answer) == answer for span, _, _ in spelled_dates(answer))
    return is_date and bool(_ASKS_FOR_THING.match(question))


def _is_about_something_else(chain: Sequence[Passage], links: LinkGraph) -> bool:
    """Whether these are notes, and their files lack a name that the question has.

    A note need not repeat what its file is about. A row must.
    """
    files = {passage.document for passage in chain if passage.row is None}
    around = (other for other in links.data.passage if other and other.document in files)
    known = set(terms(" ".join(files))).union(*(passage.terms for passage in (*chain, *around)))
    return all(passage.is_note for passage in chain) and any(
        name.isdisjoint(known) for name in links.finder.names
    )


def _is_unheard_of(links: LinkGraph) -> bool:
    """Whether the question has names, and no passage that was found has a word of any of them."""
    named = frozenset[str]().union(*links.finder.names)
    return bool(named) and all(named.isdisjoint(p.terms) for p in links.data.passage if p)


def _is_only_role(answer: AnswerCandidate, visits: Sequence[Visit], question: str) -> bool:
    knows_holder = any(visit.lead.focus and visit.answers for visit in visits)
    return knows_holder and answer.place is not None and is_role(answer.place, question)


def _is_part_of_lopsided(visit: Visit, visits: Sequence[Visit]) -> bool:
    chain = set(visit.lead.chain)
    return any(other.reading.is_lopsided and chain <= set(other.lead.chain) for other in visits)
