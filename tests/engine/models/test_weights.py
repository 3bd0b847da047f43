"""Weights are saved with the names of the features that they read."""

import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch.nn import Sequential
from torch.testing import assert_close

from engine.models.text_models import TextModels
from engine.models.weights import Stored, load_weights, save_weights, write_stored
from kb.errors import ModelError
from nn.features import AddedHead, FeatureLinear, Features
from nn.system2 import NODE_FEATURES


def network(names):
    return Sequential(FeatureLinear(Features("probe", own=names), 3, learned=2))


def loaded(saved, names, folder):
    save_weights(saved, "probe", "base", folder)
    load_weights(fresh := network(names), "probe", "base", folder / "probe.safetensors")
    return fresh


def stated_in(path):
    with safe_open(path, "pt") as file:
        return file.metadata()


@pytest.fixture
def system2(tmp_path):
    models = TextModels()
    models.save(models.trainable_system2(), "system2", tmp_path)
    return tmp_path / "system2.safetensors"


def test_a_file_states_its_format_and_its_features(system2):
    stated = stated_in(system2)
    assert stated["hopgraph_format"] == "2"
    assert json.loads(stated["features"]) == {"cognitive node": NODE_FEATURES.names}


@given(kept=st.sets(st.integers(0, 5), min_size=1).map(sorted))
def test_a_network_that_has_gained_features_does_what_the_old_one_did(kept, tmp_path_factory):
    torch.manual_seed(0)
    old, x = network(["abcdef"[n] for n in kept]), torch.randn(4, 8)
    grown = loaded(old, "abcdef", tmp_path_factory.mktemp("weights"))
    assert_close(grown(x), old(x[:, [*kept, 6, 7]]))


def test_a_head_that_the_file_lacks_says_nothing(tmp_path):
    save_weights(network("ab"), "probe", "base", tmp_path)
    grown = network("ab").append(AddedHead(3, 1))
    torch.nn.init.ones_(grown[1].weight)
    load_weights(grown, "probe", "base", tmp_path / "probe.safetensors")
    assert grown(torch.ones(1, 4)).item() == 0


@pytest.mark.parametrize(
    ("names", "cause"), [("abx", r"'own\.c'"), ("ab", r"'own\.c'"), ("acb", "another order")]
)
def test_features_that_were_renamed_dropped_or_moved_are_refused(tmp_path, names, cause):
    with pytest.raises(ModelError, match=cause):
        loaded(network("abc"), names, tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"features": json.dumps({"cognitive node": NODE_FEATURES.names[1:]})}, "should be"),
        ({"features": json.dumps({"cognitive node": NODE_FEATURES.names[::-1]})}, "another order"),
        ({"features": "{}"}, "does not name its cognitive node features"),
        ({"features": "[1"}, "cannot read"),
        ({"features": '{"cognitive node": 1}'}, "cannot read"),
        ({"hopgraph_format": "3", "features": "?"}, "upgrade hopgraph"),
        ({"base": "other/model"}, "for google/flan-t5-base"),
    ],
)
def test_a_file_that_does_not_match_gets_one_line(system2, change, cause):
    tensors = {key: tensor.clone() for key, tensor in load_file(system2).items()}
    save_file(tensors, system2, stated_in(system2) | change)
    with pytest.raises(ModelError, match=f"^.*{cause}.*$") as refusal:
        TextModels(system2.parent).trainable_system2()
    assert str(system2) in str(refusal.value)


def test_whoever_may_read_other_new_files_may_read_new_weights(tmp_path):
    write_stored(Stored({"bias": torch.zeros(1)}, {}), "reader", "base", tmp_path)
    (other := tmp_path / "other").touch()
    assert (tmp_path / "reader.safetensors").stat().st_mode == other.stat().st_mode
