"""Trained weights: one safetensors file for each network, holding only what was trained."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import Module

import nn
from kb.errors import ModelError

FORMAT = 1
SHIPPED = Path(nn.__file__).parent / "weights"
NETWORKS = ("retriever", "reader", "system2", "parser", "knowledge", "wordnet", "nell")


def find_weights(name: str, folder: Path | None) -> Path:
    """A trained folder may hold any of the networks; the rest are the shipped ones."""
    if folder and not any((folder / f"{other}.safetensors").is_file() for other in NETWORKS):
        raise ModelError(f"{folder} holds no hopgraph weights; `hopgraph train --out` makes them")
    own = (folder or SHIPPED) / f"{name}.safetensors"
    return own if own.is_file() else SHIPPED / own.name


def write_tensors(tensors: dict[str, Tensor], name: str, base: str, folder: Path) -> None:
    plain = {key: value.detach().cpu().contiguous() for key, value in tensors.items()}
    stated = {"hopgraph_format": str(FORMAT), "network": name, "base": base}
    folder.mkdir(parents=True, exist_ok=True)
    save_file(plain, folder / f"{name}.draft", stated)
    (folder / f"{name}.draft").replace(folder / f"{name}.safetensors")


def read_tensors(name: str, base: str, path: Path) -> dict[str, Tensor]:
    try:
        with safe_open(path, "pt") as file:
            stated = file.metadata() or {}
        tensors, version = load_file(path), int(stated.get("hopgraph_format", 0))
    except (OSError, SafetensorError, ValueError) as error:
        raise ModelError(f"cannot read the weights {path}: {error}") from error
    if version > FORMAT:
        raise ModelError(f"{path} has the newer format {version}; upgrade hopgraph")
    if (stated.get("network"), stated.get("base")) != (name, base):
        raise ModelError(f"{path} does not match: expected hopgraph's {name} weights for {base}")
    return tensors


def save_weights(network: Module, name: str, base: str, folder: Path) -> None:
    write_tensors(_trained(network), name, base, folder)


def load_weights(network: Module, name: str, base: str, path: Path) -> None:
    tensors = read_tensors(name, base, path)
    wanted = _trained(network)
    for key in sorted(wanted.keys() | tensors.keys()):
        shapes = [list(side[key].shape) if key in side else "none" for side in (wanted, tensors)]
        if shapes[0] != shapes[1]:
            raise ModelError(f"{path} does not match: {key} should be {shapes[0]}, not {shapes[1]}")
    with torch.no_grad():
        for key, tensor in tensors.items():
            wanted[key].copy_(tensor)


def _trained(network: Module) -> dict[str, Tensor]:
    return {key: value for key, value in network.named_parameters() if value.requires_grad}
