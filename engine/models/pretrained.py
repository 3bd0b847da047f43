"""Base models, from the Hugging Face cache, the hub or a folder."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from huggingface_hub import snapshot_download, try_to_load_from_cache
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from kb.errors import InputError, ModelError
from nn.int8 import uses_avx512

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
_log = logging.getLogger("hopgraph")

# oneDNN keeps a kernel for each shape, and every prompt has a new one. Its usual 1,024 take 0.6 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "128")  # torch's own cache of the same kernels


@dataclass(frozen=True)
class BaseModel:
    name: str
    megabytes: int

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder() / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a document's "</s>" or "[SEP]" is only text
        return tokenizer

    def load(self, architecture: Any, **options: Any) -> Any:
        folder = self.folder()
        transformers.logging.set_verbosity_error()  # a head that goes unused is no cause for alarm
        transformers.logging.disable_progress_bar()
        try:
            return architecture.from_pretrained(folder, use_safetensors=True, **options)
        except Exception as error:  # safetensors and transformers share no base class
            raise ModelError(f"cannot load {self.name} from {folder}: {_gist(error)}") from error

    def tensors(self, *prefixes: str) -> dict[str, torch.Tensor]:
        """Those whose names begin with one of the prefixes. The others are never read."""
        path = self.folder() / _FILES[-1]
        try:
            with safe_open(path, "pt") as file:
                names = file.keys()
                return {name: file.get_tensor(name) for name in names if name.startswith(prefixes)}
        except (OSError, SafetensorError) as error:
            raise ModelError(f"cannot load {self.name} from {path}: {_gist(error)}") from error

    def folder(self) -> Path:
        """A model that is on disk already is used without asking the network."""
        if root := os.environ.get("HOPGRAPH_MODELS"):
            folder = Path(root, self.name)
            if missing := [file for file in _FILES if not (folder / file).is_file()]:
                raise ModelError(f"$HOPGRAPH_MODELS is set, but {folder} has no {missing[0]}")
            return folder
        cached = [try_to_load_from_cache(self.name, file) for file in _FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        _log.warning("Downloading %s (%d MB). This happens once.", self.name, self.megabytes)
        try:
            folder = Path(snapshot_download(self.name, allow_patterns=_FILES))
            (folder / _FILES[-1]).stat()  # offline, the hub's client returns a partial folder
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise ModelError(f"cannot download the model {self.name}: {_gist(error)}") from error
        return folder


READER_BASE = BaseModel("google/flan-t5-base", 990)
RETRIEVER_BASE = BaseModel("cross-encoder/ms-marco-MiniLM-L6-v2", 91)
PARSER_BASE = BaseModel("sentence-transformers/all-MiniLM-L6-v2", 91)


def choose_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"cannot use the device {name!r}: {_gist(error)}") from error


class Precision(NamedTuple):
    floats: torch.dtype
    int8: bool = False  # for the large encoder's matrix products; the small ones gain nothing


def choose_precision(device: torch.device) -> Precision:
    """bfloat16 is three times as fast where the CPU has it, and far slower where it has not."""
    if device.type != "cpu":
        return Precision(torch.float32)
    has_bfloat16 = uses_avx512() and torch.cpu._is_avx512_bf16_supported()
    fastest = torch.bfloat16 if has_bfloat16 else torch.float32
    known = {
        "fp32": Precision(torch.float32),
        "bf16": Precision(torch.bfloat16),
        "int8": Precision(fastest, int8=True),
        "int8-fp32": Precision(torch.float32, int8=True),
    }
    default = "int8" if torch.cpu._is_avx2_supported() else "fp32"
    name = os.environ.get("HOPGRAPH_PRECISION") or default
    if name not in known:
        raise InputError(f"$HOPGRAPH_PRECISION must be one of {', '.join(known)}, not {name!r}")
    return known[name]


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
