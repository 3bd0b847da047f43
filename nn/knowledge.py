"""KT-NET's two layers (Yang et al. 2019), as a correction to the reader's answer pointers."""

import torch
from torch import Tensor
from torch.nn import Dropout, Linear, Module, ModuleList, Parameter
from torch_geometric.data import Data
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import scatter, softmax

from nn.tokens import WIDTH

CONCEPT_DIM = 100
BASES = ("wordnet", "nell")


class Integration(MessagePassing):  # type: ignore[misc]
    """kᵢ = Σⱼ αᵢⱼcⱼ + βᵢc̄, with αᵢⱼ ∝ exp(cⱼᵀW hᵢ) and βᵢ ∝ exp(c̄ᵀW hᵢ), all summing to 1."""

    def __init__(self, dim: int, concept_dim: int) -> None:
        super().__init__(flow="target_to_source")  # edges lead from a word to its concepts
        self.query = Linear(dim, concept_dim, bias=False)
        self.sentinel = Parameter(torch.randn(concept_dim) / concept_dim**0.5)

    def forward(self, h: Tensor, c: Tensor, edge_index: Tensor) -> tuple[Tensor, Tensor]:
        """[nodes, dim] and [nodes, concept_dim] to k and each edge's weight.

        A target with no vector is the sentinel, and a node with no edge gets k = 0.
        """
        c = torch.where(c.any(1, keepdim=True), c, self.sentinel)
        word, concept = edge_index
        weights = softmax((self.query(h)[word] * c[concept]).sum(1), word, num_nodes=len(h))
        return self.propagate(edge_index, c=c, weights=weights), weights

    def message(self, c_j: Tensor, weights: Tensor) -> Tensor:
        return weights[:, None] * c_j


class SelfMatching(Module):
    """rᵢⱼ = wᵀ[uᵢ, uⱼ, uᵢ⊙uⱼ], A = softmax(R), V = AU and, for indirect matches, V̄ = A²U."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.w = Parameter(torch.randn(3, dim) / dim)

    def forward(self, u: Tensor) -> Tensor:
        """[tokens, dim] to [tokens, 6 * dim]."""
        own, other, both = self.w
        attention = ((u @ own)[:, None] + u @ other + (u * both) @ u.T).softmax(1)
        v = attention @ u
        indirect = attention @ v
        return torch.cat([u, v, u - v, u * v, indirect, u - indirect], dim=1)


class KnowledgeLayers(Module):
    def __init__(self) -> None:
        super().__init__()
        dim = WIDTH + len(BASES) * CONCEPT_DIM
        self.integrations = ModuleList(Integration(WIDTH, CONCEPT_DIM) for _ in BASES)
        self.matching, self.dropout = SelfMatching(dim), Dropout(0.1)
        self.pointers = Linear(6 * dim, 2, bias=False)
        torch.nn.init.zeros_(self.pointers.weight)  # training starts from the plain reader

    def forward(self, tokens: Tensor, graph: Data) -> tuple[Tensor, Tensor]:
        """[2, tokens] to add to the start and end logits, and each edge's weight, or -1."""
        word, token = graph.covers
        h = scatter(tokens[token], word, dim_size=len(graph.x), reduce="mean")
        weights, parts = torch.full_like(graph.base, -1, dtype=tokens.dtype), [tokens]
        for base, integration in enumerate(self.integrations):
            own = graph.base == base
            k, weights[own] = integration(h, graph.x, graph.edge_index[:, own])
            parts.append(scatter(k[word], token, dim_size=len(tokens)))
        matched = self.matching(self.dropout(torch.cat(parts, dim=1)))
        return self.pointers(matched).T, weights
