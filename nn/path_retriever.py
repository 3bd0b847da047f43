"""The recurrent path retriever of Asai et al. (2020), with a cheap first stage before it."""

from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor
from torch.nn import GELU, Dropout, Linear, Module, Parameter, Sequential
from torch.nn.functional import normalize

from graphs.link_finder import Via
from nn.features import FeatureLinear, Features

MAX_PASSAGES = 4
_PATH = (
    *(f"length_{length}" for length in range(MAX_PASSAGES + 1)),
    *"covered rarest_missing missing unreached_name named unnamed question_terms".split(),
    *"lacks_name names is_lower_case sections rows best_meaning".split(),
)
_CLUE = (
    "exists strength uniqueness rank rarity terms is_capitalised is_title title_likeness "
    "name_covers line_covers asked_before asked_after"
).split()
PATH_FEATURES = Features("path", path=_PATH)
STEP_FEATURES = Features(
    "step",
    passage=(
        "search_strength search_rank covers word_pairs caption_covers plain_title_asked "
        "title_asked has_title is_first terms has_vectors meaning meaning_gap meaning_rank "
        "line_covers heading_asked headings is_row has_items lacks_name"
    ).split(),
    asked_title=_CLUE,
    beside_path=(
        "gain gain_of_missing rarest_gain name_is_taken names_path title_likeness same_document "
        "follows_last follows is_sibling is_rival_row"
    ).split(),
    edges=(
        *(f"{via}_rank" for via in Via),
        *(f"{via}_uniqueness" for via in Via),
        *"search_strength shared_names meaning".split(),
    ),
    title_edge=_CLUE,
    name_edge=_CLUE,
    path=_PATH,
)

_ADAPTED = ["query", "key", "value", "dense"]
_RANK = 16
_FIRST_SCALE = 0.25  # tempers the base model's logits, which run from -11 to 11


class PathState(Module):
    """Folds a chosen passage into the path: h' = g * a / ||a||, where a = W[h; w] + b."""

    def __init__(self, first: Tensor) -> None:
        super().__init__()
        dim = len(first)
        self.initial = Parameter(first.clone())
        self.scale = Parameter(first.norm())
        self.mix = Linear(2 * dim, dim)
        with torch.no_grad():  # begin by keeping the state, so every step ranks by relevance
            self.mix.weight.copy_(torch.eye(dim, 2 * dim) * dim**0.5 / first.norm())
            self.mix.bias.zero_()

    def first(self) -> Tensor:
        return self.scale * normalize(self.initial, dim=-1)

    def forward(self, state: Tensor, passage: Tensor) -> Tensor:
        """Both arguments and the result are [..., dim]."""
        return self.scale * normalize(self.mix(torch.cat([state, passage], dim=-1)), dim=-1)


class FeatureScorer(Sequential):
    def __init__(self, features: Features, width: int) -> None:
        first = [FeatureLinear(features, width), GELU(), Dropout(0.15)]
        super().__init__(*first, Linear(width, width), GELU(), Linear(width, 1))

    def forward(self, features: Tensor) -> Tensor:
        """[..., features] to [...] logits."""
        logits: Tensor = super().forward(features)  # type: ignore[no-untyped-call]
        return logits.squeeze(-1)


class PathRetriever(Module):
    """P(p | h) = sigmoid(h·w + b), where the bias b comes from the step's graph features.

    `shortlist` sees only those features, and chooses which passages are worth encoding.
    """

    def __init__(self, cross_encoder: Any) -> None:
        super().__init__()
        adapters = LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=_ADAPTED)
        self.encoder = inject_adapter_in_model(adapters, cross_encoder.bert)
        self.state = PathState(_FIRST_SCALE * cross_encoder.classifier.weight.detach()[0])
        self.end_of_evidence = Parameter(torch.zeros_like(self.state.initial))
        self.shortlist = FeatureScorer(STEP_FEATURES, 96)
        self.step_bias = FeatureScorer(STEP_FEATURES, 96)
        self.end_bias = FeatureScorer(PATH_FEATURES, 32)

    def encode(self, ids: Tensor, segments: Tensor, mask: Tensor) -> Tensor:
        """[pairs, tokens] to one vector w for each (question, passage) pair."""
        vectors: Tensor = self.encoder(ids, mask, segments).pooler_output
        return vectors.float()

    def step_logits(self, state: Tensor, passages: Tensor, bias: Tensor) -> Tensor:
        """[dim], [candidates, dim] and [candidates], from `step_bias`, to [candidates]."""
        return passages @ state + bias

    def end_logit(self, state: Tensor, features: Tensor) -> Tensor:
        logit: Tensor = self.end_of_evidence @ state + self.end_bias(features)
        return logit

    def merge_adapters(self, dtype: torch.dtype) -> None:
        """Makes inference as fast as the base model's. The network cannot be trained afterwards."""
        for name, module in list(self.encoder.named_modules()):
            if hasattr(module, "base_layer"):
                module.merge()
                self.encoder.set_submodule(name, module.base_layer)
        self.encoder.to(dtype)
