"""Concept vectors on disk, at eight bits a number."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.models.weights import Stored, read_stored, write_stored
from kb.concepts.lexicon import Lexicon

_MODEL = "DistMult"


@dataclass
class ConceptTable:
    keys: list[str]
    vectors: Tensor
    relations: list[str]
    relation_vectors: Tensor  # each relation, then each one's inverse
    lexicon: dict[str, Any] = field(default_factory=dict)  # NELL's, which does not ship

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def directions(self, keys: list[str]) -> Tensor:
        """Of unit length, since a vector's own length mostly says how often its concept occurs."""
        return normalize(self.vectors[[self.rows[key] for key in keys]], dim=1)

    def save(self, name: str, folder: Path) -> None:
        steps = self.vectors.abs().amax(1, keepdim=True) / 127
        names = zlib.compress(json.dumps([self.keys, self.relations, self.lexicon]).encode())
        tensors = {
            "vectors": (self.vectors / steps).round().to(torch.int8),
            "steps": steps,
            "relations": self.relation_vectors,
            "names": torch.frombuffer(bytearray(names), dtype=torch.uint8),
        }
        write_stored(Stored(tensors, {}), name, _MODEL, folder)

    @classmethod
    def load(cls, name: str, path: Path) -> "ConceptTable":
        tensors = read_stored(name, _MODEL, path).tensors
        keys, relations, lexicon = json.loads(zlib.decompress(tensors["names"].numpy().tobytes()))
        vectors = tensors["vectors"] * tensors["steps"]
        return cls(keys, vectors, relations, tensors["relations"], lexicon)


class ConceptBase(NamedTuple):
    """The concepts that words may mean, and their vectors."""

    lexicon: Lexicon
    table: ConceptTable
