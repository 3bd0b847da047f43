"""The text route over passages and fact sheets together, with its sheets turned back to triples."""

from torch_geometric.data import Data

from engine.answers import Answer, Evidence, Proposal
from engine.hybrid.sheets import FactSheets, Statement
from engine.models.parser_models import ParserModels
from engine.parsing.results import result_of
from engine.reasoning.route import TextRoute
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
        sheets = FactSheets(
            kb, question, lambda labels: (self._models.meanings(labels) @ asked.meaning).tolist()
        )
        answer = self._text.propose(Combined(passages, sheets), question).answer
        steps = {
            item: sheets.statements[item.passage][item.sentence]
            for item in answer.evidence
            if isinstance(item, Evidence) and item.passage in sheets.statements
        }
        if answer.text is None or len(steps) in (0, len(answer.evidence)):
            return None
        _add_query(answer, steps, kb)
        answer.source, answer.alternatives = "hybrid", []
        answer.passages = [name for name in answer.passages if name not in sheets.statements]
        answer.evidence = [
            steps[item].fact if isinstance(item, Evidence) and item in steps else item
            for item in answer.evidence
        ]
        for name in ("cognitive", "links"):
            _mark_entities(answer.graphs[name], sheets)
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
        answer.values, answer.truncated = result.values, result.truncated
        answer.text = ", ".join(value.label for value in result.values)


def _mark_entities(graph: Data, sheets: FactSheets) -> None:
    graph.iri = [passage.id if sheets.holds(passage) else None for passage in graph.passage]
    graph.kind = [
        "entity" if iri else kind for iri, kind in zip(graph.iri, graph.kind, strict=True)
    ]
