"""Haystack's extractive pipeline, as it installs: a question a line in, an answer a line out.

A corpus is searched by BM25. A folder of Markdown is converted, and searched by meaning too.
"""

import gzip
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from haystack import Document
from haystack.components.converters import MarkdownToDocument
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers import in_memory
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy
from haystack_integrations.components.embedders import sentence_transformers as embedders
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

RANKED, READ = 20, 3
EMBEDDING = {"model": "sentence-transformers/all-MiniLM-L6-v2", "progress_bar": False}
Retrieve = Callable[[str], list[Document]]


def by_words(corpus: Path, store: InMemoryDocumentStore) -> Retrieve:
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    texts = {r["id"]: f"{r['title']}. {r.get('text') or ''.join(r['sentences'])}" for r in records}
    store.write_documents([Document(id=name, content=text) for name, text in texts.items()])
    retriever = in_memory.InMemoryBM25Retriever(store, top_k=RANKED)
    return lambda question: retriever.run(query=question)["documents"]


def by_words_and_meaning(folder: Path, store: InMemoryDocumentStore) -> Retrieve:
    files = MarkdownToDocument(progress_bar=False).run(sorted(folder.rglob("*.md")))["documents"]
    pieces = DocumentSplitter(split_length=150, split_overlap=30).run(files)["documents"]
    of_pieces = embedders.SentenceTransformersDocumentEmbedder(**EMBEDDING)
    of_question = embedders.SentenceTransformersTextEmbedder(**EMBEDDING)
    of_pieces.warm_up()
    of_question.warm_up()
    store.write_documents(of_pieces.run(pieces)["documents"], DuplicatePolicy.SKIP)
    words = in_memory.InMemoryBM25Retriever(store, top_k=RANKED)
    meaning = in_memory.InMemoryEmbeddingRetriever(store, top_k=RANKED)
    joiner = DocumentJoiner("reciprocal_rank_fusion", top_k=RANKED)

    def retrieve(question: str) -> list[Document]:
        found = words.run(question), meaning.run(of_question.run(question)["embedding"])
        return joiner.run([own["documents"] for own in found])["documents"]

    return retrieve


def main(source: Path) -> None:
    started = time.perf_counter()
    retrieve = (by_words_and_meaning if source.is_dir() else by_words)(
        source, InMemoryDocumentStore()
    )
    print(time.perf_counter() - started, flush=True)
    ranker = SentenceTransformersSimilarityRanker(
        model="cross-encoder/ms-marco-MiniLM-L6-v2", top_k=READ
    )
    reader = TransformersExtractiveReader(model="deepset/roberta-base-squad2", no_answer=False)
    ranker.warm_up()
    reader.warm_up()
    for question in map(str.strip, sys.stdin):
        ranked = ranker.run(query=question, documents=retrieve(question))["documents"]
        answers = reader.run(query=question, documents=ranked, top_k=1)["answers"]
        print(json.dumps({"answer": answers[0].data if answers else None}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
