"""The shipped WordNet vectors' filtered MRR on WN18RR, ranking heads and tails: [SPLIT [TABLE]]."""

import sys
from pathlib import Path

from sets import DATA

from engine.evaluation.concept_ranks import filtered_mrr
from engine.models.concept_tables import ConceptTable
from engine.models.weights import SHIPPED
from engine.training.concepts.train import read_triples


def main(split: str = "test", path: str = str(SHIPPED / "wordnet.safetensors")) -> None:
    table = ConceptTable.load("wordnet", Path(path))
    files = {name: DATA / f"wordnet/wn18rr-{name}.tsv.gz" for name in ("train", "valid", "test")}
    mrr = filtered_mrr(table, read_triples([files[split]]), read_triples(files.values()))
    print(f"MRR {mrr:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
