"""The networks of the text route, each loaded when it is first needed."""

from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import Module
from transformers import BertForSequenceClassification

from engine.models.base_models import PINNED, BaseModel, BaseModels
from engine.models.concept_tables import ConceptBase, ConceptTable
from engine.models.hardware import choose_device, choose_precision
from engine.models.weights import find_weights, load_weights, save_weights
from engine.settings import Knowledge
from kb.concepts.nell import Nell
from kb.concepts.wordnet import WordNet
from kb.errors import ModelError
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder
from nn.knowledge import BASES, KnowledgeLayers
from nn.path_retriever import PathRetriever
from nn.reader import Reader
from nn.system2 import System2

Network = TypeVar("Network", bound=Module)
_TYPICAL_PROMPT = (
    "Question: In which year did the builder of the Arden Bridge retire?\n"
    "Context: Arden Bridge: The Arden Bridge is a 412 m (1,352 ft) railway crossing, built by "
    'Mara Voss in 1908. Mara Voss: Voss (born 3 May 1871), known as "the iron lady of the north", '
    "was a Danish engineer. She left the firm in 1936 and wrote two books.\nAnswer:"
)


class TextModels:
    def __init__(
        self, weights: Path | None = None, device: str = "cpu", bases: BaseModels = PINNED
    ) -> None:
        self.device = choose_device(device)
        self.precision, self._int8 = choose_precision(self.device)
        self._weights, self._bases = weights, bases
        self._concept_bases: dict[str, ConceptBase] = {}

    @cached_property
    def retriever(self) -> PathRetriever:
        network = self.trainable_retriever()
        network.merge_adapters(self.precision)
        return network.eval().requires_grad_(False)

    @cached_property
    def retriever_tokenizer(self) -> Tokenizer:
        return self._bases.retriever.tokenizer()

    @cached_property
    def encoder(self) -> FrozenEncoder:
        typical = self.reader_tokenizer.encode(_TYPICAL_PROMPT).ids if self._int8 else ()
        weights = self._bases.reader.tensors("shared.", "encoder.")
        return FrozenEncoder(weights, self.precision, int8_for=typical).to(self.device)

    @cached_property
    def decoder(self) -> FrozenDecoder:
        """Never at eight bits: on its few tokens that saves less time than it takes to load."""
        weights = self._bases.reader.tensors("decoder.", "lm_head.")
        return FrozenDecoder(weights, self.encoder.words, self.precision).to(self.device)

    @cached_property
    def reader_tokenizer(self) -> Tokenizer:
        return self._bases.reader.tokenizer()

    @cached_property
    def reader(self) -> Reader:
        return self.trainable_reader().eval().requires_grad_(False)

    @cached_property
    def system2(self) -> System2:
        return self.trainable_system2().eval().requires_grad_(False)

    @cached_property
    def knowledge(self) -> KnowledgeLayers:
        return self.trainable_knowledge().eval().requires_grad_(False)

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

    def fingerprint(self) -> str:
        """Changes whenever a search would go differently."""
        files = (find_weights(name, self._weights) for name in ("retriever", "reader"))
        tensors = (tensor for file in files for _, tensor in sorted(load_file(file).items()))
        return sha256(b"".join(tensor.numpy().tobytes() for tensor in tensors)).hexdigest()

    def trainable_retriever(self, from_scratch: bool = False) -> PathRetriever:
        network = PathRetriever(self._bases.retriever.network(BertForSequenceClassification))
        return self._ready(network, "retriever", from_scratch)

    def trainable_reader(self, from_scratch: bool = False) -> Reader:
        return self._ready(Reader(self.encoder.dim), "reader", from_scratch)

    def trainable_system2(self, from_scratch: bool = False) -> System2:
        return self._ready(System2(), "system2", from_scratch).cpu()  # it is tiny

    def trainable_knowledge(self, from_scratch: bool = False) -> KnowledgeLayers:
        return self._ready(KnowledgeLayers(), "knowledge", from_scratch)

    def save(self, network: Module, name: str, folder: Path) -> None:
        save_weights(network, name, self._base_of(name).name, folder)

    def _ready(self, network: Network, name: str, from_scratch: bool) -> Network:
        if not from_scratch:
            load_weights(network, name, self._base_of(name).name, find_weights(name, self._weights))
        return network.to(self.device)

    def _base_of(self, network: str) -> BaseModel:
        return self._bases.retriever if network == "retriever" else self._bases.reader
