"""Links a question's words to columns and values, and proposes the next action of a plan."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import (
    GELU,
    GRU,
    Dropout,
    LayerNorm,
    Linear,
    Module,
    ModuleList,
    MultiheadAttention,
    Parameter,
    Sequential,
)

from graphs.semantic.plans import Verb
from graphs.semantic.structure import Function, Sign
from nn.features import FeatureLinear, Features
from nn.sentence_encoder import MEANING

KEYWORDS = (*Verb, *Function, *Sign)
NODES = Features(
    "planned node",
    word="exists is_first is_stop is_quoted is_capitalised is_number in_label in_cell".split(),
    column=(
        "exists is_rows is_date is_number is_text is_thing is_unique is_first is_mixed is_child "
        "is_parent variety is_small label_said is_label_whole is_best_label likeness has_cell "
        "has_part has_number is_table_said is_alone said_beside_table cell_beside_label"
    ).split(),
)
# How the second of two nodes stands to the first.
PAIRS = Features(
    "planned pair",
    word="before_2 before_1 after_1 after_2 is_later nearness same_stem".split(),
    match="stem phrase prefix likeness word_likeness whole part alike number table".split(),
    matched="stem phrase prefix likeness word_likeness whole part alike number table".split(),
    column=(
        "is_self same_table is_own_rows is_own_column refers_to referred_by in_parent_table "
        "in_child_table two_keys_away is_joinable same_label"
    ).split(),
)
CONSTANTS = Features(
    "constant",
    found="whole part alike unsaid words number date".split(),
    said=(
        "fit length is_verbatim is_quoted is_capitalised is_stop is_inside_longer beside_label"
    ).split(),
    value="has_column rows is_zero is_one is_two is_year".split(),
)
_WIDTH, _RELATION, _HEADS, _LAYERS, _DROPOUT = 128, 16, 4, 3, 0.15


class Situation(NamedTuple):
    """A batch of questions with their tables. The nodes are the words, and then the columns."""

    states: Tensor  # [questions, nodes, frozen]: from the encoder, which read both together
    meanings: Tensor  # [questions, nodes, 2, MEANING]: of its own label, and of a column's values
    nodes: Tensor  # [questions, nodes, NODES]
    pairs: Tensor  # [questions, nodes, nodes, PAIRS]
    spans: Tensor  # [questions, constants, nodes]: a constant's words
    owners: Tensor  # [questions, constants, nodes]: its column, if it has one
    constants: Tensor  # [questions, constants, CONSTANTS]


class Understood(NamedTuple):
    situation: Situation
    nodes: Tensor  # [questions, nodes, width]
    choices: Tensor  # [questions, keywords + nodes + constants, width]


class RelationalLayer(Module):
    """Self-attention that knows how two nodes are related (Shaw et al. 2018; Wang et al. 2020)."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.project = LayerNorm(_WIDTH), Linear(_WIDTH, 3 * _WIDTH)
        self.ask = Linear(_WIDTH, _HEADS * _RELATION)
        self.out = Sequential(Linear(_WIDTH + _HEADS * _RELATION, _WIDTH), Dropout(_DROPOUT))
        self.feed = _feed_forward()

    def forward(self, x: Tensor, relations: Tensor, absent: Tensor) -> Tensor:
        """eᵢⱼ = qᵢ·kⱼ + aᵢ·rᵢⱼ, and node i gathers Σⱼ αᵢⱼ [vⱼ; rᵢⱼ]."""
        normed, shape = self.norm(x), (*x.shape[:2], _HEADS, -1)
        q, k, v = (part.view(shape).transpose(1, 2) for part in self.project(normed).chunk(3, -1))
        related = self.ask(normed).view(shape) @ relations.transpose(2, 3)  # [b, i, head, j]
        logits = (q @ k.transpose(2, 3) / q.shape[-1] ** 0.5).transpose(1, 2) + related
        weights = logits.masked_fill(absent[:, None, None], -1e4).softmax(-1)
        gathered = torch.cat(
            [(weights.transpose(1, 2) @ v).transpose(1, 2), weights @ relations], -1
        )
        x = x + self.out(gathered.flatten(2))
        changed: Tensor = x + self.feed(x)
        return changed


class Glance(Module):
    """Each step of a plan looks back at the nodes."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.drop = LayerNorm(_WIDTH), Dropout(_DROPOUT)
        self.attend = MultiheadAttention(_WIDTH, 4, batch_first=True)
        self.feed = _feed_forward()

    def forward(self, x: Tensor, nodes: Tensor, absent: Tensor) -> Tensor:
        x = x + self.drop(self.attend(self.norm(x), nodes, nodes, absent, need_weights=False)[0])
        changed: Tensor = x + self.feed(x)
        return changed


class Proposer(Module):
    """Columns are known only by their words and their keys, so any table can be asked."""

    def __init__(self, frozen: int) -> None:
        super().__init__()
        self.state = Sequential(LayerNorm(frozen), Dropout(0.25), Linear(frozen, _WIDTH))
        self.meaning = Sequential(Dropout(0.25), Linear(2 * MEANING, _WIDTH))
        self.node = FeatureLinear(NODES, _WIDTH)
        self.relation = FeatureLinear(PAIRS, _RELATION)
        self.layers = ModuleList(RelationalLayer() for _ in range(_LAYERS))
        self.norm, self.last_norm = LayerNorm(_WIDTH), LayerNorm(_WIDTH)
        self.keywords = Parameter(torch.randn(len(KEYWORDS), _WIDTH))
        self.constant = Sequential(
            FeatureLinear(CONSTANTS, _WIDTH, learned=2 * _WIDTH),
            GELU(),
            Linear(_WIDTH, _WIDTH),
            LayerNorm(_WIDTH),
        )
        self.remember = GRU(_WIDTH, _WIDTH, batch_first=True)
        self.glances = ModuleList(Glance() for _ in range(2))
        self.drop = Dropout(_DROPOUT)
        self.point = Linear(_WIDTH, 2 * _WIDTH + len(PAIRS) + 2)
        self.link = FeatureLinear(PAIRS, 1)

    def understand(self, situation: Situation) -> Understood:
        meanings = self.meaning(situation.meanings.flatten(2) * MEANING**0.5)
        x = self.state(situation.states) + meanings / 2 + 2 * self.node(situation.nodes)
        relations, absent = 2 * self.relation(situation.pairs), _absent(situation)
        for layer in self.layers:
            x = layer(x, relations, absent)
        x = self.norm(x)
        parts = [2 * situation.constants, situation.spans @ x, situation.owners @ x]
        keywords = self.keywords.expand(len(x), -1, -1)
        return Understood(
            situation, x, torch.cat([keywords, x, self.constant(torch.cat(parts, -1))], 1)
        )

    def recall(self, taken: Tensor, memory: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """[plans, steps, width] vectors of the choices so far, to a state after each."""
        states, memory = self.remember(self.drop(taken), memory)
        return states + taken / 2, memory

    def forward(self, known: Understood, states: Tensor, last: Tensor, used: Tensor) -> Tensor:
        """[questions, steps, choices] logits of what comes next.

        `last` is the node of each step's latest column, and `used` marks the choices made before.
        """
        situation, absent = known.situation, _absent(known.situation)
        for glance in self.glances:
            states = glance(states, known.nodes, absent)
        sizes = [_WIDTH, _WIDTH, len(PAIRS), 1, 1]
        wanted, focus, beside, by_span, again = self.point(self.last_norm(states)).split(sizes, -1)
        logits = wanted @ known.choices.transpose(1, 2) / _WIDTH**0.5 + again * used
        # A choice gains from its match with the words in focus, and from its keys to the last one.
        is_word = situation.nodes[:, None, :, 0] > 0
        aligned = (focus @ known.nodes.transpose(1, 2) / _WIDTH**0.5).masked_fill(~is_word, -1e4)
        aligned = aligned.softmax(-1)
        near = situation.pairs[torch.arange(len(last))[:, None], last]
        of_nodes = (
            4 * aligned @ self.link(situation.pairs)[..., 0] + (near @ beside[..., None])[..., 0]
        )
        of_constants = (3 + by_span) * (aligned @ (situation.spans > 0).float().transpose(1, 2))
        of_keywords = logits.new_zeros(*last.shape, len(KEYWORDS))
        summed: Tensor = logits + torch.cat([of_keywords, of_nodes, of_constants], -1)
        return summed


def _absent(situation: Situation) -> Tensor:
    return situation.nodes.abs().sum(-1) == 0


def _feed_forward() -> Module:
    return Sequential(
        LayerNorm(_WIDTH),
        Linear(_WIDTH, 2 * _WIDTH),
        GELU(),
        Linear(2 * _WIDTH, _WIDTH),
        Dropout(_DROPOUT),
    )
