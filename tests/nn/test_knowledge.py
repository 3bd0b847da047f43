import torch
from torch.testing import assert_close

from nn.knowledge import Integration, SelfMatching


def test_integration_matches_its_equation():
    torch.manual_seed(0)
    layer, h, c = Integration(5, 3), torch.randn(6, 5), torch.randn(6, 3)
    c[5] = 0  # the sentinel's node
    meanings = {0: [3, 4], 1: [4]}  # word 2 has no concept
    edges = torch.tensor([(word, node) for word, own in meanings.items() for node in (*own, 5)]).T
    k, weights = layer(h, c, edges)
    for word, own in meanings.items():
        vectors = torch.cat([c[own], layer.sentinel[None]])
        attention = (vectors @ layer.query.weight @ h[word]).softmax(0)
        assert_close(weights[edges[0] == word], attention)
        assert_close(k[word], attention @ vectors)
    assert not k[2].any()


def test_self_matching_matches_its_equation():
    torch.manual_seed(0)
    layer, u = SelfMatching(3), torch.randn(4, 3)
    r = torch.stack([layer.w.flatten() @ torch.cat([a, b, a * b]) for a in u for b in u])
    attention = r.view(4, 4).softmax(1)
    v, indirect = attention @ u, attention.matrix_power(2) @ u
    assert_close(layer(u), torch.cat([u, v, u - v, u * v, indirect, u - indirect], dim=1))
