"""The recurrent path retriever of Asai et al. (2020), with a cheap first stage before it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import GELU, Dropout, Linear, Module, Parameter, Sequential
from torch.nn.functional import normalize

from graphs.link_finder import Via
from nn.features import FeatureLinear, Features
from nn.padding import padded, padded_batches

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
_BATCH = 6  # pairs of like length; a larger batch would be mostly padding


class TokenPair(NamedTuple):
    ids: Sequence[int]
    segments: Sequence[int]


PairEncoder = Callable[[Sequence[TokenPair]], Tensor]  # to [pairs, dim]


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

    def __init__(self, encode: PairEncoder, first_state: Tensor) -> None:
        """`encode` gives one vector w for each (question, passage) pair."""
        super().__init__()
        self.encode = encode
        self.state = PathState(first_state)
        self.end_of_evidence = Parameter(torch.zeros_like(first_state))
        self.shortlist = FeatureScorer(STEP_FEATURES, 96)
        self.step_bias = FeatureScorer(STEP_FEATURES, 96)
        self.end_bias = FeatureScorer(PATH_FEATURES, 32)

    def step_logits(self, state: Tensor, passages: Tensor, bias: Tensor) -> Tensor:
        """[dim], [candidates, dim] and [candidates], from `step_bias`, to [candidates]."""
        return passages @ state + bias

    def end_logit(self, state: Tensor, features: Tensor) -> Tensor:
        logit: Tensor = self.end_of_evidence @ state + self.end_bias(features)
        return logit


class AdaptedRetriever(PathRetriever):
    """With its encoder in torch, under adapters that can be trained."""

    def __init__(self, cross_encoder: Any) -> None:
        from peft import LoraConfig, inject_adapter_in_model  # it takes seconds

        super().__init__(self._pooled, _FIRST_SCALE * cross_encoder.classifier.weight.detach()[0])
        adapters = LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=_ADAPTED)
        self.encoder = inject_adapter_in_model(adapters, cross_encoder.bert)

    def merged(self, dtype: torch.dtype) -> Self:
        """As fast as the base model. The network cannot be trained afterwards."""
        for name, module in list(self.encoder.named_modules()):
            if hasattr(module, "base_layer"):
                module.merge()
                self.encoder.set_submodule(name, module.base_layer)
        self.encoder.to(dtype)
        return self.eval().requires_grad_(False)

    def _pooled(self, pairs: Sequence[TokenPair]) -> Tensor:
        device, order, vectors = self.end_of_evidence.device, [], []
        for numbers, ids, mask in padded_batches([pair.ids for pair in pairs], _BATCH, device):
            segments = padded([pairs[number].segments for number in numbers], device)
            vectors.append(self.encoder(ids, mask, segments).pooler_output.float())
            order += numbers
        return torch.cat(vectors)[torch.tensor(order).argsort()]
