"""How well concept vectors complete triples that they were not trained on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from engine.models.concept_tables import ConceptTable

Triple = tuple[str, str, str]


def filtered_mrr(table: ConceptTable, asked: Iterable[Triple], true: Iterable[Triple]) -> float:
    """The mean reciprocal rank of heads and of tails, among all but the other `true` ones."""
    right = defaultdict(list)
    for known, relation, wanted in _both_ways(table, true):
        if wanted in table.rows:
            right[known, relation].append(table.rows[wanted])

    def reciprocal_rank(known: str, relation: int, wanted: str) -> float:
        if known not in table.rows or wanted not in table.rows:
            return 0.0  # a concept that training never saw
        query = table.vectors[table.rows[known]] * table.relation_vectors[relation]
        scores = table.vectors @ query
        is_ahead = ~(scores < scores[table.rows[wanted]])
        is_ahead[[table.rows[wanted], *right[known, relation]]] = False
        return 1 / (1 + int(is_ahead.sum()))

    return fmean(reciprocal_rank(*query) for query in _both_ways(table, asked))


def _both_ways(table: ConceptTable, triples: Iterable[Triple]) -> Iterator[tuple[str, int, str]]:
    for head, relation, tail in triples:
        forward = table.relations.index(relation)
        yield head, forward, tail
        yield tail, forward + len(table.relations), head
