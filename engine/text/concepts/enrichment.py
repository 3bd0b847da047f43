"""Builds the concept graph of one reading, and lets it correct the reader's pointers."""

from collections.abc import Iterator, Mapping

import torch
from torch_geometric.data import Data

from engine.models.concept_tables import ConceptBase
from engine.models.text_models import TextModels
from engine.settings import Knowledge
from engine.text.layout import Layout
from graphs.concepts import Word, concept_graph
from nn.knowledge import BASES, CONCEPT_DIM
from nn.reader import Heads, Pointer


def enrich(layout: Layout, heads: Heads, models: TextModels, knowledge: Knowledge) -> Data:
    """Corrects the answer pointers, and returns the graph with the attention that it got."""
    graph = concepts_of(layout, models.concept_bases(knowledge))
    correction, graph.weight = models.knowledge(heads.tokens, graph.to(models.device))
    heads.pointers[: Pointer.HOP, 1:] += correction[:, 1:]
    return graph.cpu()


def concepts_of(layout: Layout, bases: Mapping[str, ConceptBase]) -> Data:
    """The concept graph, with each concept's vector as its `x`."""
    numbered = {BASES.index(name): base for name, base in bases.items()}
    words = [word for number, base in numbered.items() for word in _words(layout, number, base)]
    graph = concept_graph(words, {number: base.lexicon for number, base in numbered.items()})
    graph.x = torch.zeros(graph.num_nodes, CONCEPT_DIM)
    for number, base in numbered.items():
        own = {node: key[1] for node, key in enumerate(graph.key) if key and key[0] == number}
        graph.x[list(own)] = base.table.directions(list(own.values()))
    return graph


def _words(layout: Layout, number: int, base: ConceptBase) -> Iterator[Word]:
    for span, concepts in base.lexicon.annotate(layout.prompt):
        known = [concept for concept in concepts if concept.key in base.table.rows]
        if known and (tokens := layout.content_tokens(span)):
            yield Word(span.of(layout.prompt), tokens, number, known)
