"""The encoder and the decoder against transformers' own T5."""

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration
from transformers.activations import ACT2FN, NewGELUActivation

from engine.models.base_models import PINNED
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder

# Given the exact GELU, transformers must agree to rounding. With its own, it must come close.
activations = pytest.mark.parametrize(("activation", "gap"), [("gelu", 1e-5), ("gelu_new", 1e-3)])


def tiny_t5(activation="gelu_new"):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "d_model": 64, "d_kv": 16, "d_ff": 96, "num_heads": 4}
    config = T5Config(**sizes, num_layers=2, feed_forward_proj="gated-gelu")
    config.decoder_start_token_id, config.scale_decoder_outputs = 0, False  # as in T5 1.1
    config.dense_act_fn = activation
    return T5ForConditionalGeneration(config).eval().requires_grad_(False)


def gaps(t5, ids, answers):
    """The relative errors of the encoder's states, and of the answers' log-likelihoods."""
    encoder = FrozenEncoder(t5.state_dict(), torch.float32)
    decoder = FrozenDecoder(t5.state_dict(), encoder.words, torch.float32)
    states, prompt = encoder(ids), torch.tensor([ids])
    likelihoods = [-t5(prompt, labels=torch.tensor([a])).loss * len(a) for a in answers]
    pairs = [
        (states, t5.encoder(prompt).last_hidden_state[0]),
        (decoder(states, answers), torch.stack(likelihoods)),
    ]
    return [float((ours - theirs).norm() / theirs.norm()) for ours, theirs in pairs]


@activations
@pytest.mark.parametrize(("length", "answers"), [(1, [1]), (9, [2, 2]), (200, [3, 1, 45, 3])])
def test_the_encoder_and_the_decoder_are_t5s(activation, gap, length, answers):
    t5 = tiny_t5(activation)
    ids, *answers = (torch.randint(50, [size]).tolist() for size in (length, *answers))
    assert max(gaps(t5, ids, answers)) < gap


@activations
def test_they_are_so_with_the_real_checkpoint_too(activation, gap):
    t5 = PINNED.reader.network("T5ForConditionalGeneration").requires_grad_(False)
    t5.config.scale_decoder_outputs = False  # transformers 5.0 takes it for the first T5
    for layer in [layer for layer in t5.modules() if hasattr(layer, "act")]:
        assert isinstance(layer.act, NewGELUActivation)
        layer.act = ACT2FN[activation]
    texts = ["Question: Who left?\nContext: Maria left at noon.\nAnswer:", "Maria", "at noon"]
    ids, *answers = (PINNED.reader.tokenizer().encode(text).ids for text in texts)
    assert max(gaps(t5, ids, answers)) < gap
