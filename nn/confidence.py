"""The last word on every answer: the probability that it serves the asker."""

from torch import Tensor
from torch.nn import Module, init

from nn.features import FeatureLinear, Features

_EVERY_ROUTE = (
    "exists odds is_boolean beside_other_source unheard agreed agreed_odds rival_text rival_facts "
    "rival_hybrid outright_facts passed_through"
).split()
_READ = "is_list is_quote is_option is_chain is_given affinity complete_odds sections rows".split()
_STEPPED = "has_chains in_steps depth".split()
RELAYED = "is_relay parsed_odds unexplained".split()
UNUSED = "unused.words unused.word_share".split()  # as the scorer of computed graphs has them
_BESIDE_PLANS = "beside_plans rival_computed wants_computing".split()
_COMPUTED = "rival_computed is_look_up rival_row rival_prose".split()
_AMID_PROSE = "prose_near unheard_prose boolean_in_prose".split()
PROPOSAL_FEATURES = Features(
    "proposal",
    text=(*_EVERY_ROUTE, *_READ, *_STEPPED, *_BESIDE_PLANS, "row_for_computing", "plan_unused"),
    kb=(*_EVERY_ROUTE, "unexplained", "unexplained_share", "stops_short", *_BESIDE_PLANS),
    hybrid=(*_EVERY_ROUTE, *RELAYED, *_BESIDE_PLANS),
    computed=(*_EVERY_ROUTE, *_COMPUTED, *UNUSED, *_AMID_PROSE),
)


class Confidence(Module):
    """Corrects a route's own logit. It is linear, since it is fitted on few questions."""

    def __init__(self) -> None:
        super().__init__()
        self.correct = FeatureLinear(PROPOSAL_FEATURES, 1)
        for parameter in self.parameters():
            init.zeros_(parameter)

    def forward(self, own: Tensor, features: Tensor) -> Tensor:
        """[proposals] logits and [proposals, features] to [proposals] logits."""
        logits: Tensor = own + self.correct(features)[:, 0]
        return logits
