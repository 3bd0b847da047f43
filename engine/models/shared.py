"""The same models for every engine of a process, until their weights are trained anew."""

from functools import lru_cache
from pathlib import Path

from engine.models.parser_models import ParserModels
from engine.models.text_models import TextModels
from engine.models.weights import NETWORKS, find_weights


def shared_models(weights: Path | None, device: str) -> tuple[TextModels, ParserModels]:
    files = (find_weights(name, weights) for name in NETWORKS)
    return _models(weights, device, tuple(f.stat().st_mtime_ns for f in files if f.exists()))


@lru_cache(maxsize=2)
def _models(
    weights: Path | None, device: str, _stamps: tuple[int, ...]
) -> tuple[TextModels, ParserModels]:
    return TextModels(weights, device), ParserModels(weights, device)
