"""The networks of the text route, each loaded when it is first needed."""

from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import Module

from engine.models.base_models import PINNED, BaseModel, BaseModels
from engine.models.concept_tables import ConceptBase, ConceptTable
from engine.models.frozen import pair_encoder, rating_decoder, reader_mixing, reading_encoder
from engine.models.hardware import choose_hardware
from engine.models.host import loaded_once
from engine.models.weights import find_weights, load_weights, save_weights
from engine.settings import Knowledge
from kb.concepts.nell import Nell
from kb.concepts.wordnet import WordNet
from kb.errors import ModelError
from nn.chain_judge import ChainJudge
from nn.confidence import Confidence
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder
from nn.knowledge import BASES, KnowledgeLayers
from nn.path_retriever import AdaptedRetriever, PathRetriever
from nn.planner import Planner
from nn.reader import Reader
from nn.splitter import Splitter
from nn.system2 import System2

Network = TypeVar("Network", bound=Module)


class TextModels:
    def __init__(
        self, weights: Path | None = None, device: str = "cpu", bases: BaseModels = PINNED
    ) -> None:
        self.hardware = choose_hardware(device)
        self.device, self.precision = self.hardware.device, self.hardware.floats
        self._weights, self._bases = weights, bases
        self._concept_bases: dict[str, ConceptBase] = {}

    @loaded_once
    def retriever(self) -> PathRetriever:
        if not self.hardware.int8:
            return self.trainable_retriever().merged(self.precision)
        base, path = self._bases.retriever, find_weights("retriever", self._weights)
        encode = pair_encoder(
            base,
            self._digest("retriever"),
            lambda: self.trainable_retriever().merged(torch.float32).encoder,
        )
        [first_state] = base.tensors("classifier.weight").values()
        network = PathRetriever(encode, first_state[0])
        load_weights(network, "retriever", base.name, path, but="encoder.")
        return network.eval().requires_grad_(False)

    @cached_property
    def retriever_tokenizer(self) -> Tokenizer:
        return self._bases.retriever.tokenizer()

    @loaded_once
    def encoder(self) -> FrozenEncoder:
        return reading_encoder(self._bases.reader, self.hardware)

    @loaded_once
    def decoder(self) -> FrozenDecoder:
        return rating_decoder(self._bases.reader, self.hardware, self.encoder)

    @cached_property
    def reader_tokenizer(self) -> Tokenizer:
        return self._bases.reader.tokenizer()

    @loaded_once
    def reader(self) -> Reader:
        network = self.trainable_reader().eval().requires_grad_(False)
        if self.hardware.int8:
            network.converted = reader_mixing(network, self._digest("reader"))
        return network

    @loaded_once
    def system2(self) -> System2:
        return self.trainable_system2().eval().requires_grad_(False)

    @loaded_once
    def splitter(self) -> Splitter:
        return self.trainable_splitter().eval().requires_grad_(False)

    @loaded_once
    def chains(self) -> ChainJudge:
        return self.trainable_chains().eval().requires_grad_(False)

    @loaded_once
    def planner(self) -> Planner:
        return self.trainable_planner().eval().requires_grad_(False)

    @loaded_once
    def knowledge(self) -> KnowledgeLayers:
        return self.trainable_knowledge().eval().requires_grad_(False)

    @loaded_once
    def confidence(self) -> Confidence:
        return self.trainable_confidence().eval().requires_grad_(False)

    def concept_bases(self, wanted: Knowledge) -> dict[str, ConceptBase]:
        built = [name for name in BASES if find_weights(name, self._weights).exists()]
        if wanted == Knowledge.NELL and wanted not in built:
            raise ModelError("NELL's table does not ship: `hopgraph train nell` builds it")
        return {name: self.concept_base(name) for name in built if wanted in (name, Knowledge.ALL)}

    def concept_base(self, name: str) -> ConceptBase:
        if name not in self._concept_bases:
            table = ConceptTable.load(name, find_weights(name, self._weights))
            lexicon = Nell(**table.lexicon) if name == Knowledge.NELL else WordNet()
            self._concept_bases[name] = ConceptBase(lexicon, table)
        return self._concept_bases[name]

    def fingerprint(self, *others: str) -> str:
        """Changes whenever a search would go differently, or one of the other networks would."""
        files = (find_weights(name, self._weights) for name in ("retriever", "reader", *others))
        tensors = (tensor for file in files for _, tensor in sorted(load_file(file).items()))
        return sha256(b"".join(tensor.numpy().tobytes() for tensor in tensors)).hexdigest()

    def trainable_retriever(self, from_scratch: bool = False) -> AdaptedRetriever:
        network = AdaptedRetriever(self._bases.retriever.network("BertForSequenceClassification"))
        return self._ready(network, "retriever", from_scratch)

    def trainable_reader(self, from_scratch: bool = False) -> Reader:
        return self._ready(Reader(self.encoder.dim), "reader", from_scratch)

    def trainable_system2(self, from_scratch: bool = False) -> System2:
        return self._ready(System2(), "system2", from_scratch).cpu()  # it is tiny

    def trainable_splitter(self, from_scratch: bool = False) -> Splitter:
        return self._ready(Splitter(self.encoder.dim), "splitter", from_scratch).cpu()

    def trainable_chains(self, from_scratch: bool = False) -> ChainJudge:
        return self._ready(ChainJudge(), "chains", from_scratch).cpu()

    def trainable_planner(self, from_scratch: bool = False) -> Planner:
        return self._ready(Planner(self.encoder.dim), "planner", from_scratch).cpu()

    def trainable_knowledge(self, from_scratch: bool = False) -> KnowledgeLayers:
        return self._ready(KnowledgeLayers(), "knowledge", from_scratch)

    def trainable_confidence(self, from_scratch: bool = False) -> Confidence:
        return self._ready(Confidence(), "confidence", from_scratch).cpu()

    def save(self, network: Module, name: str, folder: Path) -> None:
        save_weights(network, name, self._base_of(name).name, folder)

    def _ready(self, network: Network, name: str, from_scratch: bool) -> Network:
        if not from_scratch:
            load_weights(network, name, self._base_of(name).name, find_weights(name, self._weights))
        return network.to(self.device)

    def _digest(self, name: str) -> str:
        return sha256(find_weights(name, self._weights).read_bytes()).hexdigest()

    def _base_of(self, network: str) -> BaseModel:
        return self._bases.retriever if network == "retriever" else self._bases.reader
