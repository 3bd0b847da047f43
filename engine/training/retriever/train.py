"""Trains the path retriever: first its shortlist, then the encoder on what that lets through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from engine.text.retrieve.features import StepFeatures
from engine.text.retrieve.pairs import Pair, encode_pairs, make_pair
from engine.training.gold_chains import gold_chain
from engine.training.labelled import Labelled
from engine.training.loop import fit, shuffled_batches
from engine.training.pools import Lacking, Pools
from engine.training.run import TextRun
from graphs.links import LinkGraph
from kb.errors import InputError
from kb.passage import Mention, Passage
from kb.passage_store import PassageStore
from kb.progress import tracked
from kb.source import PassageSource
from nn.path_retriever import MAX_PASSAGES, PATH_FEATURES, PathRetriever

_UNTITLED, _WITHOUT_VECTORS = 0.12, 0.12  # of the questions meet their passages so
_MOST, _WORTH_ENCODING = 6, 0.008  # negatives for one step
_QUESTIONS_PER_STEP, _SHORTLIST_STEPS = 4, 48
_IS_EMPTY = PATH_FEATURES.names.index("path.length_0")


@dataclass
class _Step:
    """One teacher-forced step. Every gold passage not yet on the path is a right choice."""

    progress: Tensor  # [path features]
    features: Tensor  # [candidates, step features]
    is_gold: Tensor  # [candidates]
    candidates: list[tuple[Passage, Mention | None]]
    taken: tuple[Passage, Mention | None] | None  # None where the path should end


@dataclass
class _Walk:
    question: str
    steps: list[_Step]


def train_retriever(run: TextRun) -> None:
    items = [item for item in run.items if _is_usable(item)]
    if not items:
        raise InputError(
            "the retriever needs questions with a `context` or a `source`, and one to four gold "
            "passages"
        )
    network = run.models.trainable_retriever(run.from_scratch)
    walks = list(_walks(items, Pools(items, run.scratch("vectors")), Random(run.seed)))
    _fit_shortlist(run, network, [step for walk in walks for step in walk.steps if step.candidates])
    tokenizer, precision = run.models.retriever_tokenizer, run.models.precision

    def loss(batch: Sequence[_Walk]) -> Tensor:
        return _path_loss(network, tokenizer, batch, precision)

    batches = shuffled_batches(walks, _QUESTIONS_PER_STEP, run.seed)
    schedule = run.main_schedule(epochs=2, rate=7e-4)
    fit(network, batches, loss, schedule, run.scratch("retriever.safetensors"))
    run.models.save(network, "retriever", run.out)


def _is_usable(item: Labelled) -> bool:
    is_unanswerable = bool(item.source) and not item.answers
    return is_unanswerable or (not item.loose and 0 < len(item.gold) <= MAX_PASSAGES)


def _fit_shortlist(run: TextRun, network: PathRetriever, steps: list[_Step]) -> None:
    """The step's bias reads the same features, and is moved as far as the shortlist moves."""
    if run.from_scratch:
        network.step_bias.load_state_dict(network.shortlist.state_dict())
    before = [parameter.detach().clone() for parameter in network.shortlist.parameters()]
    fit(
        network.shortlist,
        shuffled_batches(steps, _SHORTLIST_STEPS, run.seed),
        lambda batch: _shortlist_loss(network, batch),
        run.schedule(epochs=10, rate=4e-3, decay=0.05),
        run.scratch("shortlist.safetensors"),
    )
    both = network.step_bias.parameters(), network.shortlist.parameters()
    for own, new, old in zip(*both, before, strict=True):
        own.data += new.data - old


def _walks(items: list[Labelled], pools: Pools, random: Random) -> Iterator[_Walk]:
    """Negatives are whatever search and links really offer."""
    untitled = {key: replace(passage, title="") for key, passage in pools.paragraphs.items()}
    bare = PassageStore.in_memory(untitled.values())
    for item in tracked(items, "Finding negatives"):
        source: PassageSource = pools.of(item)
        gold = gold_chain(item)
        if random.random() < _WITHOUT_VECTORS:
            source = Lacking(source, vectors=True)
        elif not item.source and random.random() < _UNTITLED:
            source, gold = bare, [untitled[passage.key] for passage in gold]
        graph = LinkGraph(source, item.question)
        yield _Walk(item.question, list(_steps(graph, gold, item.equals, random)))


def _steps(
    graph: LinkGraph, gold: list[Passage], equals: list[Passage], random: Random
) -> Iterator[_Step]:
    features = StepFeatures(graph)
    left = list(map(graph.node, gold))
    path: tuple[int, ...] = ()

    def with_clue(node: int) -> tuple[Passage, Mention | None]:
        link = features.best_clue(path, node)
        return _one_copy(graph.passage(node)), link.clue if link else None

    while True:
        candidates = graph.candidates(path) if len(path) < MAX_PASSAGES else []
        candidates = [node for node in candidates if graph.passage(node) not in equals]
        reachable = [node for node in left if node in candidates] or left
        # The search will not always take the passages in their natural order.
        order = reachable if random.random() < 0.65 else random.sample(reachable, len(reachable))
        yield _Step(
            features.of_path(path),
            features.of_steps(path, candidates) if candidates else torch.empty(0),
            torch.tensor([node in left for node in candidates]),
            [with_clue(node) for node in candidates],
            with_clue(order[0]) if left else None,
        )
        if not left:
            return
        path += (order[0],)
        left.remove(order[0])


@lru_cache(maxsize=100_000)
def _one_copy(passage: Passage) -> Passage:
    """Every search loads its own, and the walks would keep them all."""
    return passage


def _shortlist_loss(network: PathRetriever, steps: Sequence[_Step]) -> Tensor:
    device = network.end_of_evidence.device
    logits = network.shortlist(torch.cat([step.features for step in steps]).to(device))
    is_gold = torch.cat([step.is_gold for step in steps]).to(logits)
    return binary_cross_entropy_with_logits(logits, is_gold, reduction="sum") / len(steps)


def _path_loss(
    network: PathRetriever, tokenizer: Tokenizer, walks: Sequence[_Walk], precision: torch.dtype
) -> Tensor:
    device = network.end_of_evidence.device
    places: dict[Pair, int] = {}

    def place(walk: _Walk, passage: Passage, clue: Mention | None) -> int:
        return places.setdefault(make_pair(walk.question, passage, clue), len(places))

    plan = []
    for walk in walks:
        for step in walk.steps:
            rows = _rows_to_encode(network, step)
            taken = place(walk, *step.taken) if step.taken else None
            plan.append((step, rows, [place(walk, *step.candidates[row]) for row in rows], taken))
    network.encoder.eval()  # dropout would double the time
    with torch.autocast(device.type, precision, enabled=precision != torch.float32):
        vectors = encode_pairs(network, tokenizer, list(places))
    losses, state = [], network.state.first()
    for step, rows, encoded, taken in plan:
        if rows:
            logits = network.step_logits(
                state, vectors[encoded], network.step_bias(step.features[rows].to(device))
            )
            losses.append(_choice_loss(logits, step.is_gold[rows].to(device)))
        if not step.progress[_IS_EMPTY]:  # the empty path cannot end
            end = network.end_logit(state, step.progress.to(device))
            losses.append(softplus(-end if taken is None else end))
        state = network.state.first() if taken is None else network.state(state, vectors[taken])
    return torch.stack(losses).sum() / len(walks)


def _rows_to_encode(network: PathRetriever, step: _Step) -> list[int]:
    if not step.candidates:
        return []
    with torch.no_grad():
        logits = network.shortlist.eval()(step.features.to(network.end_of_evidence.device))
    likely = int((logits.sigmoid() > _WORTH_ENCODING).sum()) if step.taken else 0
    rows = logits.argsort(descending=True, stable=True)[: min(max(likely, 2), _MOST)].tolist()
    return list(dict.fromkeys(rows + step.is_gold.nonzero().flatten().tolist()))


def _choice_loss(logits: Tensor, is_gold: Tensor) -> Tensor:
    """Binary cross-entropy, and a term that asks each gold passage to beat all the others."""
    loss = binary_cross_entropy_with_logits(logits, is_gold.float(), reduction="sum")
    if not is_gold.all():
        loss = loss + softplus(logits[~is_gold].logsumexp(0) - logits[is_gold]).sum() / 4
    return loss
