"""The two ways in which a network grows: by features that have names, and by further heads."""

import math
from collections.abc import Iterable, Mapping

from torch.nn import Linear, init

Group = Mapping[str, float]
_LEAST = 1e-3


def odds(probability: float) -> float:
    """A logit, scaled to about the range of other features."""
    bounded = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(bounded / (1 - bounded)) / 4


class Features:
    """The layout of one kind of vector: groups of names, in order."""

    def __init__(self, title: str, **groups: Iterable[str]) -> None:
        self.title = title
        self._groups = {group: tuple(names) for group, names in groups.items()}
        self.names = [f"{group}.{name}" for group, own in self._groups.items() for name in own]

    def __len__(self) -> int:
        return len(self.names)

    def row(self, **given: Group | None) -> list[float]:
        """Each group has exactly its names, or else is None or left out, and so all zeros."""
        numbers: list[float] = []
        for group, names in self._groups.items():
            values = given.pop(group, None)
            if values is not None and len(values) != len(names):
                raise KeyError(*values.keys() ^ set(names))
            numbers += [0.0] * len(names) if values is None else [values[name] for name in names]
        if given:
            raise KeyError(*given)
        return numbers


class FeatureLinear(Linear):
    """Reads the features, then `learned` further inputs. It is saved with the features' names."""

    def __init__(self, features: Features, outputs: int, *, learned: int = 0) -> None:
        super().__init__(len(features) + learned, outputs)
        self.features = features


class AddedHead(Linear):
    """Says nothing until it is trained, so weights that lack it load, and do what they did."""

    def reset_parameters(self) -> None:
        for parameter in self.parameters():
            init.zeros_(parameter)
