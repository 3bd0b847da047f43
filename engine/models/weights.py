"""Trained weights: one safetensors file for each network, holding only what was trained.

A file also names the features that its weights read. Format 1 did not, so those names ship apart.
"""

import json
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn import Module

import nn
from kb.errors import ModelError
from nn.features import AddedHead, FeatureLinear, Features

FORMAT = 2
SHIPPED = Path(nn.__file__).parent / "weights"
NETWORKS = (
    "retriever",
    "reader",
    "system2",
    "splitter",
    "chains",
    "parser",
    "planner",
    "confidence",
    "knowledge",
    "wordnet",
    "nell",
)
_FORMAT_1_FEATURES = SHIPPED / "format-1-features.json"


class Stored(NamedTuple):
    tensors: dict[str, Tensor]
    features: dict[str, list[str]]  # the names of each kind of vector, by its title


def find_weights(name: str, folder: Path | None) -> Path:
    """A trained folder may hold any of the networks; the rest are the shipped ones."""
    if folder and not any((folder / f"{other}.safetensors").is_file() for other in NETWORKS):
        raise ModelError(f"{folder} holds no hopgraph weights; `hopgraph train --out` makes them")
    own = (folder or SHIPPED) / f"{name}.safetensors"
    return own if own.is_file() else SHIPPED / own.name


def write_stored(stored: Stored, name: str, base: str, folder: Path) -> None:
    plain = {key: value.detach().cpu().contiguous() for key, value in stored.tensors.items()}
    stated = {"hopgraph_format": str(FORMAT), "network": name, "base": base}
    folder.mkdir(parents=True, exist_ok=True)
    content = save(plain, stated | {"features": json.dumps(stored.features)})
    (folder / f"{name}.draft").write_bytes(content)  # `save_file` would keep it to its owner
    (folder / f"{name}.draft").replace(folder / f"{name}.safetensors")


def read_stored(name: str, base: str, path: Path) -> Stored:
    try:
        with safe_open(path, "pt") as file:
            stated = file.metadata() or {}
        if (version := int(stated.get("hopgraph_format", 0))) > FORMAT:
            raise ModelError(f"{path} has the newer format {version}; upgrade hopgraph")
        names = stated.get("features", "{}") if version > 1 else _FORMAT_1_FEATURES.read_bytes()
        features = {title: list(own) for title, own in json.loads(names).items()}
        stored = Stored(load_file(path), features)
    except (OSError, SafetensorError, ValueError, TypeError, AttributeError) as error:
        raise ModelError(f"cannot read the weights {path}: {error}") from error
    if (stated.get("network"), stated.get("base")) != (name, base):
        raise ModelError(f"{path} does not match: expected hopgraph's {name} weights for {base}")
    return stored


def save_weights(network: Module, name: str, base: str, folder: Path) -> None:
    names = {features.title: features.names for features in _features_read(network).values()}
    write_stored(Stored(_trained(network), names), name, base, folder)


def load_weights(
    network: Module, name: str, base: str, path: Path, *, but: str | tuple[str, ...] = ()
) -> None:
    """A feature or head that is newer than the file gets no weight, so nothing changes."""
    (tensors, names), wanted = read_stored(name, base, path), _trained(network)
    tensors = {key: tensor for key, tensor in tensors.items() if not key.startswith(but)}
    shapes = {key: list(tensor.shape) for key, tensor in wanted.items()}
    for key in _added_heads(network) - tensors.keys():
        tensors[key] = torch.zeros(shapes[key])
    columns = {}
    for key, features in _features_read(network).items():
        new = _new_features(features, names.get(features.title, []), path)
        columns[key] = [column for column in range(shapes[key][1]) if column not in new]
        shapes[key][1] -= len(new)
    for key in sorted(wanted.keys() | tensors.keys()):
        right, found = shapes.get(key, "none"), [*tensors[key].shape] if key in tensors else "none"
        if right != found:
            raise ModelError(f"{path} does not match: {key} should be {right}, not {found}")
    with torch.no_grad():
        for key, tensor in tensors.items():
            if key in columns:
                wanted[key].zero_()[:, columns[key]] = tensor.to(wanted[key])
            else:
                wanted[key].copy_(tensor)


def _trained(network: Module) -> dict[str, Tensor]:
    return {key: value for key, value in network.named_parameters() if value.requires_grad}


def _added_heads(network: Module) -> set[str]:
    heads = ((name, at) for name, at in network.named_modules() if isinstance(at, AddedHead))
    return {key for name, head in heads for key, _ in head.named_parameters(name)}


def _features_read(network: Module) -> dict[str, Features]:
    """By the key of the weight that reads them."""
    layers = network.named_modules()
    return {f"{key}.weight": at.features for key, at in layers if isinstance(at, FeatureLinear)}


def _new_features(features: Features, learned: list[str], path: Path) -> list[int]:
    """The places of those that the file lacks. All that it has must be there, and in its order."""
    kept = [name for name in features.names if name in learned]
    if unknown := [name for name in learned if name not in kept]:
        problem = f"reads the {features.title} feature {unknown[0]!r}, which hopgraph does not have"
    elif not learned:
        problem = f"does not name its {features.title} features"
    elif kept != learned:
        problem = f"has its {features.title} features in another order"
    else:
        return [place for place, name in enumerate(features.names) if name not in learned]
    raise ModelError(f"{path} does not match: it {problem}; train it again")
