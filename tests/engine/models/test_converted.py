"""The converted models against those in torch, and the cache that keeps them."""

import os
import shutil
import subprocess
import sys

import pytest
import torch
from torch.nn.functional import cosine_similarity
from torch.testing import assert_close

from engine.models import converted as conversion
from engine.models import frozen
from engine.models.base_models import PINNED
from engine.models.converted import converted
from engine.models.hardware import Hardware
from engine.models.text_models import TextModels
from engine.text.retrieve.pairs import encode_pairs
from kb.user_cache import cache_folder
from nn.sentence_encoder import meaning_of
from tests.nn.test_frozen_t5 import tiny_t5

FLOATS, CONVERTED = (Hardware(torch.device("cpu"), torch.float32, int8) for int8 in (False, True))
TEXTS = ["The lease was signed by Ingrid Aas.", "rent", "Who keeps the spare keys?", "mill"]


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("HOPGRAPH_CACHE", str(tmp_path / "cache"))
    return cache_folder("models")


class Tiny:
    def __init__(self):
        self.weights = tiny_t5().state_dict()

    def stamp(self):
        return "tiny"

    def tensors(self, *prefixes):
        return {name: own for name, own in self.weights.items() if name.startswith(prefixes)}

    def tokenizer(self):
        return self

    def encode(self, text):
        self.ids = [ord(letter) % 50 for letter in text]
        return type("Encoding", (), {"ids": self.ids})


def gap(ours, theirs):
    return float((ours - theirs).norm() / theirs.norm())


def t5_outputs(base, hardware, ids, answers):
    encoder = frozen.reading_encoder(base, hardware)
    return encoder(ids), frozen.rating_decoder(base, hardware, encoder)(encoder(ids), answers)


@pytest.mark.parametrize(("levels", "most"), [(None, 1e-5), (63, 0.05)])
@pytest.mark.parametrize(("length", "answers"), [(1, [1]), (200, [3, 1, 45, 3])])
def test_t5s_graphs_are_t5(cache, monkeypatch, levels, most, length, answers):
    monkeypatch.setattr(conversion, "_weight_levels", lambda: levels)
    base = Tiny()
    ids, *answers = (torch.randint(50, [size]).tolist() for size in (length, *answers))
    outputs = (t5_outputs(base, hardware, ids, answers) for hardware in (CONVERTED, FLOATS))
    assert max(map(gap, *outputs)) < most


def test_eight_bits_survive_the_real_checkpoints_outliers():
    texts = [f"Question: Who signed?\nContext: {TEXTS[0]}\nAnswer:", "Ingrid Aas", "the lease"]
    ids, *answers = (PINNED.reader.tokenizer().encode(text).ids for text in texts)
    outputs = (t5_outputs(PINNED.reader, own, ids, answers) for own in (CONVERTED, FLOATS))
    assert 0 < max(map(gap, *outputs)) < 0.1


def test_labels_get_the_same_vectors_and_passages_nearly():
    ids = [PINNED.parser.tokenizer().encode(text).ids for text in TEXTS]
    both = (CONVERTED, FLOATS)
    labels = (frozen.label_encoder(PINNED.parser, hardware)(ids) for hardware in both)
    assert_close(*labels, atol=1e-4, rtol=0)
    passages = (frozen.passage_encoder(PINNED.parser, hardware)(ids) for hardware in both)
    assert cosine_similarity(*(torch.stack([*map(meaning_of, p)]) for p in passages)).min() > 0.995


def test_a_pair_is_encoded_with_the_adapters_and_whatever_is_beside_it(monkeypatch):
    monkeypatch.setenv("HOPGRAPH_PRECISION", "int8")
    models, pairs = TextModels(), [("Who signed?", text) for text in TEXTS]
    networks = models.retriever, models.trainable_retriever().eval().requires_grad_(False)
    ours, theirs = (encode_pairs(own, models.retriever_tokenizer, pairs) for own in networks)
    assert gap(ours, theirs) < 0.08
    assert encode_pairs(models.retriever, models.retriever_tokenizer, pairs[1:2]).equal(ours[1:2])


def scaling(factor, made):
    def write(products):
        made.append(factor)
        products.graph.save(products(products.graph.floats("x", 3), factor * torch.eye(32)))

    return float(converted("scale", str(factor), write, int8=False)(torch.ones(1, 32))[0, 0])


def test_a_model_is_converted_once_and_only_the_latest_few_are_kept(cache):
    made = []
    assert [scaling(factor, made) for factor in (2, 2, 3, 2, 4, 5)] == [2, 2, 3, 2, 4, 5]
    assert made == [2, 3, 4, 5]
    assert len(list(cache.glob("scale/*/graph.onnx"))) == 3


def test_another_converter_does_not_use_this_ones_work(cache, monkeypatch):
    scaling(2, made := [])
    monkeypatch.setattr(conversion, "_converter", lambda: "upgraded")
    scaling(2, made)
    assert made == [2, 2]


@pytest.mark.parametrize("name", ["graph.onnx", "weights.bin"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 40)])
def test_a_damaged_model_is_converted_again(cache, capfd, name, damage):
    scaling(2, made := [])
    damage(next(cache.glob(f"scale/*/{name}")))
    assert (scaling(2, made), scaling(2, made), made) == (2, 2, [2, 2])
    assert capfd.readouterr().err == ""


def test_without_a_cache_it_says_so_and_still_works(cache, caplog):
    cache.parent.write_text("a file is in the way")
    assert scaling(2, []) == 2
    assert f"Cannot keep converted models in {cache}" in caplog.text


def test_a_model_in_use_outlives_its_cache(cache, monkeypatch):
    monkeypatch.setattr("engine.models.runtime.host_threads", lambda: 2)
    encoder = frozen.reading_encoder(Tiny(), CONVERTED)
    before = encoder([1, 2, 3])
    shutil.rmtree(cache)
    monkeypatch.setattr("engine.turns.is_crowded", lambda: True)
    monkeypatch.setattr("engine.turns.AT_ONCE", 2)
    assert encoder([1, 2, 3]).equal(before)


def test_the_runtime_reports_to_nobody():
    code = """
import os, sys
sys.addaudithook(lambda event, given: event == "import" and given[0] == "onnxruntime"
    and print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True) is None and os._exit(0))
import engine.models.runtime"""
    own = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=own).split() == [b"1"]


def test_the_readers_layers_give_what_they_do_in_torch(monkeypatch):
    monkeypatch.setenv("HOPGRAPH_PRECISION", "int8")
    models, random = TextModels(), torch.Generator().manual_seed(0)
    marks = torch.randint(2, [1, 90, 5], generator=random)
    inputs = torch.randn(1, 90, 768, generator=random), marks, torch.ones(1, 90, dtype=torch.bool)
    assert models.reader.converted
    assert_close(
        models.reader(*inputs), models.trainable_reader().eval()(*inputs), atol=1e-3, rtol=0
    )
