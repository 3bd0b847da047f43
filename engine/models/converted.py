"""Keeps converted models in the user's cache, so that only a first run spends time on them."""

import atexit
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

import torch

import nn
from engine.models.runtime import Runtime
from kb.user_cache import cache_folder

if TYPE_CHECKING:  # onnx is imported only to convert
    from nn.converted.products import Products

Write = Callable[["Products"], None]
_GRAPH = "graph.onnx"
_KEPT = 3  # of each model: other versions of hopgraph, and other weights, may be in use too
_EIGHT_BITS, _SEVEN_BITS, _PROBED = 127, 63, 64
_log = logging.getLogger("hopgraph")


def converted(
    name: str, made_of: str, write: Write, *, int8: bool = True, splits_runs: bool = False
) -> Runtime:
    """`made_of` changes whenever the weights do."""
    return _opened(name, made_of, write, _weight_levels() if int8 else None, splits_runs)


@cache
def _weight_levels() -> int:
    """Without VNNI, an x86 CPU sums products in sixteen bits, which eight-bit weights overflow."""

    def write(products: "Products") -> None:
        products.graph.save(products(products.graph.floats("x", 3), torch.ones(_PROBED, _PROBED)))

    total = _opened("probe", "", write, _EIGHT_BITS, False)(torch.ones(_PROBED, _PROBED))
    return _EIGHT_BITS if bool((total.round() == _PROBED).all()) else _SEVEN_BITS


def _opened(
    name: str, made_of: str, write: Write, levels: int | None, splits_runs: bool
) -> Runtime:
    digest = blake2b(f"{_converter()} {made_of} {levels}".encode(), digest_size=10).hexdigest()
    folder = cache_folder("models") / name / digest
    with suppress(Exception):  # absent or damaged; the runtime's errors share no other base class
        return Runtime(folder / _GRAPH, splits_runs=splits_runs)
    try:
        _keep(folder, write, levels)
    except OSError as error:
        _warn_once(f"Cannot keep converted models in {folder.parents[1]}: {error.strerror}.")
        atexit.register(shutil.rmtree, folder := Path(mkdtemp()), ignore_errors=True)
        _write(folder, write, levels)
    return Runtime(folder / _GRAPH, splits_runs=splits_runs)


def _keep(folder: Path, write: Write, levels: int | None) -> None:
    """A folder appears whole or not at all."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    was_damaged = folder.exists()
    with FileLock(folder.parent / "lock"):
        if folder.exists() and not was_damaged:  # another process was quicker
            return
        draft = folder.with_name("draft")
        for stale in (draft, folder):
            shutil.rmtree(stale, ignore_errors=True)
        others = sorted(filter(Path.is_dir, folder.parent.iterdir()), key=_age)
        for old in others[_KEPT - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
        try:
            draft.mkdir()
            _write(draft, write, levels)
            for path in draft.iterdir():  # weights that a loss of power had zeroed would still load
                with path.open("ab") as file:
                    os.fsync(file.fileno())
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@torch.no_grad()
def _write(folder: Path, write: Write, levels: int | None) -> None:
    from nn.converted.graph import Graph
    from nn.converted.products import Products

    write(Products(Graph(folder / _GRAPH), levels))


def _age(folder: Path) -> float:
    return -folder.stat().st_mtime


@cache
def _converter() -> str:
    """Changes with the code that converts, so that an upgrade meets nothing stale."""
    networks = Path(nn.__file__).parent
    files = [*sorted(networks.glob("converted/*.py")), networks / "t5_layers.py"]
    files.append(Path(__file__).with_name("frozen.py"))
    return blake2b(b"".join(map(Path.read_bytes, files))).hexdigest()


_warn_once = cache(_log.warning)
