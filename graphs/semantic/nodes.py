"""Collects the nodes and the edges of a semantic graph's `Data`."""

from typing import NamedTuple

import torch
from pyoxigraph import NamedNode
from torch_geometric.data import Data


class Joint(NamedTuple):
    """What an edge of the `Data` means. Each has a twin that runs back, for message passing."""

    via: str
    clue: None = None


class Nodes:
    def __init__(self) -> None:
        self._rows: list[tuple[str, str, object, str | None]] = []
        self._joints: list[tuple[int, int, str]] = []

    def new(self, kind: str, label: str, part: object = None, term: object = None) -> int:
        self._rows.append((kind, label, part, term.value if isinstance(term, NamedNode) else None))
        return len(self._rows) - 1

    def join(self, source: int, target: int, via: str) -> None:
        self._joints.append((source, target, via))

    def data(self) -> Data:
        kinds, labels, parts, iris = map(list, zip(*self._rows, strict=True))
        ends = [joint[:2] for joint in self._joints]
        one_way = torch.tensor(ends, dtype=torch.long).view(-1, 2).T
        links = [Joint(via) for *_, via in self._joints] + [Joint("back")] * len(self._joints)
        return Data(
            edge_index=torch.cat([one_way, one_way.flip(0)], dim=1),
            num_nodes=len(kinds),
            kind=kinds,
            label=labels,
            part=parts,
            iri=iris,
            link=links,
        )
