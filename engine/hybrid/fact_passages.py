"""Shows a knowledge base to the text route: each thing is a passage, each fact a sentence."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode

from engine.answers import Fact
from engine.facts.execute import Shown
from engine.hybrid.wording import fact_sentence
from graphs.semantic.structure import ANSWER, Edge, Entity, Relation, SemanticGraph
from kb.passage import Passage
from kb.rdf.knowledge_base import KnowledgeBase
from kb.rdf.linking import link, name_fit
from kb.rdf.names import Named
from kb.rdf.terms import Triple
from kb.rdf.vocabulary import Role
from kb.source import Hit, Matches
from kb.text.names import Span

_SOURCE = "facts"
_NAMESAKES, _FROM_QUESTION = 2, 3
_RELATIONS, _VALUES, _ROWS = 8, 3, 600
_FEW_INCOMING = 6  # facts that point at a thing are listed only while they are this few
_WHOLE_NAME = 0.9


class Statement(NamedTuple):
    """One sentence of a thing's passage."""

    sentence: str
    fact: Fact
    step: SemanticGraph  # the query that goes from that thing to the fact's other end
    reached: str  # that other end


Statements = dict[str, dict[str, Statement]]  # by passage id, and by sentence


def fact_passage(iri: str, name: str, sentences: tuple[str, ...]) -> Passage:
    return Passage(iri, iri, sentences, name, _SOURCE)


def states_facts(passage: Passage | None) -> bool:
    return passage is not None and passage.source == _SOURCE


class FactPassages:
    """A `PassageSource` for one question. `closeness` rates relations' labels against it.

    What it says is noted in `statements`, which the steps of a question share.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        question: str,
        closeness: Callable[[list[str]], list[float]],
        statements: Statements,
    ) -> None:
        self._kb, self._question, self._closeness = kb, question, closeness
        self._passages: dict[Named, Passage] = {}
        self._statements = statements

    def search(self, text: str, limit: int) -> list[Hit]:
        """Facts are found by name alone, so only the question itself finds any."""
        if text != self._question:
            return []
        found = [x for x in link(text, self._kb.lookup) if x.fit == 1 and x.thing.outgoing]
        found.sort(
            key=lambda x: (not x.span.of(text).islower(), len(x.span.of(text))), reverse=True
        )
        passages = self._passages_of(
            [linked.thing for linked in found[: min(limit, _FROM_QUESTION)]]
        )
        return [Hit(passage, 1 / rank) for rank, passage in enumerate(passages, 1)]

    def similar(self, text: str, limit: int) -> list[Hit]:
        return []

    def first(self, limit: int) -> list[Passage]:
        return []

    def known_names(self, keys: Iterable[str]) -> set[str]:
        return self._kb.lookup.known(keys)

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        # One name is a reader's hop, which is worth a request. A list is only a passage's guesses.
        asked = names if len(names) == 1 else sorted(self.known_names(names))
        called = self._kb.lookup.called(asked)
        things = [_namesakes(name, called.get(name, ())) for name in names]
        self._passages_of([thing for group in things for thing in group[:_NAMESAKES]])
        return [Matches(self._passages_of(group[:_NAMESAKES]), len(group)) for group in things]

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        return [Matches([], 0)] * len(names)

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        return []

    def rarities(self, terms: Sequence[str]) -> list[float]:
        return [1.0] * len(terms)

    def _passages_of(self, things: list[Named]) -> list[Passage]:
        new = [thing for thing in dict.fromkeys(things) if thing not in self._passages]
        chosen = self._closest(self._triples(new))
        shown = Shown(self._kb, [triple for triples in chosen for triple in triples], [])
        for thing, triples in zip(new, chosen, strict=True):
            iri = thing.term.value
            own = [self._statement(thing, triple, shown) for triple in triples]
            sentences = tuple(statement.sentence for statement in own)
            self._statements.setdefault(iri, {}).update(zip(sentences, own, strict=True))
            self._passages[thing] = fact_passage(iri, thing.names[0], sentences)
        return [self._passages[thing] for thing in things if self._passages[thing].sentences]

    def _triples(self, things: list[Named]) -> list[list[Triple]]:
        english = 'FILTER(!isLiteral(?o) || LANG(?o) IN ("", "en", "mul"))'
        queries = []
        for thing in things:
            incoming = _ROWS if thing.incoming <= _FEW_INCOMING else 0
            queries += [
                f"SELECT ?p ?o WHERE {{ {thing.term} ?p ?o {english} }} LIMIT {_ROWS}",
                f"SELECT ?s ?p WHERE {{ ?s ?p {thing.term} }} LIMIT {incoming}",
            ]
        results, found = iter(self._kb.select_each(queries)), []
        for thing in things:
            rows = (row for row in next(results) + next(results) if "p" in row)
            triples = ((r.get("s", thing.term), r["p"], r.get("o", thing.term)) for r in rows)
            found.append(sorted(filter(self._states_fact, triples), key=str))
        return found

    def _states_fact(self, triple: Triple) -> bool:
        subject, predicate, value = triple
        vocabulary = self._kb.vocabulary
        parsed = vocabulary.parse(predicate) if isinstance(predicate, NamedNode) else None
        is_known = not vocabulary.is_unknown(subject) and not vocabulary.is_unknown(value)
        return parsed is not None and parsed[1] == Role.DIRECT and is_known

    def _closest(self, by_thing: list[list[Triple]]) -> list[list[Triple]]:
        """A well-known thing has more facts than can be read, so the question picks some."""
        properties = {t[1]: self._property(t) for triples in by_thing for t in triples}
        names = self._kb.names(properties.values())
        labels = [names[property][0] for property in properties.values()]
        closeness = dict(zip(properties, self._closeness(labels), strict=True))
        kept = []
        for triples in by_thing:
            best = sorted(dict.fromkeys(t[1] for t in triples), key=lambda p: -closeness[p])
            groups = ([t for t in triples if t[1] == p][:_VALUES] for p in best[:_RELATIONS])
            kept.append([triple for group in groups for triple in group])
        return kept

    def _statement(self, thing: Named, triple: Triple, shown: Shown) -> Statement:
        property = self._property(triple)
        subject, label, value = (shown.value(t).label for t in (triple[0], property, triple[2]))
        known, relation = Entity(thing.term, thing.names[0], Span(0, 0)), Relation(property, label)
        forward = triple[0] == thing.term
        edge = Edge(known, relation, ANSWER) if forward else Edge(ANSWER, relation, known)
        sentence = fact_sentence(subject, label.lower(), value)
        reached = value if forward else subject
        return Statement(sentence, shown.fact(triple), SemanticGraph((edge,)), reached)

    def _property(self, triple: Triple) -> NamedNode:
        assert isinstance(triple[1], NamedNode)
        return (self._kb.vocabulary.parse(triple[1]) or (triple[1],))[0]


def _namesakes(name: str, things: Iterable[Named]) -> list[Named]:
    return [
        thing
        for thing in dict.fromkeys(things)
        if isinstance(thing.term, NamedNode)
        and not thing.names[0].islower()  # a common noun is no stop on a chain
        and any(name_fit(name, own) >= _WHOLE_NAME for own in thing.names)
    ]
