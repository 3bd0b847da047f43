"""Haystack's extractive pipeline, as it installs: a question a line in, an answer a line out."""

import gzip
import json
import sys
import time

from haystack import Document
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

started, store = time.perf_counter(), InMemoryDocumentStore()
with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines:
    records = list(map(json.loads, lines))
texts = {r["id"]: f"{r['title']}. {r.get('text') or ''.join(r['sentences'])}" for r in records}
store.write_documents([Document(id=name, content=text) for name, text in texts.items()])
print(time.perf_counter() - started, flush=True)

retriever = InMemoryBM25Retriever(store, top_k=20)
ranker = SentenceTransformersSimilarityRanker(model="cross-encoder/ms-marco-MiniLM-L6-v2", top_k=3)
reader = TransformersExtractiveReader(model="deepset/roberta-base-squad2", no_answer=False)
ranker.warm_up()
reader.warm_up()
for question in map(str.strip, sys.stdin):
    found = retriever.run(query=question)["documents"]
    ranked = ranker.run(query=question, documents=found)["documents"]
    answers = reader.run(query=question, documents=ranked, top_k=1)["answers"]
    print(json.dumps({"answer": answers[0].data if answers else None}), flush=True)
