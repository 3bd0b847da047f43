"""One question, and how well each part of a semantic graph suits it."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import torch
from pyoxigraph import NamedNode

from engine.facts.link.mentions import likely_things, with_class_words, with_qualifying_things
from engine.models.parser_models import ParserModels
from graphs.semantic.data import Use, uses
from graphs.semantic.structure import Entity, Relation, SemanticGraph
from kb.rdf.knowledge_base import KnowledgeBase
from kb.rdf.linking import link
from kb.rdf.terms import Sort
from kb.text.dates import bare_years
from kb.text.names import Span
from kb.text.quantities import quantities
from kb.text.words import STOP_WORDS, stems, terms
from nn.guide import Trigger
from nn.parser import Parser

_WORD = re.compile(r"[^\W_]+")
_DIGITS = re.compile(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d{1,2})?(?!\w)")
_MOST_WORDS = 40

Words = frozenset[int]  # numbers of the question's content words


class Match(NamedTuple):
    """How a relation fits the words that no thing has taken."""

    logit: float  # the guide's
    label: float  # the share of its label's words that are there
    alias: float  # the same, for its best name
    words: float  # how many words that name has
    likeness: float  # the cosine of its label and the nearest word
    overall: float  # the same, on average

    @property
    def merit(self) -> float:
        return 0.6 * self.logit + self.label + 1.5 * self.alias**2 + 4 * (self.likeness - 0.3)


class _Label(NamedTuple):
    names: list[frozenset[str]]  # the terms of each, the label first
    cosines: list[float]  # with each content word
    explains: list[float]  # how well it accounts for each content word
    logits: list[float]  # for each direction


class Question:
    def __init__(self, text: str, kb: KnowledgeBase, models: ParserModels, parser: Parser) -> None:
        self.text, self._kb, self._models, self._guide = text, kb, models, parser.guide
        [encoded] = models.encode([text])
        self.meaning = encoded.meaning
        self._present = torch.ones(1, len(encoded.tokens), dtype=torch.bool)
        self._states = self._guide(encoded.tokens[None], self._present)
        self.triggers: list[float] = self._guide.triggers(self._states, self._present)[0].tolist()
        things = likely_things(text, encoded, link(text, kb.lookup), parser.linker)
        self.things = with_qualifying_things(with_class_words(things, text, kb), text, kb)
        content = [w for w in _WORD.finditer(text) if w[0].lower() not in STOP_WORDS][:_MOST_WORDS]
        self.spans = [Span(*word.span()) for word in content]
        self._stems = ["".join(stems(word[0])) for word in content]
        self._vectors = models.meanings([word[0].lower() for word in content])
        self._labels: dict[str, _Label] = {}
        self.match = cache(self._match)

    def wants(self, trigger: Trigger) -> float:
        return 1 / (1 + math.exp(-self.triggers[trigger]))

    def relations(
        self, found: Iterable[tuple[NamedNode, Sort, NamedNode | None]]
    ) -> list[Relation]:
        """Names and rates relations, given as (property, sort of value, inner property)."""
        wanted = list(found)
        names = self._kb.names(node for own, _, then in wanted for node in (own, then) if node)
        labels = [" ".join(names[n][0] for n in (own, then) if n) for own, _, then in wanted]
        self.learn({label: names[own] for label, (own, _, _) in zip(labels, wanted, strict=True)})
        rows = zip(labels, wanted, strict=True)
        return [Relation(own, label, sort, then) for label, (own, sort, then) in rows]

    def learn(self, named: dict[str, Sequence[str]]) -> None:
        """Compares labels, each with its other names, to the question."""
        if new := [label for label in named if label not in self._labels]:
            vectors = self._models.meanings(new)
            logits = self._guide.relations(self._states, self._present, self.meaning[None], vectors)
            rows = zip(new, (vectors @ self._vectors.T).tolist(), logits[0].tolist(), strict=True)
            for label, cosines, own in rows:
                names = [frozenset(terms(name)) for name in (label, *named[label])]
                explains = [
                    _explains(names, *pair) for pair in zip(self._stems, cosines, strict=True)
                ]
                self._labels[label] = _Label(names, cosines, explains, own)

    def likeness(self, things: Sequence[Entity]) -> list[float]:
        """The cosine of each one's label and the whole question."""
        labels = self._models.meanings([thing.label for thing in things])
        return (labels @ self.meaning).tolist()

    def free_words(self, graph: SemanticGraph) -> Words:
        taken = [entity.span for entity in graph.entities]
        return frozenset(n for n, span in enumerate(self.spans) if not any(map(span.meets, taken)))

    def explained(self, words: Iterable[int], labels: Iterable[str]) -> list[float]:
        """For each word, how well the best of the labels accounts for it."""
        known = [self._labels[label] for label in labels]
        return [max((label.explains[word] for label in known), default=0.0) for word in words]

    def coverage(self, graph: SemanticGraph) -> float:
        left = self.explained(self.free_words(graph), (r.label for r in graph.relations()))
        return 1 - (len(left) - sum(left)) / (len(self.spans) or 1)

    def prior(self, graph: SemanticGraph) -> float:
        """A rough log-probability, good enough to steer the beam."""
        free = self.free_words(graph)
        own = (
            use
            for edge, used in zip(graph.edges, uses(graph), strict=True)
            if not edge.is_class or edge is graph.edges[0]
            for use in used
        )
        relations = sum(_log_sigmoid(self.match(use, free).merit) for use in own)
        things = sum(1 + _log_sigmoid(self.things[entity].logit) for entity in graph.entities)
        return relations + things + 4 * self.coverage(graph)

    def years(self, graph: SemanticGraph) -> list[int]:
        found = (span for span, _, _ in bare_years(self.text) if self._is_free(span, graph))
        return [int(span.of(self.text)) for span in found][:1]

    def numbers(self, graph: SemanticGraph) -> list[Decimal]:
        """As typed, in whatever unit. `3 million` is one number."""
        spelled = [q for q in quantities(self.text) if q.dimension == "count"]
        typed = [
            m
            for m in _DIGITS.finditer(self.text)
            if not any(q.span.start == m.start() and q.span.end > m.end() for q in spelled)
        ]
        found = [(Span(*m.span()), Decimal(m[0].replace(",", ""))) for m in typed]
        found += [
            (q.span, Decimal(q.low.numerator) / q.low.denominator)
            for q in spelled
            if not any(q.span.meets(span) for span, _ in found)
        ]
        return [number for span, number in found if self._is_free(span, graph)][-2:]

    def _match(self, use: Use, words: Words) -> Match:
        label, said = self._labels[use.relation.label], {self._stems[word] for word in words}
        shares = [
            (len(name & said) / len(name), len(name)) if name else (0, 0) for name in label.names
        ]
        cosines = [label.cosines[word] for word in words] or [0.0]
        share, length = max(shares)
        return Match(
            label.logits[use.direction],
            shares[0][0],
            share,
            share * length,
            max(cosines),
            sum(cosines) / len(cosines),
        )

    @staticmethod
    def _is_free(span: Span, graph: SemanticGraph) -> bool:
        return not any(span.meets(entity.span) for entity in graph.entities)


def _explains(names: list[frozenset[str]], stem: str, cosine: float) -> float:
    in_alias = any(stem in name for name in names)
    return max(float(stem in names[0]), 0.7 * in_alias, min(1.6 * (cosine - 0.25), 1.0))


def _log_sigmoid(logit: float) -> float:
    return min(logit, 0) - math.log1p(math.exp(-abs(logit)))
