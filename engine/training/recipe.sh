#!/usr/bin/env bash
# Trains every shipped network: recipe.sh DATA_FOLDER OUT_FOLDER. Run it again to resume.
set -euo pipefail
data=$1 out=$2 made=$2/data
python -m engine.training.prepare "$data" "$made"
train() { hopgraph train "$@" --from-scratch --out "$out"; }

train retriever "$made"/{multi-hop,multi-hop-held,one-hop-few,generated-few}.jsonl --steps 280
hopgraph train reader "$made"/{multi-hop,sentences,one-hop,yes-no,generated,hybrid,cloze}.jsonl \
    --from-scratch --out "$out/first"
hopgraph train reader "$made"/{multi-hop,sentences,one-hop,yes-no,generated,hybrid,cloze}-review.jsonl \
    "$made"/{lives,composed,musique}.jsonl --epochs 2 --weights "$out/first" --out "$out"
train system2 "$made"/{multi-hop,one-hop,yes-no,generated,hybrid,remarks,lives,composed}-held.jsonl \
    --calibrate "$made/tune.jsonl"

train wordnet "$data/wordnet/wn18rr-train.tsv.gz"
train nell "$data/nell/entity-concepts.tsv.gz" "$data/nell/nell995-train.tsv.gz"  # not shipped
train knowledge "$made"/{one-hop-unread,multi-hop-held}.jsonl --limit 500

hopgraph add "$data/wikidata/slice.ttl.gz" --index "$out/index"
train parser "$data/wikidata/train.jsonl.gz" "$made"/{simple,superlatives,organisations}.jsonl \
    --index "$out/index" \
    --calibrate "$data/wikidata/tune.jsonl.gz" --calibrate "$data/wikidata/tune-complex.jsonl.gz"
