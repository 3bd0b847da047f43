"""How a graph's relations and things stand to the question, and to those of the other graphs."""

import math
from collections.abc import Sequence

from engine.facts.link.question import Question, Words
from graphs.semantic.data import Direction, Use, uses
from graphs.semantic.structure import Entity, SemanticGraph
from nn.features import Group

_EXPLAINS, _FAR = 0.4, 40  # how well a label must fit a word; characters


class Rivalry:
    def __init__(self, question: Question, graphs: Sequence[SemanticGraph]) -> None:
        self._question, words = question, sorted(question.free_words(SemanticGraph()))
        rivals = {use for graph in graphs for used in uses(graph) for use in used}
        self._logits: dict[str, float] = {}
        for use in rivals:
            label, logit = use.relation.label, question.match(use, frozenset()).logit
            self._logits[label] = max(logit, self._logits.get(label, logit))
        self._fits = {label: question.explained(words, [label]) for label in self._logits}
        self._best = question.explained(words, self._logits)
        things = list(dict.fromkeys(thing for graph in graphs for thing in graph.entities))
        self._likeness = dict(zip(things, question.likeness(things), strict=True))

    def of_thing(self, thing: Entity) -> Group:
        """Of two who share a surname, the rest of the question may suit one better."""
        namesakes = (own for other, own in self._likeness.items() if other.span == thing.span)
        return {
            "likeness": 2 * self._likeness[thing],
            "behind_namesake": max(10 * (self._likeness[thing] - max(namesakes)), -2),
        }

    def of_use(self, use: Use, graph: SemanticGraph, free: Words) -> Group:
        question, label = self._question, use.relation.label
        fits, logit = self._fits[label], question.match(use, free).logit
        others = [relation.label for relation in graph.relations()]
        others.remove(label)
        turned = use._replace(direction=Direction(use.direction != Direction.BACKWARD))
        said = [word for word in sorted(free) if fits[word] >= _EXPLAINS]
        place = question.spans[max(said, key=fits.__getitem__)].start if said else None
        things = [entity.span.start for entity in graph.entities]
        gains = zip(question.explained(said, others), said, strict=True)
        return {
            "behind_best": max(logit - max(self._logits.values()), -15) / 5,
            "other_way": (question.match(turned, free).logit - logit) / 5,
            "own_words": min(sum(max(fits[word] - other, 0) for other, word in gains), 3),
            "is_repeated": label in others,
            "is_said": bool(said),
            "place": 0 if place is None else 2 * place / len(question.text) - 1,
            "after_thing": 0 if place is None else max(-1, min((place - things[0]) / _FAR, 1)),
        }

    def of_graph(self, graph: SemanticGraph, free: Words) -> Group:
        """What some other graph's relation accounts for, and this one leaves out."""
        labels, words = [relation.label for relation in graph.relations()], sorted(free)
        own = zip(words, self._question.explained(words, labels), strict=True)
        missed = {word: self._best[word] - fit for word, fit in own}
        unused = {
            label: 1 / (1 + math.exp(-logit))
            for label, logit in self._logits.items()
            if label not in labels
        }
        said = (
            wanted * max((min(self._fits[label][word], missed[word]) for word in words), default=0)
            for label, wanted in unused.items()
        )
        return {
            "words": min(sum(missed.values()), 4) / 2,
            "best_word": max(missed.values(), default=0),
            "relation": max(unused.values(), default=0),
            "said_relation": 2 * max(said, default=0),
        }
