#!/usr/bin/env bash
# Trains every shipped network: recipe.sh DATA_FOLDER OUT_FOLDER. Run it again to resume.
set -euo pipefail
data=$1 out=$2 made=$2/data first=$2/first second=$2/second third=$2/third
python -m engine.training.prepare "$data" "$made"
python -m engine.training.prepare_documents "$data" "$made"
python -m engine.training.prepare_steps "$data" "$made"
python -m engine.training.prepare_tables "$data" "$made"
python -m engine.training.prepare_facts "$data" "$made"
afresh() { hopgraph train "$@" --from-scratch; }
refine() { hopgraph train "$@" --weights "$from" --out "$to"; }

# The first round is on encyclopaedias.
afresh retriever "$made"/{multi-hop,multi-hop-held,one-hop-few,generated-few}.jsonl --steps 280 --out "$first"
afresh reader "$made"/{multi-hop,sentences,one-hop,yes-no,generated,hybrid,cloze}.jsonl --out "$first/start"
hopgraph train reader "$made"/{multi-hop,sentences,one-hop,yes-no,generated,hybrid,cloze}-review.jsonl \
    "$made"/{lives,composed,musique}.jsonl --epochs 2 --weights "$first/start" --out "$first"
afresh system2 "$made"/{multi-hop,one-hop,yes-no,generated,hybrid,remarks,lives,composed}-held.jsonl \
    --calibrate "$made/tune.jsonl" --out "$first"

afresh parser "$made"/{wikidata,simple,superlatives,organisations,recombined}.jsonl \
    --index "$made/index-planted" --out "$out" \
    --calibrate "$data/wikidata/tune.jsonl.gz" --calibrate "$data/wikidata/tune-complex.jsonl.gz"

# The second is on people's own documents, with a part of the first again.
from=$first to=$second
refine retriever "$made"/folders.jsonl "$made"/{multi-hop,multi-hop-held,generated-few}-again.jsonl \
    --steps 360 --rate 0.8
refine reader "$made"/{folders,reading,renamed,pitfalls}.jsonl \
    "$made"/{multi-hop,sentences,one-hop,yes-no,generated,hybrid,cloze,lives,composed}-again.jsonl \
    --epochs 3 --rate 0.8

# The third adds spreadsheets, and chains that run across files.
from=$second to=$third
refine retriever "$made"/{folders,workplaces,multi-hop-last,musique,generated-few-again}.jsonl \
    --steps 360 --rate 0.6
refine reader "$made"/workplaces.jsonl "$made"/{folders,reading,renamed,pitfalls}-last.jsonl \
    "$made"/{multi-hop,sentences,one-hop,generated,hybrid,lives,composed}-last.jsonl \
    "$made"/{yes-no,cloze}-again.jsonl --epochs 2 --rate 0.6
from=$third to=$out
refine comparer "$made"/{workplaces,samenesses}.jsonl "$made"/{multi-hop,generated,lives}-last.jsonl --rate 0.6
cp "$third/retriever.safetensors" "$first/system2.safetensors" "$out"
hopgraph train system2 "$made"/{folders,workplaces,dossiers,renamed,remarks,curt}-held.jsonl \
    "$made/multi-hop-held-last.jsonl" "$made"/{one-hop,yes-no,generated,hybrid,lives,composed}-held-again.jsonl \
    --epochs 20 --rate 1 --out "$out"

# The fourth takes questions in steps.
afresh splitter "$made/marked.txt" --out "$out"
afresh chains "$made/chains-held.jsonl" --limit 1520 --out "$out"

# The fifth computes over tables.
afresh planner "$data/spider/train.jsonl.gz" \
    "$made"/{wtq,sheets,numbered,wider,unanswerable,prose,lacking}.jsonl \
    "$made"/{organisation,workplace}-tables.jsonl \
    --calibrate "$data/spider/tune.jsonl.gz" --calibrate "$made/wtq-tune.jsonl" \
    --calibrate "$made/lacking-tune.jsonl" --out "$out"

afresh wordnet "$data/wordnet/wn18rr-train.tsv.gz" --out "$out"
afresh nell "$data/nell/entity-concepts.tsv.gz" "$data/nell/nell995-train.tsv.gz" --out "$out"  # not shipped
afresh knowledge "$made"/{one-hop-unread,multi-hop-held}.jsonl --limit 500 --out "$out"

hopgraph add "$data/wikidata/slice.ttl.gz" "$data/hotpotqa/corpus.jsonl.gz" --index "$made/index-both"
hopgraph add "$data/2wiki/corpus.jsonl.gz" --index "$made/index-2wiki"
# An index need not have vectors, so the confidence meets one that has none.
hopgraph add "$data/musique/corpus.jsonl.gz" --index "$made/index-musique" --no-vectors
afresh confidence "$made"/{folders,workplaces,syllabi,routes,tables,lacking}-tune.jsonl --out "$out"
