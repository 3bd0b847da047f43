"""The networks of the text route, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path

from tokenizers import Tokenizer
from transformers import BertForSequenceClassification, T5EncoderModel

from engine.models.pretrained import READER_BASE, RETRIEVER_BASE, choose_device, choose_precision
from engine.models.weights import find_weights, load_weights
from nn.frozen_encoder import FrozenEncoder
from nn.path_retriever import PathRetriever


class TextModels:
    def __init__(self, weights: Path | None = None, device: str = "cpu") -> None:
        self.device = choose_device(device)
        self.precision = choose_precision(self.device)
        self._weights = weights

    @cached_property
    def retriever(self) -> PathRetriever:
        network = self.trainable_retriever()
        network.merge_adapters(self.precision)
        return network.eval().requires_grad_(False)

    @cached_property
    def retriever_tokenizer(self) -> Tokenizer:
        return RETRIEVER_BASE.tokenizer()

    @cached_property
    def encoder(self) -> FrozenEncoder:
        # With T5's position bias, plain attention is faster on a CPU than the fused kernel.
        t5 = READER_BASE.load(T5EncoderModel, dtype=self.precision, attn_implementation="eager")
        return FrozenEncoder(t5).to(self.device)

    @cached_property
    def reader_tokenizer(self) -> Tokenizer:
        return READER_BASE.tokenizer()

    def trainable_retriever(self, from_scratch: bool = False) -> PathRetriever:
        path = find_weights("retriever", self._weights)
        network = PathRetriever(RETRIEVER_BASE.load(BertForSequenceClassification))
        if not from_scratch:
            load_weights(network, "retriever", RETRIEVER_BASE.name, path)
        return network.to(self.device)
