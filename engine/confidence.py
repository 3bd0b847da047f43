"""How far each route's proposal can be trusted, given what the other routes have said."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from engine.answers import Answer, Fact, Proposal
from engine.facts.coverage import takes_one_hop, unexplained
from kb.text.overlap import answer_f1, answer_words
from kb.text.words import terms
from nn.confidence import PROPOSAL_FEATURES, RELAYED, UNUSED, Confidence
from nn.features import Group, odds

_SAME_ANSWER = 0.8  # by F1


class Hearing(NamedTuple):
    """The proposals so far, each with its own route's confidence."""

    proposals: Sequence[Proposal]
    has_both_sources: bool = False
    is_over: bool = True  # no route is left to ask
    has_part: float = 0.0  # the probability that the question describes a thing on its way
    prose_near: float = 0.0  # of the passages that best match its words, the share that are no rows

    def described(self) -> tuple[Tensor, Tensor]:
        """What the network takes. A route that has no answer gets a row of zeros."""
        rows = [PROPOSAL_FEATURES.row(**self._groups(proposal)) for proposal in self.proposals]
        own = torch.tensor([proposal.answer.confidence for proposal in self.proposals])
        return own.logit(1e-4), torch.tensor(rows, dtype=torch.float)

    def confidences(self, network: Confidence) -> list[float]:
        rated = zip(self.proposals, network(*self.described()).sigmoid().tolist(), strict=True)
        return [round(p, 4) if proposal.answer.text else 0.0 for proposal, p in rated]

    def _groups(self, proposal: Proposal) -> dict[str, Group]:
        answer = proposal.answer
        if answer.source is None:
            return {}
        own = dict(self._beside_others(answer))
        if proposal.is_computed:
            own |= {name: proposal.signals[name] for name in ("is_look_up", *UNUSED)}
            own["prose_near"] = 2 * self.prose_near
            own["unheard_prose"] = own["prose_near"] * own["unheard"]
            own["boolean_in_prose"] = own["prose_near"] * own["is_boolean"]
            return {"computed": {**own, **self._beside_text(answer)}}
        plans = [p.signals["wants_computing"] for p in self.proposals if p.is_computed]
        own |= {"beside_plans": bool(plans), "wants_computing": 2 * max(plans, default=0)}
        if answer.source == "text":
            kinds = ("list", "quote", "option")
            own |= {f"is_{kind}": answer.kind == kind for kind in kinds} | dict(proposal.signals)
            own["row_for_computing"] = own["wants_computing"] * own["rows"]
            own["plan_unused"] = max(p.signals.get("unused.words", 0) for p in self.proposals)
        elif answer.source == "kb":
            # The parser learned from questions that facts can answer. Beside text, many are not.
            left = unexplained(answer) * self.has_both_sources
            share = left / (len(terms(answer.question)) or 1)
            own |= {"unexplained": min(left, 6) / 2, "unexplained_share": 2 * share}
            own["stops_short"] = 2 * self.has_part * takes_one_hop(answer)
        else:
            own |= dict.fromkeys(RELAYED, 0.0) | dict(proposal.signals)
        return {answer.source: own}

    def _beside_others(self, answer: Answer) -> Group:
        others = [p.answer for p in self.proposals if p.answer.text and p.answer is not answer]
        rivals = [other for other in others if not is_same(other.text, answer.text)]
        agreeing = [other.confidence for other in others if is_same(other.text, answer.text)]
        surest_last = sorted(rivals, key=lambda rival: rival.confidence)
        by_source = {self._route(rival): 2 * rival.confidence for rival in surest_last}
        outright = (r for r in rivals if self._route(r) == "kb" and not unexplained(r))
        return {
            "exists": 1,
            "odds": 2 * odds(answer.confidence),
            "is_boolean": answer.kind == "boolean",
            "beside_other_source": self.has_both_sources,
            "unheard": not self.is_over,
            "agreed": bool(agreeing),
            "agreed_odds": 2 * odds(max(agreeing)) if agreeing else 0,
            "rival_text": by_source.get("text", 0),
            "rival_facts": by_source.get("kb", 0),
            "rival_hybrid": by_source.get("hybrid", 0),
            "rival_computed": by_source.get("computed", 0),
            "outright_facts": 2 * sum(rival.confidence for rival in outright),
            "passed_through": 3 * sum(r.confidence for r in rivals if _goes_beyond(r, answer)),
        }

    def _beside_text(self, answer: Answer) -> Group:
        """A query knows more than a reading of one row, but nothing of what prose says."""
        read = (p for p in self.proposals if p.answer.source == "text" and p.answer.text)
        rival = next((p for p in read if not is_same(p.answer.text, answer.text)), None)
        weight, rows = (2 * rival.answer.confidence, rival.signals["rows"]) if rival else (0, 0)
        return {"rival_row": weight * rows, "rival_prose": weight * (1 - rows)}

    def _route(self, answer: Answer) -> str | None:
        is_computed = any(p.answer is answer and p.is_computed for p in self.proposals)
        return "computed" if is_computed else answer.source


def is_same(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return False
    return one == other or answer_f1(answer_words(one), answer_words(other)) >= _SAME_ANSWER


def _goes_beyond(chain: Answer, other: Answer) -> bool:
    """Whether a chain passes through the other answer's value, and on to another one."""
    first = next(iter(chain.evidence), None)
    ends = (first.subject, first.object) if isinstance(first, Fact) else ()
    return chain.source == "hybrid" and any(value.value in ends for value in other.values)
