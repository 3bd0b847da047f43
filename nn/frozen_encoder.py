"""The instruction-tuned T5 encoder that every reading starts from. It is never trained here."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import GELU, Module
from torch.nn.utils.rnn import pad_sequence
from transformers import T5EncoderModel


class FrozenEncoder(Module):
    def __init__(self, t5: T5EncoderModel) -> None:
        super().__init__()
        self.t5 = t5.eval().requires_grad_(False)
        self.dim: int = t5.config.d_model
        # Two changes that barely touch the result, and save a quarter of the time on a CPU.
        for name, module in list(t5.named_modules()):
            if name.endswith("DenseReluDense") and t5.config.dense_act_fn == "gelu_new":
                module.act = GELU()  # what T5's formula approximates
            elif name.endswith("relative_attention_bias"):
                module.register_forward_hook(_heads_outermost)

    @torch.no_grad()
    def forward(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """One [tokens, dim] matrix for each sequence of token ids."""
        rows = [torch.tensor(ids, device=self.t5.device) for ids in sequences]
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        states = self.t5(pad_sequence(rows, batch_first=True), mask).last_hidden_state
        return [state[: len(row)] for state, row in zip(states, rows, strict=True)]

    def words(self, ids: Tensor) -> Tensor:
        """Token vectors without context, so that the same word always looks the same."""
        vectors: Tensor = self.t5.get_input_embeddings()(ids)
        return vectors.float()


def _heads_outermost(_module: Module, _inputs: object, bias: Tensor) -> Tensor:
    """Stores the [query, key, head] bias in the memory order that every layer adds it in."""
    return bias.permute(2, 0, 1).contiguous().permute(1, 2, 0)
