"""Each layer against its equation, written out densely."""

import pytest
import torch
from torch.nn.functional import gelu
from torch.testing import assert_close
from torch_geometric.data import Batch, Data

from nn.graph_scorer import NODE_FEATURES, GraphScorer, Mixing
from nn.path_retriever import PathState
from nn.sentence_encoder import MEANING
from nn.system2 import Propagation


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def test_the_path_state_is_linear_and_then_normalised():
    layer, h, w = PathState(torch.randn(4)), torch.randn(4), torch.randn(4)
    torch.nn.init.normal_(layer.mix.weight)
    a = layer.mix.weight @ torch.cat([h, w]) + layer.mix.bias
    assert_close(layer(h, w), layer.scale * a / a.norm())


def test_system2_averages_over_incoming_edges():
    layer, x = Propagation(3), torch.randn(4, 3)
    adjacency = torch.tensor([[0, 1, 1, 0], [0, 0, 1, 0], [0, 1, 0, 1], [0, 0, 0, 0.0]])
    normalised = adjacency / adjacency.sum(0).clamp(min=1)
    expected = gelu(x @ layer.own.weight.T + normalised.T @ gelu(x @ layer.message.weight.T))
    assert_close(layer(x, adjacency.nonzero().T), expected)


def chain(length):
    x = torch.randn(length, len(NODE_FEATURES))
    x[:, 0] = torch.arange(length) == 0
    one_way = torch.stack([torch.arange(length - 1), torch.arange(1, length)])
    return Data(
        x=x,
        meaning=torch.randn(length, MEANING) / 20,
        question=torch.randn(1, MEANING) / 20,
        prior=torch.zeros(1),
        edge_index=torch.cat([one_way, one_way.flip(0)], 1),
    )


def gated(step, summed, h):
    """h' = (1 - z) n + z h, where z and r are gates and n = tanh(W m + r U h), for messages m."""
    gru = step.rnn
    from_others = (summed @ step.weight[0] @ gru.weight_ih.T + gru.bias_ih).chunk(3, dim=1)
    from_itself = (h @ gru.weight_hh.T + gru.bias_hh).chunk(3, dim=1)
    r, z = (torch.sigmoid(from_others[n] + from_itself[n]) for n in (0, 1))
    return (1 - z) * torch.tanh(from_others[2] + r * from_itself[2]) + z * h


def ungated(step, summed, h):
    return torch.tanh(step.lin_rel(summed) + step.lin_root(h))


@pytest.mark.parametrize("mixing", Mixing)
def test_a_graphs_score_is_read_off_its_answer_node_after_six_steps(mixing):
    scorer, graph = GraphScorer(mixing).eval(), chain(5)
    graph.prior += 1.5
    adjacency = (torch.arange(5)[:, None] - torch.arange(5)).abs().eq(1).float()
    asked = scorer.question(graph.question * MEANING**0.5)
    labels = scorer.label(graph.meaning * MEANING**0.5)
    h = first = torch.tanh(scorer.start(torch.cat([graph.x, labels * asked / 2], dim=1)))
    for _ in range(0 if mixing == Mixing.POOLED else 6):
        h = (gated if mixing == Mixing.GATED else ungated)(scorer.step, adjacency @ h, h)
    vector = h.mean(0) if mixing == Mixing.POOLED else h[0]
    expected = 3 * scorer.score(torch.cat([first[0], vector])) + scorer.trust * 1.5
    assert_close(scorer(Batch.from_data_list([graph])), expected)


def test_a_thing_three_edges_away_reaches_the_score_and_other_graphs_do_not():
    scorer, graphs = GraphScorer().eval(), Batch.from_data_list([chain(7), chain(3)])
    graphs.x.requires_grad_()
    scorer(graphs)[0].backward()
    assert (graphs.x.grad.abs().sum(1) > 0).tolist() == [True] * 7 + [False] * 3
