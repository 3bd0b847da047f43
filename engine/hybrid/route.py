"""The text route over passages and facts together, with the cited facts turned back to triples."""

from torch_geometric.data import Data

from engine.answers import Answer, Evidence, Proposal
from engine.facts.execute import result_of
from engine.hybrid.fact_passages import FactPassages, Statement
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
        [asked] = self._models.encode([question])
        as_text = FactPassages(
            kb, question, lambda labels: (self._models.meanings(labels) @ asked.meaning).tolist()
        )
        answer = self._text.propose(Combined(passages, as_text), question).answer
        steps = {
            item: as_text.statements[item.passage][item.sentence]
            for item in answer.evidence
            if isinstance(item, Evidence) and item.passage in as_text.statements
        }
        if answer.text is None or len(steps) in (0, len(answer.evidence)):
            return None
        _add_query(answer, steps, kb)
        answer.source, answer.alternatives = "hybrid", []
        answer.passages = [name for name in answer.passages if name not in as_text.statements]
        answer.evidence = [
            steps[item].fact if isinstance(item, Evidence) and item in steps else item
            for item in answer.evidence
        ]
        for name in ("cognitive", "links"):
            _mark_entities(answer.graphs[name], as_text)
        return Proposal(answer, answer.evidence[:-1])


def _add_query(answer: Answer, steps: dict[Evidence, Statement], kb: KnowledgeBase) -> None:
    """An answer that was read off a fact is the whole result of that fact's query."""
    text = answer.text or ""
    marked = {s: item.text[slice(*item.span)] for item, s in steps.items() if item.span}
    final = [s for s, span in marked.items() if span == text and likeness(text, s.reached)]
    step = (final or list(marked) or list(steps.values()))[-1].step
    answer.sparql, answer.graphs["semantic"] = to_sparql(step, kb.vocabulary), to_data(step)
    answer.graphs["semantic"].chosen = list(range(answer.graphs["semantic"].num_nodes))
    if final and (result := result_of(step, kb)).values:
        answer.values, answer.truncated, answer.kind = result.values, result.truncated, "query"
        answer.text = ", ".join(value.label for value in result.values)


def _mark_entities(graph: Data, as_text: FactPassages) -> None:
    graph.iri = [passage.id if as_text.holds(passage) else None for passage in graph.passage]
    graph.kind = [
        "entity" if iri else kind for iri, kind in zip(graph.iri, graph.kind, strict=True)
    ]
