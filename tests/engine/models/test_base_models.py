import re
from dataclasses import replace

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from engine.models.base_models import PINNED, HubModel
from engine.models.text_models import TextModels
from kb.errors import ModelError

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
MODEL = HubModel("nobody/nothing", "a" * 40, 1)


def holding(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name in files:
        (folder / name).write_text("cut sho")
    return folder


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Serves the files in `hub.files`, and notes the revisions asked for."""

    def download(_name, revision, **_):
        download.revisions.append(revision)
        return holding(tmp_path / "snapshot", download.files)

    download.files, download.revisions = FILES, []
    monkeypatch.delenv("HOPGRAPH_MODELS", raising=False)
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    return download


@pytest.mark.parametrize("model", PINNED, ids=PINNED._fields)
def test_each_base_model_is_pinned_to_a_commit(model):
    assert re.fullmatch("[0-9a-f]{40}", model.revision)


def test_a_cached_model_is_used_only_at_its_own_revision(monkeypatch):
    monkeypatch.delenv("HOPGRAPH_MODELS", raising=False)
    PINNED.parser.tokenizer()

    def refuse(name, revision, **_):
        raise OSError(f"no route to {revision}\nand a second line")

    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    assert PINNED.parser.tokenizer().encode("mill").tokens == ["[CLS]", "mill", "[SEP]"]
    with pytest.raises(ModelError, match=r"cannot download the model \S+-L6-v2: no route to b+$"):
        replace(PINNED.parser, revision="b" * 40).tokenizer()


@pytest.mark.parametrize("lost", FILES)
def test_a_download_that_lacks_a_file_names_it(hub, lost):
    hub.files = set(FILES) - {lost}
    with pytest.raises(ModelError, match=f"^the download of nobody/nothing has no {lost};.*$"):
        MODEL.tokenizer()
    assert hub.revisions == [MODEL.revision]


def test_a_folder_that_lacks_a_file_names_it_and_the_hub_is_not_asked(hub, monkeypatch, tmp_path):
    holding(tmp_path / MODEL.name, FILES[::2])
    monkeypatch.setenv("HOPGRAPH_MODELS", str(tmp_path))
    with pytest.raises(ModelError, match=r"nothing has no tokenizer\.json$"):
        MODEL.tensors("")
    assert not hub.revisions


@pytest.mark.parametrize(
    "use", [HubModel.tokenizer, lambda m: m.tensors(""), lambda m: m.network("BertModel")]
)
def test_a_damaged_file_gives_one_line(hub, use):
    with pytest.raises(ModelError, match=r"^cannot load nobody/nothing from .*snapshot.*$"):
        use(MODEL)


def test_any_base_model_will_do_but_weights_load_only_onto_their_own(monkeypatch):
    class Tiny:
        name = "tiny"

        def tensors(self, *_):
            sizes = {"vocab_size": 9, "d_model": 8, "d_kv": 4, "d_ff": 8, "num_heads": 2}
            config = T5Config(**sizes, num_layers=1, feed_forward_proj="gated-gelu")
            return T5ForConditionalGeneration(config).state_dict()

    monkeypatch.setenv("HOPGRAPH_PRECISION", "fp32")
    models = TextModels(bases=PINNED._replace(reader=Tiny()))
    assert models.encoder([1, 2, 3]).shape == torch.Size([3, 8])
    with pytest.raises(ModelError, match="expected hopgraph's reader weights for tiny"):
        models.trainable_reader()
