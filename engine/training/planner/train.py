"""The stages of training the planner, in order."""

from collections.abc import Sequence
from random import Random
from zlib import crc32

import torch
from torch import Tensor

from engine.facts.link.constants import Meanings
from engine.facts.link.situation import Eyes
from engine.models.text_models import TextModels
from engine.training.encoding_cache import EncodingCache
from engine.training.loop import Schedule, fit, shuffled_batches
from engine.training.parser.scorers import calibrate, train_scorer
from engine.training.planner.judging import judged
from engine.training.planner.lessons import Lesson, lesson_of, loss_of
from engine.training.planner.questions import TableQuestion
from engine.training.run import Run
from kb.errors import InputError
from kb.progress import tracked
from nn.graph_scorer import Mixing
from nn.proposer import Proposer

_HELD = 5  # one source in so many is kept from the proposer until the scorers have their lessons
_ALIKE, _GROUPS = 8, 4  # a batch is a few groups, each of lessons that are about as large

PlannerRun = Run[TableQuestion, TextModels]


def train_planner(run: PlannerRun, meanings: Meanings) -> None:
    """The scorers must meet the proposer's real mistakes, not those on its own training set."""
    planner, models = run.models.trainable_planner(run.from_scratch), run.models
    eyes = Eyes(
        models.reader_tokenizer, EncodingCache(run.scratch("encodings"), models.encoder), meanings
    )
    held = [item for item in run.items if is_held(item)]
    early, late = (
        _lessons(own, eyes, run) for own in ([i for i in run.items if not is_held(i)], held)
    )
    if not early and not late:
        raise InputError("no plan gives any question's answer; is each `source` the right one?")
    schedule = run.main_schedule(epochs=14, rate=1.5e-3, decay=0.05)
    teach(planner.proposer, early, schedule, run, "proposer")
    # A question that the tables cannot answer has no lesson, so the proposer has seen none.
    unseen = held + [item for item in run.items if item.answers == () and not is_held(item)]
    searches = judged(unseen, eyes, planner.proposer, run.scratch(f"plans-{run.digest}"))
    teach(planner.proposer, early + late * 2, run.schedule(3, 5e-4, 0.05), run, "proposer-whole")
    spare = judged(run.calibration, eyes, planner.proposer, run.scratch(f"spare-{run.digest}"))
    for mixing in Mixing:
        scorer, checkpoint = planner.scorer(mixing), run.scratch(f"plans-{mixing}.safetensors")
        train_scorer(scorer, searches, run.schedule(5, 3e-3, 0.1), checkpoint)
        if spare:
            calibrate(scorer, spare)
    models.save(planner, "planner", run.out)


def is_held(item: TableQuestion) -> bool:
    return crc32("/".join(item.source.parts[-2:]).encode()) % _HELD == 0


def teach(
    proposer: Proposer, lessons: Sequence[Lesson], schedule: Schedule, run: PlannerRun, name: str
) -> None:
    def loss(groups: Sequence[Sequence[Lesson]]) -> Tensor:
        return torch.stack([loss_of(proposer, group) for group in groups]).sum() / (
            _ALIKE * _GROUPS
        )

    random = Random(schedule.seed)
    by_size = sorted(lessons, key=lambda own: len(own.situation.nodes) * random.uniform(0.85, 1.15))
    groups = [by_size[start : start + _ALIKE] for start in range(0, len(by_size), _ALIKE)]
    batches = shuffled_batches(groups, _GROUPS, schedule.seed)
    fit(proposer, batches, loss, schedule, run.scratch(f"{name}.safetensors"))


def _lessons(items: Sequence[TableQuestion], eyes: Eyes, run: PlannerRun) -> list[Lesson]:
    answerable = sorted(
        (item for item in items if item.answers != ()), key=lambda item: item.source
    )
    found = (
        lesson_of(item, eyes, run.scratch("lessons")) for item in tracked(answerable, "Reading")
    )
    return [lesson for lesson in found if lesson]
