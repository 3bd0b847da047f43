"""A question with its right plans, as tensors, and the loss that the proposer learns by."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.utils import to_dense_batch

from engine.facts.compute import compute, work_of
from engine.facts.grow.grammar import Choice, Draft, options
from engine.facts.grow.planning import Numbering
from engine.facts.link.situation import Eyes
from engine.facts.link.view import View, view_of
from engine.training.encoding_cache import digest_of, save_whole
from engine.training.planner.from_answers import Search, plausibility
from engine.training.planner.questions import TableQuestion, tables_of
from graphs.semantic.joins import Unjoinable
from graphs.semantic.plans import Verb, graph_of
from kb.errors import InputError
from kb.tables.source import Tables
from nn.proposer import CONSTANTS, KEYWORDS, NODES, PAIRS, Proposer, Situation

_COLUMNS = 40  # fewer than a question is shown, since each costs the encoder's time
_TRIED, _KEPT, _MARGIN = 30, 6, 0.9
_SMOOTHING, _SLOW = 0.03, 100_000


class Lesson(NamedTuple):
    """The steps of all its plans stand one after another."""

    situation: Situation
    lengths: Tensor  # [plans]
    chosen: Tensor  # [steps]
    last: Tensor  # [steps]
    allowed: Tensor  # [steps, choices]
    used: Tensor  # [steps, choices]


def lesson_of(item: TableQuestion, eyes: Eyes, folder: Path) -> Lesson | None:
    """None if no plan gives the answer. Either way it is kept on disk."""
    path = (
        folder
        / f"{digest_of(repr(item), *NODES.names, *PAIRS.names, *CONSTANTS.names)}.safetensors"
    )
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        view, plans = right_plans(item, eyes)
        save_whole(_tensors(view, plans, eyes) if plans else {}, path)
    if not (stored := load_file(path)):
        return None
    return Lesson(Situation(*map(stored.pop, Situation._fields)), **stored)


def right_plans(item: TableQuestion, eyes: Eyes) -> tuple[View, list[list[Draft]]]:
    """Each plan is given as its drafts, from the empty one on."""
    tables = tables_of(item.source)
    view, ways = (_by_sql if item.sql else _by_answers)(item, tables, eyes)
    right: list[list[Draft]] = []
    for drafts in filter(None, (_drafts(way, view) for way in ways[:_TRIED])):
        if right and len(drafts) > len(right[0]) and item.sql:
            continue  # the same, with a join spelled out that needs no saying
        try:
            graph = graph_of(drafts[-1].plan, view.keys)
        except Unjoinable:
            continue
        is_trusted = item.answers is None or (item.sql and work_of(graph) > _SLOW)
        if is_trusted or item.fit(compute(graph, tables.facts), tables) >= _least(item):
            right.append(drafts)
    return view, right[:_KEPT]


def loss_of(network: Proposer, lessons: Sequence[Lesson]) -> Tensor:
    """Summed over questions: -log of the probability of all right plans together."""
    parts = zip(*(lesson.situation for lesson in lessons), strict=True)
    known = network.understand(Situation(*(_stacked(part).float() for part in parts)))
    nodes, choices = known.nodes.shape[1], known.choices.shape[1]
    widened = [_widened(lesson, nodes, choices) for lesson in lessons]
    lengths, chosen, last, allowed, used = map(torch.cat, list(zip(*widened, strict=True))[1:])
    plan_of = torch.repeat_interleave(lengths)
    question_of = torch.repeat_interleave(torch.tensor([len(own.lengths) for own in lessons]))
    owner = question_of[plan_of]
    taken = pad_sequence(list(known.choices[owner, chosen].split(lengths.tolist())), True)
    states, _ = network.recall(pad(taken[:, :-1], (0, 0, 1, 0)))
    states, present = to_dense_batch(
        states[torch.arange(states.shape[1]) < lengths[:, None]], owner
    )
    logits = network(known, states, *(to_dense_batch(own, owner)[0] for own in (last, used)))
    steps = logits[present].masked_fill(~allowed, -1e4).log_softmax(1)
    right, any_ = steps.gather(1, chosen[:, None])[:, 0], (steps * allowed).sum(1) / allowed.sum(1)
    plans = torch.zeros(len(lengths)).index_add(0, plan_of, torch.lerp(right, any_, _SMOOTHING))
    together: Tensor = to_dense_batch(plans, question_of, fill_value=-1e4)[0].logsumexp(1)
    return -together.sum()


def _by_sql(
    item: TableQuestion, tables: Tables, eyes: Eyes
) -> tuple[View, list[tuple[Choice, ...]]]:
    try:
        from engine.training.planner.from_sql import plans_from, tables_in
    except ModuleNotFoundError as error:
        raise InputError('learning from SQL needs: pip install "hopgraph[sql]"') from error
    needed = tables_in(item.sql or "", tables.catalogue)
    view = view_of(item.question, tables.catalogue, eyes.meanings, _COLUMNS, needed)
    return view, sorted(dict.fromkeys(plans_from(item.sql or "", view)), key=len)


def _by_answers(
    item: TableQuestion, tables: Tables, eyes: Eyes
) -> tuple[View, list[tuple[Choice, ...]]]:
    view = view_of(item.question, tables.catalogue, eyes.meanings, _COLUMNS)
    rows = [column for column in view.columns if not column.property and item.answers]
    found = (way for own in rows for way in Search(view, tables, own, item.answers or ()).plans())
    merits = {way: plausibility(way, view) for way in found}
    best = max(merits.values(), default=0)
    likely = (way for way in merits if merits[way] >= best - _MARGIN)
    return view, sorted(likely, key=merits.__getitem__, reverse=True)


def _least(item: TableQuestion) -> float:
    """SQL keeps one of several rows that tie, where a plan keeps them all."""
    return 0.1 if item.sql and item.sql.rstrip().upper().endswith("LIMIT 1") else 0.95


def _drafts(way: Iterable[Choice], view: View) -> list[Draft] | None:
    drafts = [Draft()]
    for choice in way:
        if not any(choice is option for option in options(drafts[-1], view)):
            return None
        drafts.append(drafts[-1].then(choice))
    return drafts if drafts[-1].verb is Verb.STOP else None


def _tensors(view: View, plans: list[list[Draft]], eyes: Eyes) -> dict[str, Tensor]:
    numbering, drafts = Numbering(view), [draft for own in plans for draft in own[:-1]]
    situation = {name: part.half() for name, part in eyes.situation(view)._asdict().items()}
    return situation | {
        "lengths": torch.tensor([len(own) - 1 for own in plans]),
        "chosen": torch.tensor([numbering.number(c) for own in plans for c in own[-1].choices]),
        "last": numbering.last_columns(drafts),
        "allowed": numbering.allowed(drafts),
        "used": numbering.used(drafts),
    }


def _stacked(tensors: Sequence[Tensor]) -> Tensor:
    """Padded with zeros in every dimension."""
    sizes = (max(own) for own in zip(*(tensor.shape for tensor in tensors), strict=True))
    stacked = tensors[0].new_zeros(len(tensors), *sizes)
    for place, tensor in zip(stacked, tensors, strict=True):
        place[tuple(map(slice, tensor.shape))] = tensor
    return stacked


def _widened(lesson: Lesson, nodes: int, choices: int) -> Lesson:
    """Its constants move along, to stand after the batch's padded nodes."""
    end = len(KEYWORDS) + len(lesson.situation.nodes)
    own = torch.arange(lesson.allowed.shape[1])
    places = own + (own >= end) * (len(KEYWORDS) + nodes - end)

    def moved() -> Iterator[Tensor]:
        for marks in (lesson.allowed, lesson.used):
            yield marks.new_zeros(len(marks), choices).index_copy(1, places, marks)

    return Lesson(lesson.situation, lesson.lengths, places[lesson.chosen], lesson.last, *moved())
