"""Trains the splitter. A question with several parts may begin with any of them."""

from functools import partial
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from engine.models.text_models import TextModels
from engine.text.steps.splitting import MAX_WORDS, described, words_of
from engine.training.encoding_cache import EncodingCache
from engine.training.loop import fit, shuffled_batches
from engine.training.run import Run
from engine.training.splitter.marks import Example, unfolded
from kb.errors import InputError
from kb.progress import tracked
from nn.frozen_encoder import Encode
from nn.splitter import Splitter

_BATCH = 24
_HURRIED = 0.12  # of the questions, so many are also seen in lower case


class Case(NamedTuple):
    states: Tensor
    features: Tensor
    parts: list[tuple[int, int, int]]  # first word, last word and role
    joints: Tensor  # 1 or 0 for the words of a list, and -1 for the others


def train_splitter(run: Run[str, TextModels]) -> None:
    encode = EncodingCache(run.scratch("encodings"), run.models.encoder)
    examples = [e for line in run.items for e in _examples(line)]
    examples = [e for e in examples if 1 < len(words_of(e.question)) <= MAX_WORDS]
    if not any(example.parts for example in examples):
        raise InputError("the splitter needs questions with marked parts, one on each line")
    cases = [_case(example, run.models, encode) for example in tracked(examples, "Encoding")]
    by_length = sorted(cases, key=lambda case: len(case.states) // 6)  # so that little is padding
    groups = (by_length[n : n + 20 * _BATCH] for n in range(0, len(cases), 20 * _BATCH))
    batches = [batch for group in groups for batch in shuffled_batches(group, _BATCH, run.seed)]
    network = run.models.trainable_splitter(run.from_scratch)
    schedule = run.main_schedule(epochs=10, rate=2e-3, decay=0.1)
    fit(network, batches, partial(_loss, network), schedule, run.scratch("splitter.safetensors"))
    run.models.save(network, "splitter", run.out)


def _examples(marked: str) -> list[Example]:
    random = Random(marked)
    examples = list(unfolded(marked, random))
    if random.random() < _HURRIED:
        examples += unfolded(marked.lower().rstrip("?"), random)
    return examples


def _case(example: Example, models: TextModels, encode: Encode) -> Case:
    words, parts = words_of(example.question), []
    joints = -torch.ones(len(words))
    for split in example.parts:
        inside = [n for n, word in enumerate(words) if word.meets(split.span)]
        parts += [(inside[0], inside[-1], int(split.role))] * (len(inside) > 1)
        for n in inside if split.role.is_list else ():
            joints[n] = not any(piece.meets(words[n]) for piece in split.pieces)
    states, features = described(example.question, models.reader_tokenizer, encode)
    return Case(states.bfloat16(), features, parts, joints)


def _loss(network: Splitter, batch: list[Case]) -> Tensor:
    states = pad_sequence([case.states for case in batch], batch_first=True).float()
    features = pad_sequence([case.features for case in batch], batch_first=True)
    joints = pad_sequence([case.joints for case in batch], batch_first=True, padding_value=-1)
    marked = network(states, features, torch.tensor([len(case.states) for case in batch]))
    parts, none = marked.likelihoods()
    places = [(n, *part) for n, case in enumerate(batch) for part in case.parts]
    right = parts[tuple(torch.tensor(places, dtype=torch.long).view(-1, 4).T)]
    own = right.split([len(case.parts) for case in batch])
    found = sum(any_of.logsumexp(0) if len(any_of) else none[n] for n, any_of in enumerate(own))
    listed = joints >= 0
    parted = binary_cross_entropy_with_logits(
        marked.joints[listed], joints[listed], reduction="sum"
    )
    return (parted - found) / len(batch)
