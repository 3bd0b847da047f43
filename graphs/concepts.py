"""The concept graph: words, what each may mean, and how those concepts are related."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import torch
from torch_geometric.data import Data

from kb.concepts.lexicon import Concept, Lexicon
from kb.text.words import stems

RELATION = -1  # the `base` of an edge between two concepts


class Word(NamedTuple):
    """A word or a name, and what one knowledge base says that it may mean."""

    text: str
    tokens: range
    base: int
    concepts: list[Concept]


class Tie(NamedTuple):
    via: str
    clue: None = None


def concept_graph(words: Iterable[Word], lexicons: Mapping[int, Lexicon]) -> Data:
    """A word has an edge to each of its concepts, and one to its knowledge base's sentinel.

    `covers` pairs each word's node with its tokens. `base` says whose an edge is, and `key` has
    the base and the key of each concept's vector.
    """
    nodes: dict[object, int] = {}
    rows: list[tuple[str, str, str, tuple[int, str] | None]] = []
    edges: list[tuple[int, int, int, str]] = []
    covers, seen = [], dict[tuple[int, Concept], int]()

    def node(
        name: object, kind: str, label: str, gloss: str = "", key: tuple[int, str] | None = None
    ) -> int:
        if name not in nodes:
            nodes[name] = len(rows)
            rows.append((kind, label, gloss, key))
        return nodes[name]

    for text, tokens, base, concepts in words:
        word = node((base, tokens), "token", text)
        covers += [(word, token) for token in tokens]
        for concept in concepts:
            key = base, concept.key
            seen[base, concept] = node(
                (base, concept.label), "concept", concept.label, concept.gloss, key
            )
            edges.append((word, seen[base, concept], base, "may mean"))
        edges.append((word, node(base, "sentinel", "none of these"), base, "may mean"))
    for (base, concept), source in seen.items():
        related = {nodes.get((base, label)): via for via, label in lexicons[base].related(concept)}
        edges += [(source, t, RELATION, via) for t, via in related.items() if t and t != source]
    numbers = torch.tensor([edge[:3] for edge in edges], dtype=torch.long).view(-1, 3).T
    return Data(
        edge_index=numbers[:2],
        base=numbers[2],
        link=[Tie(via) for *_, via in edges],
        covers=torch.tensor(covers, dtype=torch.long).view(-1, 2).T,
        num_nodes=len(rows),
        **{
            name: [row[n] for row in rows]
            for n, name in enumerate(("kind", "label", "gloss", "key"))
        },
    )


def choose_senses(graph: Data, text: str) -> None:
    """Marks each word of the text, once, and the sense that got most of its attention."""
    wanted, best = set(stems(text)), dict[int, int]()
    weighed = zip(graph.weight.tolist(), *graph.edge_index.tolist(), strict=True)
    for weight, word, sense in sorted(weighed):
        if weight >= 0 and wanted.issuperset(stems(graph.label[word])):
            best[word] = sense
    firsts = {graph.label[word].lower(): word for word in sorted(best, reverse=True)}.values()
    graph.taken = [(w, best[w]) for w in sorted(firsts) if graph.kind[best[w]] == "concept"]
    graph.chosen = list(dict.fromkeys(node for pair in graph.taken for node in pair))
