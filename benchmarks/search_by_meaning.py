"""How often the passage with the answer is among the first few, with each kind of vectors."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from sets import gold_file

from engine.models.base_models import PINNED
from engine.models.embedding import embed
from engine.training.labelled import read_labelled
from engine.training.quoted import passages_at
from kb.passage_store import PassageStore
from kb.vectors import embedded_text

DEPTHS, OFFERED = (1, 3, 10), 30
Embed = Callable[[Sequence[str]], np.ndarray]


def static(corpus: Sequence[str]) -> Embed:
    """The mean of MiniLM's own token vectors, weighted by rarity. No layer is run."""
    tokenizer = PINNED.parser.tokenizer()
    table = PINNED.parser.network("BertModel").embeddings.word_embeddings.weight.detach().numpy()
    seen = np.concatenate([np.unique(tokenizer.encode(text).ids) for text in corpus])
    weighted = table * np.log(len(corpus) / (1 + np.bincount(seen, minlength=len(table))))[:, None]

    def vectors(texts: Sequence[str]) -> np.ndarray:
        sums = np.stack([weighted[tokenizer.encode(text).ids].sum(0) for text in texts])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    return vectors


@cache
def prepared(source: Path) -> tuple[PassageStore, dict[str, tuple[Embed, np.ndarray]]]:
    texts = list(map(embedded_text, passages_at(source)))
    kinds = {"static vectors": static(texts), "all-MiniLM-L6-v2": embed}
    store = PassageStore.in_memory(passages_at(source))
    return store, {name: (own, own(texts)) for name, own in kinds.items()}


def fused(*rankings: list[str]) -> list[str]:
    """By reciprocal rank."""
    scores: dict[str, float] = {}
    for ranking in rankings:
        for rank, key in enumerate(ranking):
            scores[key] = scores.get(key, 0) + 1 / (5 + rank)
    return sorted(scores, key=scores.get, reverse=True)


def main() -> None:
    items = [item for item in read_labelled([gold_file("folders/tune")]) if len(item.gold) == 1]
    found: dict[str, list[list[bool]]] = {}
    for item in items:
        (store, kinds), passages = prepared(item.source), passages_at(item.source)
        rankings = {"BM25": [hit.passage.key for hit in store.search(item.question, OFFERED)]}
        for name, (own, matrix) in kinds.items():
            nearest = np.argsort(-matrix @ own([item.question])[0])[:OFFERED]
            by_meaning = [passages[row].key for row in nearest]
            rankings[f"BM25 and {name}"] = fused(rankings["BM25"], by_meaning)
        gold = {passage.key for passage in item.gold + item.equals}
        for name, keys in rankings.items():
            found.setdefault(name, []).append([not gold.isdisjoint(keys[:n]) for n in DEPTHS])
    print(len(items), "questions")
    for name, rows in found.items():
        shares = (f"{100 * fmean(column):.0f}" for column in zip(*rows, strict=True))
        print(f"| {name} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
