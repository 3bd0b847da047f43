"""The text route over passages and facts together, with the cited facts turned back to triples."""

from collections.abc import Callable
from functools import cache

from engine.answers import Answer, Evidence, Proposal
from engine.facts.execute import result_of
from engine.hybrid.fact_passages import FactPassages, Statement, Statements
from engine.hybrid.graphs import mark_entities
from engine.models.parser_models import ParserModels
from engine.text.route import TextRoute
from graphs.semantic.data import to_data
from graphs.semantic.sparql import to_sparql
from kb.combined import Combined
from kb.rdf.knowledge_base import KnowledgeBase
from kb.source import PassageSource
from kb.text.names import likeness


class HybridRoute:
    def __init__(self, text: TextRoute, models: ParserModels) -> None:
        self._text, self._models = text, models

    def propose(self, passages: PassageSource, kb: KnowledgeBase, question: str) -> Proposal | None:
        """None unless the best chain uses both sources, since each has a better route alone."""
        statements: Statements = {}

        @cache
        def both(asked: str) -> PassageSource:
            return Combined(passages, FactPassages(kb, asked, self._closeness(asked), statements))

        answer = self._text.propose(both, question).answer
        stated = {
            item: statements[item.passage][item.text]
            for item in answer.evidence
            if isinstance(item, Evidence) and item.passage in statements
        }
        if answer.text is None or len(stated) in (0, len(set(answer.evidence))):
            return None
        _add_query(answer, stated, kb)
        answer.source, answer.alternatives = "hybrid", []
        answer.passages = [name for name in answer.passages if name not in statements]
        answer.evidence = [
            stated[item].fact if isinstance(item, Evidence) and item in stated else item
            for item in answer.evidence
        ]
        for name in ("cognitive", "links"):
            mark_entities(answer.graphs[name])
        return Proposal(answer, answer.evidence[:-1])

    def _closeness(self, question: str) -> Callable[[list[str]], list[float]]:
        [asked] = self._models.encode([question])
        return lambda labels: (self._models.meanings(labels) @ asked.meaning).tolist()


def _add_query(answer: Answer, stated: dict[Evidence, Statement], kb: KnowledgeBase) -> None:
    """An answer that was read off a fact is the whole result of that fact's query."""
    text = answer.text or ""
    marked = {s: item.text[slice(*item.span)] for item, s in stated.items() if item.span}
    final = [s for s, span in marked.items() if span == text and likeness(text, s.reached)]
    step = (final or list(marked) or list(stated.values()))[-1].step
    answer.sparql, answer.graphs["semantic"] = to_sparql(step, kb.vocabulary), to_data(step)
    answer.graphs["semantic"].chosen = list(range(answer.graphs["semantic"].num_nodes))
    if final and (result := result_of(step, kb)).values:
        answer.values, answer.truncated, answer.kind = result.values, result.truncated, "query"
        answer.text = ", ".join(value.label for value in result.values)
