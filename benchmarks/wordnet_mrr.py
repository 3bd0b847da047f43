"""The shipped WordNet vectors' filtered MRR on WN18RR, ranking heads and tails: [SPLIT [TABLE]]."""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from sets import DATA

from engine.models.concept_tables import ConceptTable
from engine.models.weights import SHIPPED
from engine.training.concepts.train import read_triples


def main(split: str = "test", path: str = str(SHIPPED / "wordnet.safetensors")) -> None:
    table = ConceptTable.load("wordnet", Path(path))
    true, asked = defaultdict(set), []
    for name in ("train", "valid", "test"):
        for head, relation, tail in read_triples([DATA / f"wordnet/wn18rr-{name}.tsv.gz"]):
            forward = table.relations.index(relation)
            for query in ((head, forward, tail), (tail, forward + len(table.relations), head)):
                true[query[:2]].add(query[2])
                asked += [query] * (name == split)

    def reciprocal_rank(known: str, relation: int, wanted: str) -> float:
        if not {known, wanted} <= table.rows.keys():
            return 0.0  # a synset that training never saw
        scores = table.vectors @ (
            table.vectors[table.rows[known]] * table.relation_vectors[relation]
        )
        own = scores[table.rows[wanted]].item()
        scores[[table.rows[key] for key in true[known, relation] if key in table.rows]] = -1e9
        return 1 / (1 + int((scores >= own).sum()))

    print(f"MRR {fmean(reciprocal_rank(*query) for query in asked):.3f} over {len(asked)} queries")


if __name__ == "__main__":
    main(*sys.argv[1:])
