"""What every training run is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Generic, TypeVar

from engine.models.text_models import TextModels
from engine.training.labelled import Labelled
from engine.training.loop import Schedule

Item = TypeVar("Item")
Models = TypeVar("Models")


@dataclass(frozen=True)
class Run(Generic[Item, Models]):
    items: list[Item]
    out: Path
    models: Models  # the weights to start from, and the other networks
    from_scratch: bool = False
    epochs: int | None = None
    steps: int | None = None
    seed: int = 0
    calibration: Sequence[Item] = ()
    rate: float | None = None  # as a share of the rate from scratch

    @cached_property
    def digest(self) -> str:
        """Tells this run from one with other data, so that neither resumes the other."""
        return blake2b(
            repr((self.items, self.from_scratch, self.seed)).encode(), digest_size=8
        ).hexdigest()

    def schedule(self, epochs: int, rate: float, decay: float = 0.01) -> Schedule:
        """Trained weights move at a fifth of the rate by default, to be refined, not lost."""
        share = self.rate or (1 if self.from_scratch else 0.2)
        return Schedule(epochs, rate * share, self.seed, self.digest, decay)

    def main_schedule(self, epochs: int, rate: float, decay: float = 0.01) -> Schedule:
        """The schedule of the long stage, whose length the user may set."""
        return replace(self.schedule(self.epochs or epochs, rate, decay), steps=self.steps)

    def checkpoints(self, network: str, runs: int) -> list[Path]:
        """For runs that will be averaged. From a random start, they would drift too far apart."""
        numbers = range(1 if self.from_scratch else runs)
        return [self.scratch(f"{network}-{number + 1}.safetensors") for number in numbers]

    def scratch(self, name: str) -> Path:
        """A place for checkpoints and caches, which can be deleted once training is over."""
        return self.out / "work" / name


TextRun = Run[Labelled, TextModels]
