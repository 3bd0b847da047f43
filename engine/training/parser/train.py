"""The stages of training the parser, in order."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random

from engine.facts.route import FactRoute
from engine.models.parser_models import ParserModels
from engine.training.parser.gold import FactQuestion, lesson_of
from engine.training.parser.guide import GuideTrainer, Taught, train_linker
from engine.training.parser.scorers import calibrate, lean_to_the_typical, train_scorer
from engine.training.parser.searches import Searched, searched
from engine.training.run import Run
from kb.errors import InputError
from kb.progress import tracked
from kb.rdf.files import knowledge_base_of
from kb.rdf.knowledge_base import KnowledgeBase
from nn.graph_scorer import Mixing
from nn.parser import Parser

_UNANSWERABLE, _UNSTATED = 200, 250  # questions searched beside those with stated answers
_FOLDS = 3

ParserRun = Run[FactQuestion, ParserModels]


def train_parser(run: ParserRun, kb: KnowledgeBase) -> None:
    parser = run.models.trainable_parser(run.from_scratch)
    indexed = replace(run, items=[item for item in run.items if not item.graph])
    chosen, kept = (
        _to_search(indexed.items, Random(run.seed)),
        run.scratch(f"searches-{indexed.digest}"),
    )
    folds = [chosen[fold::_FOLDS] for fold in range(_FOLDS)]
    searches: list[Searched] = []
    for fold, stranger in zip(folds, _train_guides(indexed, kb, parser, folds), strict=True):
        searches += searched(FactRoute(run.models, parser=stranger.eval()), kb, fold, kept)
    route = FactRoute(run.models, parser=parser.eval())
    # Other graphs teach only the scorer, which so learns what to do in an unknown vocabulary.
    for graph in filter(None, dict.fromkeys(item.graph for item in run.items)):
        own = [item for item in run.items if item.graph == graph]
        searches += searched(route, knowledge_base_of(graph), own, kept)
    if not any(search["fit"].max() > 0 for search in searches):
        raise InputError("no question could be answered from this graph; is it the right --index?")
    spare = searched(route, kb, run.calibration, kept)
    for mixing in Mixing:
        schedule = run.main_schedule(epochs=8, rate=4e-3, decay=0.1)
        train_scorer(
            parser.scorer(mixing), searches, schedule, run.scratch(f"{mixing}.safetensors")
        )
        last = run.schedule(epochs=2, rate=2e-3, decay=0.1)
        lean_to_the_typical(parser.scorer(mixing), searches, last, run.scratch("typical"))
        if spare:
            calibrate(parser.scorer(mixing), spare)
    run.models.save(parser, run.out)


def _to_search(items: Sequence[FactQuestion], random: Random) -> list[FactQuestion]:
    shuffled = random.sample(items, len(items))
    stated = [item for item in shuffled if item.answers or not item.sparql]
    unanswerable = [item for item in shuffled if item.answers == [] and item.sparql]
    unstated = [item for item in shuffled if item.answers is None]
    return stated + unanswerable[:_UNANSWERABLE] + unstated[: max(_UNSTATED, 1500 - len(stated))]


def _train_guides(
    run: ParserRun, kb: KnowledgeBase, parser: Parser, folds: list[list[FactQuestion]]
) -> list[Parser]:
    """Trains `parser` on every gold query, and returns for each fold one that has not seen it.

    The scorer must meet the guide's real mistakes, not those it makes on its own training set.
    """
    taught = _taught(run, kb)
    if not taught:
        return [parser] * len(folds)
    held = [{item.question for item in fold} for fold in folds]
    searched_first = sorted(
        taught, key=lambda item: not any(item.question in fold for fold in held)
    )
    schedule = run.schedule(epochs=6, rate=4e-3, decay=0.1)
    train_linker(parser.linker, searched_first, kb, schedule, run.scratch("linker.safetensors"))
    trainer = GuideTrainer(taught, kb, run.models)
    rest = [item for item in taught if not any(item.question in fold for fold in held)]
    trainer.fit(parser.guide, rest, run.schedule(4, 2e-3, 0.1), run.scratch("guide.safetensors"))
    strangers = [deepcopy(parser) for _ in folds]
    for number, (network, unseen) in enumerate(
        zip([*strangers, parser], [*held, set()], strict=True)
    ):
        new = [
            item
            for item in searched_first[: len(taught) - len(rest)]
            if item.question not in unseen
        ]
        lessons = new * 3 + Random(run.seed).sample(rest, min(len(rest), 5000))
        trainer.fit(
            network.guide,
            lessons,
            run.schedule(1, 2e-3, 0.1),
            run.scratch(f"guide{number}.safetensors"),
        )
    return strangers


def _taught(run: ParserRun, kb: KnowledgeBase) -> list[Taught]:
    queried = [item for item in run.items if item.sparql]
    lessons = [
        (item.question, lesson_of(item.sparql or "", kb.vocabulary))
        for item in tracked(queried, "Reading queries")
    ]
    usable = [(question, lesson) for question, lesson in lessons if lesson]
    encoded = run.models.encode([question for question, _ in usable])
    halved = (own._replace(tokens=own.tokens.half()) for own in encoded)
    return [Taught(q, own, lesson) for (q, lesson), own in zip(usable, halved, strict=True)]
