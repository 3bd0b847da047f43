"""Builds the concept graph of one reading, with each concept's vector on it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import torch
from torch_geometric.data import Data

from engine.knowledge.tables import ConceptTable
from engine.reading.layout import Layout
from graphs.concepts import Word, concept_graph
from kb.concepts.lexicon import Lexicon
from nn.knowledge import BASES, CONCEPT_DIM


class ConceptBase(NamedTuple):
    lexicon: Lexicon
    table: ConceptTable


def concepts_of(layout: Layout, bases: Mapping[str, ConceptBase]) -> Data:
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
