"""The networks of the route over facts, each loaded when it is first needed."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from engine.models.base_models import PINNED, BaseModels
from engine.models.frozen import label_encoder
from engine.models.hardware import choose_hardware
from engine.models.host import loaded_once
from engine.models.weights import find_weights, load_weights, save_weights
from nn.parser import Parser
from nn.sentence_encoder import MEANING, SentenceEncoder, meaning_of

_MAX_TOKENS, _REMEMBERED = 256, 30_000


class Encoded(NamedTuple):
    tokens: Tensor
    meaning: Tensor
    offsets: list[tuple[int, int]]


class ParserModels:
    def __init__(
        self, weights: Path | None = None, device: str = "cpu", bases: BaseModels = PINNED
    ) -> None:
        self._weights, self._hardware, self._base = weights, choose_hardware(device), bases.parser
        self._meanings = {"": torch.zeros(MEANING)}

    @loaded_once
    def parser(self) -> Parser:
        return self.trainable_parser().eval().requires_grad_(False)

    def trainable_parser(self, from_scratch: bool = False) -> Parser:
        """It stays on the CPU, where its many small steps are quicker."""
        network = Parser()
        if not from_scratch:
            load_weights(network, "parser", self._base.name, find_weights("parser", self._weights))
        return network

    def save(self, network: Parser, folder: Path) -> None:
        save_weights(network, "parser", self._base.name, folder)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        both = zip(self._encoder([own.ids for own in encodings]), encodings, strict=True)
        return [Encoded(tokens, meaning_of(tokens), own.offsets) for tokens, own in both]

    def meanings(self, labels: Sequence[str]) -> Tensor:
        """[labels, MEANING] unit vectors. A label is encoded only once, and "" is zero."""
        if len(self._meanings) > _REMEMBERED:
            self._meanings = {"": self._meanings[""]}
        known = self._meanings  # another question may start afresh while this one waits
        if new := [label for label in dict.fromkeys(labels) if label not in known]:
            known.update(zip(new, (encoded.meaning for encoded in self.encode(new)), strict=True))
        return torch.stack([known[label] for label in ("", *labels)])[1:]

    @loaded_once
    def _encoder(self) -> SentenceEncoder:
        return label_encoder(self._base, self._hardware)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = self._base.tokenizer()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer
