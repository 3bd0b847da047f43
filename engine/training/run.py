"""What every training run is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path

from engine.models.text_models import TextModels
from engine.training.labelled import Labelled
from engine.training.loop import Schedule


@dataclass(frozen=True)
class Run:
    items: list[Labelled]
    out: Path
    models: TextModels  # the weights to start from, and the other networks
    from_scratch: bool = False
    epochs: int | None = None
    steps: int | None = None
    seed: int = 0
    calibration: Sequence[Labelled] = ()

    def schedule(self, epochs: int, rate: float, decay: float = 0.01) -> Schedule:
        """Trained weights move at a fifth of the rate, so that a little data refines them."""
        digest = blake2b(digest_size=8)
        for item in self.items:
            digest.update(repr((item.question, item.answers, item.gold)).encode())
        rate = rate if self.from_scratch else rate / 5
        return Schedule(epochs, rate, self.seed, digest.hexdigest(), decay)

    def main_schedule(self, epochs: int, rate: float, decay: float = 0.01) -> Schedule:
        """The schedule of the long stage, whose length the user may set."""
        return replace(self.schedule(self.epochs or epochs, rate, decay), steps=self.steps)

    def scratch(self, name: str) -> Path:
        """A place for checkpoints and caches, which can be deleted once training is over."""
        return self.out / "work" / name
