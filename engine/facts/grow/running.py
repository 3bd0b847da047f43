"""Runs the likeliest plans. One that finds nothing, is refused or cannot be joined is dropped."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from engine.facts.compute import Computed, compute, with_things, work_of
from engine.facts.grow.planning import Planned
from graphs.semantic.joins import Keys, Unjoinable
from graphs.semantic.plans import graph_of
from kb.errors import Refusal
from kb.rdf.knowledge_base import Facts

_MOST_RUN = 16
# In matches. On a large table only the first few plans are run, and none that would never end.
_WORK, _MOST_WORK = 150_000, 5_000_000


class Tried(NamedTuple):
    planned: Planned
    computed: Computed


def run_plans(plans: Iterable[Planned], keys: Keys, facts: Facts) -> tuple[list[Tried], float]:
    """Also returns the probability of the plans that were dropped."""
    tried, dropped, spent = list[Tried](), 0.0, 0.0
    for planned in list(plans)[:_MOST_RUN]:
        try:
            graph = with_things(graph_of(planned.draft.plan, keys))
        except Unjoinable:
            dropped += math.exp(planned.log_probability)
            continue
        if spent + (work := work_of(graph)) > (_WORK if tried else _MOST_WORK):
            continue
        spent += work
        try:
            computed = compute(graph, facts)
        except Refusal:
            if not tried:  # a less likely plan must not answer in its place
                raise
            computed = None
        if computed and computed.lines:
            tried.append(Tried(planned, computed))
        else:
            dropped += math.exp(planned.log_probability)
    return tried, dropped
