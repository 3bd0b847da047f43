"""Beam search for plans: the network proposes each action, from those that the grammar allows."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from engine.facts.grow.grammar import Choice, Draft, options
from engine.facts.link.view import View
from kb.tables.schema import Column
from nn.proposer import KEYWORDS, Proposer, Situation

_BEAM, _LONGEST = 16, 40
_HOPELESS = 9.0  # below the best finished plan's log-probability


class Planned(NamedTuple):
    draft: Draft
    log_probability: float
    least_sure_step: float = 0.0  # the lowest log-probability of any one choice


class Numbering:
    """The place of each choice among the network's logits, and what it is told of a draft."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.choices: list[Choice | None] = [*KEYWORDS, *[None] * len(view.words), *view.columns]
        self.choices += view.constants
        self._numbers = {id(choice): number for number, choice in enumerate(self.choices)}

    def number(self, choice: Choice) -> int:
        return self._numbers[id(choice)]

    def allowed(self, drafts: Sequence[Draft]) -> Tensor:
        return self._marks([options(draft, self._view) for draft in drafts])

    def used(self, drafts: Sequence[Draft]) -> Tensor:
        return self._marks([draft.choices for draft in drafts])

    def last_columns(self, drafts: Sequence[Draft]) -> Tensor:
        """As nodes. The first word stands in until there is one."""
        columns = ([c for c in draft.choices if isinstance(c, Column)] for draft in drafts)
        return torch.tensor([self.number(own[-1]) - len(KEYWORDS) if own else 0 for own in columns])

    def _marks(self, rows: Sequence[Sequence[Choice]]) -> Tensor:
        marks, width = (
            torch.zeros(len(rows), len(self.choices), dtype=torch.bool),
            len(self.choices),
        )
        marks.view(-1)[[n * width + self.number(c) for n, own in enumerate(rows) for c in own]] = (
            True
        )
        return marks


@torch.no_grad()
def find_plans(view: View, situation: Situation, network: Proposer) -> list[Planned]:
    """The likeliest first."""
    known = network.understand(Situation(*(part[None].float() for part in situation)))
    numbering, finished = Numbering(view), list[Planned]()
    beam, taken, memory = [Planned(Draft(), 0.0)], torch.zeros_like(known.choices[0, :1]), None
    for _ in range(_LONGEST):
        drafts = [planned.draft for planned in beam]
        states, memory = network.recall(taken[:, None], memory)
        told = numbering.last_columns(drafts)[None], numbering.used(drafts)[None]
        logits, allowed = (
            network(known, states.transpose(0, 1), *told)[0],
            numbering.allowed(drafts),
        )
        steps = logits.masked_fill(~allowed, -1e4).log_softmax(1).masked_fill(~allowed, -torch.inf)
        totals = steps + torch.tensor([planned.log_probability for planned in beam])[:, None]
        floor = max((planned.log_probability for planned in finished), default=-99) - _HOPELESS
        before, beam, places = beam, [], []
        for total, place in zip(
            *(own.tolist() for own in totals.flatten().topk(_BEAM)), strict=True
        ):
            parent, number = divmod(place, totals.shape[1])
            if total > floor and (choice := numbering.choices[number]) is not None:
                draft, so_far, least = before[parent]
                new = Planned(draft.then(choice), total, min(least, total - so_far))
                (finished if new.draft.is_done else beam).append(new)
                places += [] if new.draft.is_done else [(parent, number)]
        if not beam:
            break
        parents, numbers = torch.tensor(places).T
        taken, memory = known.choices[0, numbers], memory[:, parents]
    return sorted(finished, key=lambda planned: planned.log_probability, reverse=True)
