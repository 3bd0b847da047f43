"""What limits the parser, and its scorer's ablations, from one search: wikidata/dev [LIMIT]."""

import json
import sys
from collections import defaultdict
from statistics import fmean

import torch
from sets import gold_file, index_of

from engine.facts.route import FactRoute
from engine.facts.score.ranking import choices
from engine.models.parser_models import ParserModels
from engine.sources import Sources
from engine.training.parser.gold import lesson_of, read_fact_questions
from engine.training.parser.searches import fits
from nn.graph_scorer import Mixing


@torch.no_grad()
def main(gold: str, limit: str = "0") -> None:
    models, kb = ParserModels(), Sources(index_of(gold.partition("/")[0])).facts()
    route, columns = FactRoute(models), defaultdict(list)
    for item in read_fact_questions([gold_file(gold)], int(limit) or None):
        parse = route.parse(kb, item.question)
        if lesson := lesson_of(item.sparql or "", kb.vocabulary):
            linked = {entity.term for entity in parse.question.things}
            columns["linking recall"] += [thing in linked for thing in lesson.things]
        f1s = [max(f1, 0) for f1 in fits(parse, item.answers or [], kb)]
        columns["best candidate"].append(max(f1s, default=0))
        for mixing in Mixing:
            scorer = models.parser.scorer(mixing)
            best = choices(scorer(parse.batch()), parse.outcomes())[0] if f1s else None
            columns[mixing].append(f1s[best.graph] if best else 0)
    print(gold, json.dumps({name: round(100 * fmean(v), 1) for name, v in columns.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
