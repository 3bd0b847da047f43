"""The base models as they answer questions: converted and at eight bits, or in torch's floats."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import Identity

from engine.models.base_models import BaseModel
from engine.models.converted import converted
from engine.models.hardware import Hardware
from engine.models.runtime import Runtime
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder
from nn.path_retriever import PairEncoder, TokenPair
from nn.reader import Reader
from nn.sentence_encoder import TOKEN_LAYERS, SentenceEncoder, Sequences, token_states
from nn.t5_layers import DecoderBlock, EncoderBlock, block_names, final_norm, stacked

if TYPE_CHECKING:
    from nn.converted.products import Products

_TYPICAL_TEXT = (  # shows a model's usual activations, when it is cut down to eight bits
    "Question: In which year did the builder of the Arden Bridge retire?\n"
    "Context: Arden Bridge: The Arden Bridge is a 412 m (1,352 ft) railway crossing, built by "
    'Mara Voss in 1908. Mara Voss: Voss (born 3 May 1871), known as "the iron lady of the north", '
    "was a Danish engineer. She left the firm in 1936 and wrote two books.\nAnswer:"
)
_TYPICAL_ANSWERS = ("1936", "Mara Voss, a Danish engineer", "unanswerable", "yes", "412 m")
_BATCH = 32


def reading_encoder(base: BaseModel, hardware: Hardware) -> FrozenEncoder:
    weights = base.tensors("shared.", "encoder.")

    def write(products: "Products") -> None:
        from nn.converted.t5 import write_encoder

        typical = FrozenEncoder(weights, torch.float32, Identity()).inputs(_typical_ids(base))
        # Each block maps the file anew, so that only one of them is in memory at a time.
        blocks = (EncoderBlock(base.tensors(n), n) for n in block_names(weights, "encoder"))
        write_encoder(products, blocks, final_norm(weights, "encoder"), typical)

    if not hardware.int8:
        return FrozenEncoder(weights, hardware.floats).to(hardware.device)
    layers = converted("encoder", base.stamp(), write, splits_runs=True)
    return FrozenEncoder(weights, torch.float32, layers)


def rating_decoder(base: BaseModel, hardware: Hardware, encoder: FrozenEncoder) -> FrozenDecoder:
    weights = base.tensors("decoder.", "lm_head.")

    def write(products: "Products") -> None:
        from nn.converted.t5 import write_decoder

        answers = [own.ids for own in map(base.tokenizer().encode, _TYPICAL_ANSWERS)]
        ends = FrozenDecoder(weights, encoder.words, torch.float32, Identity())
        typical = ends.inputs(encoder(_typical_ids(base)), answers)
        names, heads = block_names(weights, "decoder"), len(typical[1])
        blocks = (DecoderBlock(base.tensors(name), name, heads) for name in names)
        vocabulary = stacked(base.tensors("lm_head."), "lm_head")
        write_decoder(products, blocks, final_norm(weights, "decoder"), vocabulary, typical)

    if not hardware.int8:
        return FrozenDecoder(weights, encoder.words, hardware.floats).to(hardware.device)
    layers = converted("decoder", base.stamp(), write)  # on one thread, to spare a second copy
    return FrozenDecoder(weights, encoder.words, torch.float32, layers)


def pair_encoder(base: BaseModel, adapters: str, merged: Callable[[], Any]) -> PairEncoder:
    """At eight bits. `merged` loads the base model with those adapters in it."""

    def write(products: "Products") -> None:
        from nn.converted.bert import write_pooled

        question, _, passage = _TYPICAL_TEXT.partition("\n")
        write_pooled(products, merged(), base.tokenizer().encode(question, passage).ids)

    def encode(pairs: Sequence[TokenPair]) -> Tensor:
        runs = [[np.array([numbers], np.int64) for numbers in pair] for pair in pairs]
        return torch.cat(runtime.each(runs))[:, 0]

    runtime = converted("retriever", f"{base.stamp()} {adapters}", write)
    return encode


def reader_mixing(reader: Reader, weights: str) -> Runtime:
    def write(products: "Products") -> None:
        from nn.converted.reader import write_mixing

        write_mixing(products, reader)

    return converted("reader", weights, write, int8=False, splits_runs=True)


def label_encoder(base: BaseModel, hardware: Hardware) -> SentenceEncoder:
    """Its texts are too short for eight bits to be worth their noise."""
    if not hardware.int8:
        return partial(token_states, _bert(base, hardware.floats).to(hardware.device), TOKEN_LAYERS)
    write = partial(_write_states, base, TOKEN_LAYERS)
    return partial(_states, converted("labels", base.stamp(), write, int8=False), _BATCH)


def passage_encoder(base: BaseModel, hardware: Hardware) -> SentenceEncoder:
    """One text to a run, since its rounding would depend on the others."""
    if not hardware.int8:
        return partial(token_states, _bert(base, hardware.floats), TOKEN_LAYERS[-1:])
    write = partial(_write_states, base, TOKEN_LAYERS[-1:])
    return partial(_states, converted("passages", base.stamp(), write), 1)


def _states(runtime: Runtime, most: int, sequences: Sequences) -> list[Tensor]:
    """Only texts of one length share a run, so nothing is padded."""

    def length(number: int) -> int:
        return len(sequences[number])

    order = sorted(range(len(sequences)), key=length)
    alike = ([sequences[n] for n in numbers] for _, numbers in groupby(order, key=length))
    batches = [
        np.array(own[n : n + most], np.int64) for own in alike for n in range(0, len(own), most)
    ]
    states = runtime.each([(ids, np.zeros_like(ids)) for ids in batches])
    found = dict(zip(order, (text for batch in states for text in batch), strict=True))
    return [found[number] for number in range(len(sequences))]


def _write_states(base: BaseModel, layers: Sequence[int], products: "Products") -> None:
    from nn.converted.bert import write_states

    write_states(products, _bert(base, torch.float32), _typical_ids(base), layers)


def _bert(base: BaseModel, dtype: torch.dtype) -> Any:
    return base.network("BertModel", dtype=dtype, add_pooling_layer=False).requires_grad_(False)


def _typical_ids(base: BaseModel) -> list[int]:
    return base.tokenizer().encode(_TYPICAL_TEXT).ids
