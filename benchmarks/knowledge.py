"""Trains the knowledge layers with each choice of concepts, and sets them beside the reader.

knowledge.py FOLDER TRAINING_FILE...; FOLDER holds NELL's table, from `hopgraph train nell`.
"""

import sys
from dataclasses import replace
from pathlib import Path

import torch
from sets import WORK, gold_file, index_of

from engine.evaluation.gold import Gold, read_gold
from engine.evaluation.metrics import measures
from engine.models.concept_tables import ConceptBase
from engine.models.text_models import TextModels
from engine.settings import Knowledge
from engine.sources import Sources
from engine.text.route import TextRoute
from engine.training.encoding_cache import EncodingCache
from engine.training.knowledge.train import fit_knowledge, plain_readings
from engine.training.labelled import read_labelled
from engine.training.run import Run
from kb.given_text import GivenText


def questions() -> dict[str, list[Gold]]:
    """HotpotQA's questions get their gold paragraphs, since only the reading is under test."""
    hotpot = read_gold(gold_file("hotpotqa/dev"), 100, own_context=True)
    for gold in hotpot:
        gold.line["context"] = [p for p in gold.line["context"] if p["id"] in gold.passages]
    office = [gold for gold in read_gold(gold_file("office/dev")) if gold.answers[0]]
    squad, record = (read_gold(gold_file(f"{name}/dev")) for name in ("squad", "record"))
    return {"SQuAD": squad[::40], "ReCoRD": record[::2], "HotpotQA": hotpot, "office": office}


def f1s(route: TextRoute, golds: list[Gold], office: Sources) -> torch.Tensor:
    def f1(gold: Gold) -> float:
        context = gold.line.get("context")
        source = GivenText.of(context) if context else office.index.current().passages
        answer = route.propose(lambda _: source, gold.line["question"]).answer
        return measures(gold, answer.to_dict())["f1"]

    return 100 * torch.tensor(list(map(f1, golds)))


def interval(gains: torch.Tensor) -> str:
    """The mean gain, and its 95% interval by a paired bootstrap."""
    means = gains[torch.randint(len(gains), (2000, len(gains)))].mean(1)
    low, high = means.quantile(torch.tensor([0.025, 0.975]))
    return f"{gains.mean():+.1f} ({low:+.1f}, {high:+.1f})"


def shuffled(base: ConceptBase) -> ConceptBase:
    vectors = base.table.vectors
    return base._replace(table=replace(base.table, vectors=vectors[torch.randperm(len(vectors))]))


def main(folder: str, *files: str) -> None:
    torch.manual_seed(0)
    models, sets, office = TextModels(Path(folder)), questions(), Sources(index_of("office"))
    run = Run(list(read_labelled(map(Path, files), 500)), Path(folder), models, from_scratch=True)
    readings, both = plain_readings(run), models.concept_bases(Knowledge.ALL)
    cache = EncodingCache(WORK / "encodings", models.encoder)
    plain = {name: f1s(TextRoute(models, encode=cache), g, office) for name, g in sets.items()}
    print("| Concepts |", " | ".join(sets), "|")
    print("| Plain reader, F1 |", " | ".join(f"{f.mean():.1f}" for f in plain.values()), "|")
    choices = {"None": {}, **{name: {name: base} for name, base in both.items()}, "Both": both}
    choices["Shuffled"] = {name: shuffled(base) for name, base in both.items()}
    for label, bases in choices.items():
        torch.manual_seed(0)
        models.knowledge = fit_knowledge(replace(run, out=WORK / label), readings, bases)
        models.concept_bases = lambda _, own=bases: own
        route = TextRoute(models, knowledge=Knowledge.ALL, encode=cache)
        gains = (f1s(route, golds, office) - plain[name] for name, golds in sets.items())
        print(f"| {label} |", " | ".join(map(interval, gains)), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
