"""The encoder and the decoder against transformers' own T5, and eight bits against floats."""

import pytest
import torch
from torch.nn.functional import cosine_similarity
from torch.testing import assert_close
from transformers import T5Config, T5ForConditionalGeneration

from nn.cpu import has_avx2
from nn.frozen_decoder import FrozenDecoder
from nn.frozen_encoder import FrozenEncoder
from nn.int8 import Int8Linear

needs_avx2 = pytest.mark.skipif(not has_avx2(), reason="eight bits need AVX2")


@pytest.fixture
def t5():
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "d_model": 64, "d_kv": 16, "d_ff": 96, "num_heads": 4}
    config = T5Config(**sizes, num_layers=2, feed_forward_proj="gated-gelu")
    config.decoder_start_token_id, config.scale_decoder_outputs = 0, False  # as in T5 1.1
    return T5ForConditionalGeneration(config).eval().requires_grad_(False)


@pytest.mark.parametrize("length", [1, 9, 200])
def test_the_encoder_is_t5(t5, length):
    ids = torch.randint(50, [length])
    ours = FrozenEncoder(t5.state_dict(), torch.float32)(ids.tolist())
    assert_close(ours, t5.encoder(ids[None]).last_hidden_state[0], atol=5e-3, rtol=0)


@pytest.mark.parametrize("lengths", [[1], [3, 1, 45, 3]])
def test_the_decoder_rates_each_answer_as_t5_would_rate_it_alone(t5, lengths):
    ids, answers = torch.randint(50, [30]), [torch.randint(50, [n]) for n in lengths]
    encoder = FrozenEncoder(t5.state_dict(), torch.float32)
    decoder = FrozenDecoder(t5.state_dict(), encoder.words, torch.float32)
    ours = decoder(encoder(ids.tolist()), [answer.tolist() for answer in answers])
    theirs = [-t5(ids[None], labels=answer[None]).loss * len(answer) for answer in answers]
    assert_close(ours, torch.stack(theirs), atol=0.01, rtol=1e-3)


@needs_avx2
def test_eight_bits_barely_change_the_encoder(t5):
    ids, exact = torch.randint(50, [40]).tolist(), FrozenEncoder(t5.state_dict(), torch.float32)
    rounded = FrozenEncoder(t5.state_dict(), torch.float32, int8_for=range(30))
    assert 0.99 < cosine_similarity(rounded(ids), exact(ids)).min() < 1


@needs_avx2
def test_eight_bits_survive_outliers():
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(64, 32, bias=False).requires_grad_(False), torch.randn(20, 64)
    x[:, 5] *= 30
    x[3] *= 1000
    assert cosine_similarity(Int8Linear(layer, x[4:])(x), layer(x)).min() > 0.995
