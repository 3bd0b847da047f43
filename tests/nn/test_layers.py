"""Each layer against its equation, written out densely."""

import pytest
import torch
from torch.nn.functional import gelu
from torch.testing import assert_close
from torch_geometric.data import Batch, Data

from nn.graph_scorer import NODE_FEATURES, GraphScorer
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
    x = torch.randn(length, NODE_FEATURES)
    x[:, 0] = torch.arange(length) == 0
    one_way = torch.stack([torch.arange(length - 1), torch.arange(1, length)])
    return Data(
        x=x,
        meaning=torch.randn(length, MEANING) / 20,
        question=torch.randn(1, MEANING) / 20,
        prior=torch.zeros(1),
        edge_index=torch.cat([one_way, one_way.flip(0)], 1),
    )


def test_a_gated_step_is_a_gru_over_the_sum_of_neighbours():
    step, graph, h = GraphScorer().step, chain(3), torch.randn(3, 48)
    adjacency = torch.tensor([[0, 1, 0], [1, 0, 1], [0, 1, 0.0]])
    assert_close(step(h, graph.edge_index), step.rnn(adjacency @ h @ step.weight[0], h))


def test_a_thing_three_edges_away_reaches_the_score_and_other_graphs_do_not():
    scorer, graphs = GraphScorer().eval(), Batch.from_data_list([chain(7), chain(3)])
    graphs.x.requires_grad_()
    scorer(graphs)[0].backward()
    assert (graphs.x.grad.abs().sum(1) > 0).tolist() == [True] * 7 + [False] * 3
