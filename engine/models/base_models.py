"""The frozen models that the networks are built on, from the Hugging Face hub or a folder."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import huggingface_hub as hub
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from engine.models.host import quiet_loading
from kb.errors import ModelError, gist

_FILES = _CONFIG, _TOKENIZER, _TENSORS = "config.json", "tokenizer.json", "model.safetensors"
_log = logging.getLogger("hopgraph")


class BaseModel(Protocol):
    """All that the engine asks of a base model. Each method may raise a `ModelError`."""

    @property
    def name(self) -> str:
        """Trained weights state it, and load onto no other model."""

    def tokenizer(self) -> Tokenizer:
        """A new one, which neither pads nor truncates."""

    def stamp(self) -> str:
        """Changes whenever its tensors do."""

    def network(self, architecture: str, **options: Any) -> Any:
        """The model as the class of that name in transformers."""

    def tensors(self, *prefixes: str) -> dict[str, Tensor]:
        """Those whose names begin with one of the prefixes."""


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str  # a commit, since weights trained on one version mean nothing on another
    megabytes: int

    def tokenizer(self) -> Tokenizer:
        with self._reading(_TOKENIZER) as path:
            tokenizer = Tokenizer.from_file(str(path))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a document's "</s>" or "[SEP]" is only text
        return tokenizer

    def stamp(self) -> str:
        with self._reading(_TENSORS) as path:
            return f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}"

    def network(self, architecture: str, **options: Any) -> Any:
        import transformers  # it takes seconds, and a converted model does without it

        with self._reading() as folder, quiet_loading():
            loader = getattr(transformers, architecture)
            return loader.from_pretrained(folder, use_safetensors=True, **options)

    def tensors(self, *prefixes: str) -> dict[str, Tensor]:
        with self._reading(_TENSORS) as path, safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names if name.startswith(prefixes)}

    @contextmanager
    def _reading(self, file: str = "") -> Iterator[Path]:
        path = self._folder() / file
        try:
            yield path
        except Exception as error:  # the three libraries share no other base class
            raise ModelError(f"cannot load {self.name} from {path}: {gist(error)}") from error

    def _folder(self) -> Path:
        """A model that is on disk already is used without asking the network."""
        if root := os.environ.get("HOPGRAPH_MODELS"):
            folder = Path(root, self.name)
            if missing := _missing(folder):
                raise ModelError(f"$HOPGRAPH_MODELS is set, but {folder} has no {missing}")
            return folder
        config = hub.try_to_load_from_cache(self.name, _CONFIG, revision=self.revision)
        if isinstance(config, str) and not _missing(Path(config).parent):
            return Path(config).parent
        return self._download()

    def _download(self) -> Path:
        _log.warning("Downloading %s (%d MB). This happens once.", self.name, self.megabytes)
        try:
            found = hub.snapshot_download(
                self.name, revision=self.revision, allow_patterns=[*_FILES]
            )
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise ModelError(f"cannot download the model {self.name}: {gist(error)}") from error
        if missing := _missing(Path(found)):  # offline, the client returns whatever it has
            raise ModelError(
                f"the download of {self.name} has no {missing}; try again with the hub in reach, "
                "or set $HOPGRAPH_MODELS to a folder with a whole copy"
            )
        return Path(found)


class BaseModels(NamedTuple):
    reader: BaseModel
    retriever: BaseModel
    parser: BaseModel


PINNED = BaseModels(
    reader=HubModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 990),
    retriever=HubModel(
        "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", 91
    ),
    parser=HubModel(
        "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91
    ),
)


def _missing(folder: Path) -> str:
    return " or ".join(file for file in _FILES if not (folder / file).is_file())
