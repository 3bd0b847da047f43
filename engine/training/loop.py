"""The one training loop: seeded, with warm-up and linear decay, and resumable at any step."""

import json
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from typing import TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import Module
from torch.nn.utils import clip_grad_norm_, parameters_to_vector, vector_to_parameters
from torch.optim import AdamW

from kb.errors import InputError
from kb.progress import tracked

Batch = TypeVar("Batch")
_CHECKPOINT_SECONDS = 30.0
_WARM_UP = 0.1
_log = logging.getLogger("hopgraph")


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    seed: int
    data: str  # a digest, so that a checkpoint is never resumed on other data
    decay: float = 0.01
    steps: int | None = None  # ends the run early; the rate still decays to nothing

    def order(self, batches: int) -> list[int]:
        """The number of the batch for each step."""
        random = Random(self.seed)
        every = [n for _ in range(self.epochs) for n in random.sample(range(batches), batches)]
        return every[: self.steps]


def shuffled_batches(examples: Sequence[Batch], size: int, seed: int) -> list[list[Batch]]:
    order = Random(seed).sample(examples, len(examples))
    return [order[start : start + size] for start in range(0, len(order), size)]


def fit(
    network: Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """A run that is stopped and resumed ends with the same weights as one that was not."""
    parameters = {name: p for name, p in network.named_parameters() if p.requires_grad}
    optimiser = AdamW(parameters.values(), schedule.rate, weight_decay=schedule.decay, fused=True)
    order = schedule.order(len(batches))
    if not order:
        network.eval()
        return
    done = _resume(checkpoint, parameters, optimiser, schedule) if checkpoint.exists() else 0
    saved_at, losses = time.monotonic(), []
    network.train()
    for step, number in enumerate(tracked(order, f"Training {checkpoint.stem}", done), done + 1):
        torch.default_generator.manual_seed(schedule.seed * len(order) + step)
        slope = min(step / (_WARM_UP * len(order)), (1 - (step - 1) / len(order)) / (1 - _WARM_UP))
        optimiser.param_groups[0]["lr"] = schedule.rate * min(slope, 1)
        optimiser.zero_grad()
        value = loss(batches[number])
        value.backward()
        clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        losses.append(value.item())
        if step % len(batches) == 0:
            _log.info("Epoch %d: loss %.4f", step // len(batches), sum(losses) / len(losses))
            losses.clear()
        if step == len(order) or time.monotonic() - saved_at >= _CHECKPOINT_SECONDS:
            _save(checkpoint, parameters, optimiser, schedule, step)
            saved_at = time.monotonic()
    network.eval()


def fit_averaged(
    network: Module,
    batches: Callable[[int], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    schedule: Schedule,
    checkpoints: Sequence[Path],
) -> None:
    """The mean of runs from one start, each in its own order, is steadier than any one of them.

    `batches` takes a seed, and there is a run for each checkpoint.
    """
    parameters = [p for p in network.parameters() if p.requires_grad]
    start, ends = parameters_to_vector(parameters).detach(), []
    for seed, checkpoint in enumerate(checkpoints, schedule.seed):
        vector_to_parameters(start.clone(), parameters)
        fit(network, batches(seed), loss, replace(schedule, seed=seed), checkpoint)
        ends.append(parameters_to_vector(parameters).detach())
    vector_to_parameters(torch.stack(ends).mean(0), parameters)
    for parameter in parameters:
        parameter.data = parameter.data.clone()  # safetensors saves no views of one tensor


def _save(
    path: Path,
    parameters: dict[str, torch.nn.Parameter],
    optimiser: AdamW,
    plan: Schedule,
    step: int,
) -> None:
    tensors = {f"value/{name}": p.detach() for name, p in parameters.items()}
    for name, parameter in parameters.items():
        tensors |= {f"{part}/{name}": t for part, t in optimiser.state[parameter].items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    save_file(tensors, draft, {"schedule": json.dumps(asdict(plan)), "step": str(step)})
    draft.replace(path)


def _resume(
    path: Path, parameters: dict[str, torch.nn.Parameter], optimiser: AdamW, plan: Schedule
) -> int:
    with safe_open(path, "pt") as file:
        stated = file.metadata()
    if json.loads(stated["schedule"]) != asdict(plan):
        raise InputError(
            f"{path} is from a run with other data or options; delete it to start anew"
        )
    for key, tensor in load_file(path).items():
        part, _, name = key.partition("/")
        if part == "value":
            parameters[name].data.copy_(tensor)
        else:
            optimiser.state[parameters[name]][part] = tensor.to(parameters[name].device)
    _log.info("Resuming %s from step %s", path.stem, stated["step"])
    return int(stated["step"])
