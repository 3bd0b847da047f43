"""Chooses the sentences on the way to an answer."""

from engine.answers import Evidence
from engine.text.explore.search import Visit
from engine.text.reading import AnswerCandidate
from kb.passage import Line, Mention, Passage


def evidence_for(visit: Visit, answer: AnswerCandidate | None) -> list[Evidence]:
    """In reasoning order. With no answer, as far as the chain got."""
    found, chain = answer.places if answer else [], chain_to(visit, answer)
    steps = [visit.steps[passage] for passage in chain]
    clues = [reason.clue for before, reason in steps if before in chain]
    hops = [hop.name for hop in visit.reading.hops] + [clue for clue in clues if clue]
    evidence = []
    for passage in chain:
        marked = [mention for mention in found + hops if mention.line.passage == passage.key]
        lines = {*visit.reading.cited(passage), *(m.line for m in marked if m in found)}
        if passage != chain[-1] and marked and not lines & {m.line for m in marked}:
            lines.add(marked[0].line)  # the chain must not skip its own link
        evidence += _sentences(passage, lines or {m.line for m in marked}, marked)
    return evidence


def chain_to(visit: Visit, answer: AnswerCandidate | None) -> list[Passage]:
    found = answer.places if answer else []
    holders = {mention.line.passage for mention in found}
    needed = visit.needed() or ([] if found else [max(visit.lead.chain, key=visit.reading.need)])
    unread = [part.passage for part in visit.lead.clues]
    chain = [p for p in visit.lead.chain if p.key in holders or p in needed or p in unread]
    # The reader often takes no notice of the passage that says which row to look at.
    steps = (visit.steps[passage] for passage in chain if passage.row and len(chain) == 1)
    chain = [before for before, reason in steps if before and reason.clue] + chain
    return sorted(chain, key=lambda passage: len(found) == 1 and passage.key in holders)


def _sentences(passage: Passage, lines: set[Line], marked: list[Mention]) -> list[Evidence]:
    evidence = []
    for number in sorted({line.sentence for line in lines}):
        own = (mention for mention in marked if mention.line.sentence == number)
        span = next(((m.line.offset + m.span.start, m.line.offset + m.span.end) for m in own), None)
        evidence.append(
            Evidence(
                passage=passage.id,
                sentence=passage.first_sentence + number,
                text=passage.sentences[number],
                span=span,
                title=passage.title,
                document=passage.document,
                heading=passage.heading,
                headings=passage.headings_below_title,
                page=passage.page,
                row=passage.row,
                revision=passage.revision,
            )
        )
    return evidence
