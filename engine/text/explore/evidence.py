"""Chooses the sentences on the way to an answer."""

from engine.answers import Evidence, cite
from engine.text.explore.search import Visit
from engine.text.reading import AnswerCandidate, Item
from kb.passage import Line, Mention, Passage

# A line's support, beside that of the best one. A lone passage has room for more of its lines.
_SHOWN, _SHOWN_ALONE = 0.4, 0.05


def evidence_for(visit: Visit, answer: AnswerCandidate | None) -> list[Evidence]:
    """In reasoning order. With no answer, as far as the chain got."""
    evidence = _of_chain(visit, answer)
    if not answer or not answer.items:
        return evidence
    own = [e for item in answer.items for e in _of_item(item)]
    taken = {(item.passage, item.sentence) for item in own}
    return [item for item in evidence if (item.passage, item.sentence) not in taken] + own


def _of_item(item: Item) -> list[Evidence]:
    marked = [Mention(item.line, item.span)] if item.span else []
    return _sentences(item.passage, {item.line}, marked)


def _of_chain(visit: Visit, answer: AnswerCandidate | None) -> list[Evidence]:
    found, chain = answer.places if answer else [], chain_to(visit, answer)
    steps = [visit.steps[passage] for passage in chain]
    clues = [reason.clue for before, reason in steps if before in chain]
    hops = [hop.name for hop in visit.reading.hops] + [clue for clue in clues if clue]
    evidence, share = [], _SHOWN_ALONE if answer and len(chain) == 1 else _SHOWN
    for passage in chain:
        marked = [mention for mention in found + hops if mention.line.passage == passage.key]
        lines = {*visit.reading.cited(passage, share), *(m.line for m in marked if m in found)}
        items = (
            [item.line for item in answer.items[:1] if item.passage == passage] if answer else []
        )
        lines |= set(filter(None, map(passage.lead_in, [*lines, *items])))
        if passage != chain[-1] and marked and not lines & {m.line for m in marked}:
            lines.add(marked[0].line)  # the chain must not skip its own link
        evidence += _sentences(passage, lines or {m.line for m in marked}, marked)
    return evidence


def chain_to(visit: Visit, answer: AnswerCandidate | None) -> list[Passage]:
    lines = [*(place.line for place in answer.places), *answer.lines] if answer else []
    holders = {line.passage for line in lines} & {passage.key for passage in visit.lead.chain}
    needed = visit.needed() or ([] if holders else [max(visit.lead.chain, key=visit.reading.need)])
    unread = [part.passage for part in visit.lead.clues]
    chain = [p for p in visit.lead.chain if p.key in holders or p in needed or p in unread]
    return sorted(
        chain, key=lambda passage: bool(answer and answer.lines) and passage.key in holders
    )


def _sentences(passage: Passage, lines: set[Line], marked: list[Mention]) -> list[Evidence]:
    evidence = []
    for number in sorted({line.sentence for line in lines}):
        own = (mention for mention in marked if mention.line.sentence == number)
        span = next(((m.line.offset + m.span.start, m.line.offset + m.span.end) for m in own), None)
        evidence.append(cite(passage, number, span))
    return evidence
