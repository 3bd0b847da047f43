"""Holds graphs to the kind of thing that the question asks for."""

import re
from collections.abc import Sequence

from pyoxigraph import NamedNode

from engine.facts.grow.search import GraphCandidate
from engine.facts.link.question import Question
from graphs.semantic import actions
from graphs.semantic.structure import ANSWER, Entity, Form
from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import Sort, Term, sort_of
from kb.rdf.vocabulary import TYPE
from kb.text.words import terms, words

_OPEN = re.compile(r"\s*(?:what|which|who|whom|whose|where|how)\s", re.IGNORECASE)
_BEFORE_CLASS = re.compile(
    r"\s*(?:(?:at|by|for|from|in|of|on|to|with)\s+)?(?:what|which|how\s+many)\s+", re.IGNORECASE
)
_ASKS_FOR_THING = frozenset(("who", "whom", "where"))
_ASKS_FOR_ANYTHING = frozenset(("what", "which", "when", "how"))
_CHECKED = 3  # answers whose classes stand for all the others'


def of_asked_type(
    candidates: Sequence[GraphCandidate], question: Question, facts: Facts
) -> list[GraphCandidate]:
    """Best prior first."""
    sensible = [candidate for candidate in candidates if _has_asked_form(candidate, question.text)]
    sensible = _about_things(sensible, facts)
    if not (asked := _asked_classes(question, facts)):
        return sensible
    classes = facts.classes(term for c in sensible for term in (c.values or [])[:_CHECKED])
    above = facts.superclasses((class_ for own in classes.values() for class_ in own), TYPE)
    kept, stated, has_member = [], [], False
    for candidate in sensible:
        own = {c for term in (candidate.values or [])[:_CHECKED] for c in classes.get(term, ())}
        met = [e for e in asked if any(e.term in above.get(class_, ()) for class_ in own)]
        has_member |= bool(met)
        if met or not own or _is_named_by_relation(candidate, asked[0], question.text):
            kept.append(candidate)
        if met and candidate.graph.form == Form.SELECT and candidate.graph.is_free(met[0]):
            stated.append(_with_class(candidate, met[0], question, deep=met[0].term not in own))
    distinct = {candidate.graph: candidate for candidate in stated + kept}.values()
    return sorted(distinct, key=lambda c: c.prior, reverse=True) if has_member else sensible


def _about_things(candidates: list[GraphCandidate], facts: Facts) -> list[GraphCandidate]:
    """A vocabulary's own terms, such as "Datatype Property", are neither answers nor subjects."""
    if facts.vocabulary.memberships != [TYPE]:
        return candidates

    def terms_of(candidate: GraphCandidate) -> list[Term]:
        return [*(candidate.values or [])[:_CHECKED], *(e.term for e in candidate.graph.entities)]

    classes = facts.classes(term for candidate in candidates for term in terms_of(candidate))

    def is_bookkeeping(term: Term) -> bool:
        is_property = any(class_.value.endswith("Property") for class_ in classes.get(term, ()))
        is_declared = is_property and not any(map(facts.vocabulary.is_own, classes[term]))
        return is_declared or (isinstance(term, NamedNode) and not facts.vocabulary.is_own(term))

    return [c for c in candidates if not any(map(is_bookkeeping, terms_of(c)))]


def _has_asked_form(candidate: GraphCandidate, question: str) -> bool:
    """No yes or no answers an open question, and no date or number a bare who or where."""
    if candidate.graph.form == Form.ASK:
        return not _OPEN.match(question)
    said = set(words(question))
    wants_thing = said & _ASKS_FOR_THING and not said & _ASKS_FOR_ANYTHING
    if not wants_thing or candidate.graph.form != Form.SELECT or not candidate.values:
        return True
    return sort_of(candidate.values[0]) not in (Sort.DATE, Sort.NUMBER)


def _asked_classes(question: Question, facts: Facts) -> list[Entity]:
    """What the words after "which" name. A Wikibase's classes are too loosely given to rule by."""
    opening = _BEFORE_CLASS.match(question.text)
    named = [
        entity
        for entity, mentioned in question.things.items()
        if opening and entity.span.start == opening.end() and mentioned.linked.fit >= 0.9
        if isinstance(entity.term, NamedNode) and facts.vocabulary.is_plain(entity.term)
    ]
    end = max((entity.span.end for entity in named), default=0)
    return [entity for entity in named if entity.span.end == end]


def _with_class(
    parent: GraphCandidate, class_: Entity, question: Question, *, deep: bool
) -> GraphCandidate:
    """The beam often ends before a long graph can say what its answers are."""
    [membership] = question.relations([(TYPE, Sort.THING, None)])
    graph = actions.of_class(parent.graph, class_, membership, deep=deep)
    return GraphCandidate(
        graph, "class", question.prior(graph), parent, parent.values, parent.partial
    )


def _is_named_by_relation(candidate: GraphCandidate, asked: Entity, question: str) -> bool:
    """A manager may be one by a relation alone, and a "supplier country" is no supplier."""
    following = question[asked.span.end :].removeprefix("'s").split()[:1]
    phrase = set(terms(" ".join([asked.span.of(question), *following])))
    reaching = (edge.relation.label for edge in candidate.graph.edges if edge.object == ANSWER)
    return any(phrase.intersection(terms(label)) for label in reaching)
