"""Fits the confidence on what every route says to questions that nothing was trained on."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils import parameters_to_vector

from engine.answers import Proposal
from engine.confidence import Hearing
from engine.evaluation.gold import Gold, read_gold
from engine.evaluation.metrics import is_right
from engine.evaluation.own_sources import indexed
from engine.evaluation.serving import covers
from engine.models.embedding import embed
from engine.models.text_models import TextModels
from engine.routing import Router
from engine.sources import Opened, Sources
from engine.training.encoding_cache import EncodingCache, digest_of, save_whole
from engine.training.run import Run
from kb.errors import InputError
from kb.given_text import GivenText
from kb.progress import tracked
from nn.confidence import PROPOSAL_FEATURES, Confidence

_INERTIA = 1.5  # holds each weight near where it began, so that a few examples change little


def read_questions(paths: Iterable[Path], limit: int | None) -> Iterator[Gold]:
    return (gold for path in paths for gold in read_gold(path, limit, own_text=True))


def train_confidence(run: Run[Gold, TextModels], router: Router, given: Sources) -> None:
    """`given` is asked the questions that have no `source` and no `context` of their own."""
    heard = list(_heard(run, router, given))
    own, features, right = (torch.cat([h[n] for h in heard]) for n in ("own", "features", "right"))
    if not len(right):
        raise InputError("no question got an answer, so there is no confidence to fit")
    network = run.models.trainable_confidence(run.from_scratch)
    fit_confidence(network, own, features, right)
    run.models.save(network, "confidence", run.out)


def fit_confidence(network: Confidence, own: Tensor, features: Tensor, right: Tensor) -> None:
    before = parameters_to_vector(network.parameters()).detach()
    optimiser = torch.optim.LBFGS(network.parameters(), max_iter=300, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimiser.zero_grad()
        loss = binary_cross_entropy_with_logits(network(own, features), right, reduction="sum")
        moved = parameters_to_vector(network.parameters()) - before
        loss = (loss + _INERTIA * moved.square().sum()) / len(right)
        loss.backward()
        return loss

    optimiser.step(closure)


def _heard(
    run: Run[Gold, TextModels], router: Router, given: Sources
) -> Iterator[dict[str, Tensor]]:
    """What is heard of each question is kept on disk, so that a stopped run does not ask again."""
    networks = run.models.fingerprint("system2", "splitter", "chains", "parser", "planner")
    made_from = digest_of(networks, *PROPOSAL_FEATURES.names)
    folder = run.scratch(f"heard-{made_from}")
    folder.mkdir(parents=True, exist_ok=True)
    own = cache(lambda source: Sources(indexed(source, run.scratch("indexes")), embed=embed))
    for gold in tracked(run.items, "Answering"):
        path, question = folder / f"{digest_of(repr(gold))}.safetensors", gold.line["question"]
        if not path.exists():
            if "context" in gold.line:
                sources = Opened(GivenText.of(gold.line["context"]), None)
            else:
                sources = (own(gold.source) if gold.source else given).open(question)
            save_whole(_labelled(router.hearings(sources, question), gold), path)
        yield load_file(path)


def _labelled(hearings: list[Hearing], gold: Gold) -> dict[str, Tensor]:
    if hearings[-1].has_both_sources and gold.is_fact:  # the facts would say the same alone
        hearings.append(Hearing(hearings[0].proposals))
    own, features = (
        torch.cat(part) for part in zip(*(h.described() for h in hearings), strict=True)
    )
    proposals = [proposal for hearing in hearings for proposal in hearing.proposals]
    right = torch.tensor([float(_deserves_trust(proposal, gold)) for proposal in proposals])
    said = torch.tensor([proposal.answer.text is not None for proposal in proposals])
    return {"own": own[said], "features": features[said], "right": right[said]}


def _deserves_trust(proposal: Proposal, gold: Gold) -> bool:
    """A count of the wrong rows gives the right yes or no half of the time."""
    answer = proposal.answer
    if proposal.is_computed and answer.kind == "boolean" and gold.quotes:
        cited = " ".join(item.text for item in answer.evidence)
        if not any(covers(cited, quote) for quote in gold.quotes):
            return False
    return is_right(gold, answer.to_dict())


def cached_router(run: Run[Gold, TextModels], weights: Path | None, device: str) -> Router:
    return Router(
        weights, device, encode=EncodingCache(run.scratch("encodings"), run.models.encoder)
    )
