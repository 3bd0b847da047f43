"""The route over tables and classes: link, plan, run the plans, score their graphs, and account."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.answers import Alternative, Answer, Evidence, Proposal, Value
from engine.facts.account import evidence_of, heading_of
from engine.facts.compute import Computed, values_of
from engine.facts.grow.planning import Planned, find_plans
from engine.facts.grow.running import Tried, run_plans
from engine.facts.link.situation import Eyes
from engine.facts.link.view import view_of
from engine.facts.link.wording import asks_what_may_be, asks_whether
from engine.facts.score.computed import ComputedFeatures
from engine.facts.score.ranking import (
    ALTERNATIVES,
    LABELS_SHOWN,
    WORTH_MENTIONING,
    batch_of,
    mixing_of,
    numbered,
    rated_choices,
)
from engine.models.parser_models import ParserModels
from engine.models.text_models import TextModels
from engine.settings import Part
from graphs.semantic.computing import Query
from graphs.semantic.data import to_data
from graphs.semantic.plans import Verb
from graphs.semantic.structure import MAX_VALUES, Function, SemanticGraph, Sign
from kb.tables.source import Tables
from nn.confidence import UNUSED
from nn.frozen_encoder import Encode
from nn.graph_scorer import COMPUTED_FEATURES
from nn.proposer import Proposer

_LOOKING_UP = (Verb.SHOW, Verb.WHERE, Verb.STOP, Function.PLAIN, Sign.EQUALS, Sign.CONTAINS)


class Readings(NamedTuple):
    """Every graph that was found for one question, before any is chosen."""

    tried: list[Tried]
    graphs: list[Data]
    question: Tensor
    wants_computing: float  # the probability that more than a look-up is asked for

    def outcomes(self) -> Tensor:
        return numbered(frozenset(own.computed.lines) for own in self.tried)


def read(question: str, tables: Tables, eyes: Eyes, proposer: Proposer) -> Readings:
    view, meaning = view_of(question, tables.catalogue, eyes.meanings), eyes.meanings([question])[0]
    plans = find_plans(view, eyes.situation(view), proposer) if view.columns else []
    plans = [planned for planned in plans if _may_answer(planned, question)]
    tried, dropped = run_plans(plans, view.keys, tables.facts)
    features = ComputedFeatures(view, eyes.meanings, tried, dropped) if tried else None
    graphs = [features.data(own) for own in tried] if features else []
    wanted = sum(math.exp(planned.log_probability) for planned in plans if _computes(planned))
    return Readings(tried, graphs, meaning, wanted)


class TableRoute:
    def __init__(
        self,
        text_models: TextModels,
        parser_models: ParserModels,
        without: Collection[Part] = (),
        encode: Encode | None = None,
    ) -> None:
        self._models, self._meanings = text_models, parser_models.meanings
        self._mixing, self._encode = mixing_of(without), encode

    @torch.no_grad()
    def propose(self, tables: Tables, question: str) -> Proposal:
        models = self._models
        eyes = Eyes(models.reader_tokenizer, self._encode or models.encoder, self._meanings)
        found = read(question, tables, eyes, models.planner.proposer)
        answer = Answer(question=question, graphs={"semantic": to_data(SemanticGraph())})
        signals = {"wants_computing": found.wants_computing}
        if not found.graphs:
            return Proposal(answer, signals=signals, is_computed=True)
        scorer = models.planner.scorer(self._mixing)
        rated = rated_choices(scorer, batch_of(found.graphs, found.question), found.outcomes())
        best, answer.confidence = rated[0]
        answer.graphs["semantic"] = found.graphs[best]
        found.graphs[best].chosen = list(range(found.graphs[best].num_nodes))
        _fill(answer, found.tried[best].computed, tables)
        answer.alternatives = [
            Alternative(_summary(found.tried[n].computed, question, tables), p, "kb")
            for n, p in rated[1 : 1 + ALTERNATIVES]
            if p >= WORTH_MENTIONING
        ]
        signals["is_look_up"] = not _computes(found.tried[best].planned)
        whole = dict(zip(COMPUTED_FEATURES.names, found.graphs[best].x[0].tolist(), strict=True))
        signals |= {name: whole[name] for name in UNUSED}
        return Proposal(answer, signals=signals, is_computed=True)


def _may_answer(planned: Planned, question: str) -> bool:
    """A count of all rows would say yes to anything."""
    if planned.draft.shown[0][0] != Function.COUNT:
        return True
    has_condition = any(c is Verb.WHERE or c is Verb.LACKS for c in planned.draft.choices)
    return has_condition if asks_whether(question) else not asks_what_may_be(question)


def _computes(planned: Planned) -> bool:
    keywords = (c for c in planned.draft.choices if isinstance(c, Verb | Function | Sign))
    return any(keyword not in _LOOKING_UP for keyword in keywords)


def _fill(answer: Answer, computed: Computed, tables: Tables) -> None:
    rows, shown = _rows(computed, tables, MAX_VALUES), computed.graph.shown
    answer.text, answer.kind, answer.source = _text(rows), "query", "kb"
    answer.values = [row[0] for row in rows]
    if len(shown) > 1:
        answer.columns, answer.rows = list(map(heading_of, shown)), rows
    answer.truncated = len(computed.lines) > MAX_VALUES
    answer.sparql = Query(computed.graph).exported()
    answer.evidence = evidence_of(computed, answer.values, tables)
    cited = (item.passage for item in answer.evidence if isinstance(item, Evidence))
    answer.passages = list(dict.fromkeys(cited))
    if verdict := _verdict(computed, answer.question):
        answer.text, answer.kind, answer.values = verdict, "boolean", [Value(verdict, verdict)]
        answer.sparql = Query(computed.graph).asked()


def _verdict(computed: Computed, question: str) -> str | None:
    """To a question for a yes or a no, a count says whether there are any."""
    functions = [measure.function for measure in computed.graph.shown]
    if functions != [Function.COUNT] or computed.matches is None or not asks_whether(question):
        return None
    return "no" if computed.is_empty else "yes"


def _summary(computed: Computed, question: str, tables: Tables) -> str:
    return _verdict(computed, question) or _text(_rows(computed, tables, LABELS_SHOWN))


def _rows(computed: Computed, tables: Tables, limit: int) -> list[list[Value]]:
    columns = zip(computed.graph.shown, zip(*computed.lines[:limit], strict=True), strict=True)
    values = [values_of(measure, terms, tables.facts) for measure, terms in columns]
    return list(map(list, zip(*values, strict=True)))


def _text(rows: Sequence[Sequence[Value]]) -> str:
    if len(rows[0]) == 1:
        return ", ".join(row[0].label for row in rows)
    return "; ".join(f"{row[0].label}: {', '.join(v.label for v in row[1:])}" for row in rows)
