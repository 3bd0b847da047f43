"""System 1: reads a question with some excerpts, and says what it found and where to go next."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.knowledge.concepts import concepts_of
from engine.models.text_models import TextModels
from engine.parts import Knowledge
from engine.reading.contrast import contrast, on_device
from engine.reading.excerpts import Excerpt
from engine.reading.layout import Layout
from engine.reading.reading import Candidate, Reading, Side
from engine.reading.second_opinion import reweighed_verdict
from engine.reading.spans import Spans
from kb.passage import Mention
from nn.comparer import Mode
from nn.reader import Heads, Pointer, mean_of
from nn.tokens import Kind, Role

Encode = Callable[[Sequence[int]], Tensor]
_POSSIBLE_KIND = 0.1
_MAY_COUNT = 0.05
_SHARED_BONUS = 2.7  # in logits: a side may have two nationalities, and one in common is enough
_SUREST = 0.999  # so that a certain kind still leaves the other answer a finite logit


class System1:
    def __init__(
        self,
        models: TextModels,
        encode: Encode | None = None,
        *,
        knowledge: Knowledge = Knowledge.NONE,
        exact: bool = True,
        decoder: bool = True,
    ) -> None:
        self._models, self._encode, self._exact = models, encode, exact
        self._knowledge, self._decoder = knowledge, decoder
        # A second route comes upon many of the first one's chains.
        self._states = lru_cache(maxsize=8)(self._encoded)

    def read(self, question: str, excerpts: list[Excerpt]) -> Reading:
        layout = Layout(self._models.reader_tokenizer, question, excerpts)
        heads = self.heads(layout)
        concepts = None if self._knowledge == Knowledge.NONE else self._enrich(layout, heads)
        spans, kinds = Spans(layout, heads.pointers.cpu()), heads.kind.softmax(0).tolist()
        complete = float(heads.complete.sigmoid())
        reading = Reading(excerpts, complete, concepts=concepts)
        reading.hops, reading.weak_hops = spans.hops()
        self._add_support(reading, layout, heads)
        for kind in (Kind.YES_NO, Kind.CHOICE):
            if kinds[kind] >= _POSSIBLE_KIND:
                options = spans.options(required=kind == Kind.CHOICE)
                reading.candidates += self._verdicts(layout, heads, options, kind, kinds[kind])
        if kinds[Kind.SPAN] >= _POSSIBLE_KIND or not reading.candidates:
            opinion = partial(self._likelihoods, layout)
            answers, nothing = spans.answers(opinion if self._may_count(heads, Kind.SPAN) else None)
            reading.no_span = nothing * kinds[Kind.SPAN]
            for place, probability in answers:
                vector = heads.tokens[layout.tokens(place)].mean(0).cpu()
                probability *= kinds[Kind.SPAN]
                reading.candidates.append(
                    Candidate(place.text, Kind.SPAN, probability, vector, place)
                )
        reading.candidates.sort(key=lambda candidate: candidate.probability, reverse=True)
        return reading

    def heads(self, layout: Layout) -> Heads:
        device = self._models.device
        states = self._states(tuple(layout.ids))
        marks = layout.marks().to(device)[None]
        present = torch.ones_like(marks[..., 0], dtype=torch.bool)
        heads: Heads = self._models.reader(states.to(device).float()[None], marks, present)
        return heads.row(0)

    def _encoded(self, ids: tuple[int, ...]) -> Tensor:
        return (self._encode or self._models.encoder)(ids)

    def _may_count(self, heads: Heads, kind: Kind) -> bool:
        """Whether answers of this kind are worth the decoder's time."""
        chance = heads.complete.sigmoid() * heads.kind.softmax(0)[kind]
        return self._decoder and bool(chance >= _MAY_COUNT)

    def _likelihoods(self, layout: Layout, texts: Sequence[str]) -> Tensor:
        answers = [self._models.reader_tokenizer.encode(text).ids for text in texts]
        likelihoods: Tensor = self._models.decoder(self._states(tuple(layout.ids)), answers)
        return likelihoods

    def _enrich(self, layout: Layout, heads: Heads) -> Data:
        """Corrects the answer pointers, and returns the graph with the attention that it got."""
        graph = concepts_of(layout, self._models.concept_bases(self._knowledge))
        correction, graph.weight = self._models.knowledge(
            heads.tokens, graph.to(self._models.device)
        )
        heads.pointers[: Pointer.HOP, 1:] += correction[:, 1:]
        return graph.cpu()

    def _add_support(self, reading: Reading, layout: Layout, heads: Heads) -> None:
        lines = [stretch.line for stretch in layout.stretches(Role.CLUE, Role.BODY)]
        masks = layout.masks([layout.line_tokens(line) for line in lines]).to(heads.tokens.device)
        support = self._models.reader.support(heads, masks).sigmoid().tolist()
        reading.support = dict(zip(lines, support, strict=True))
        for key in (part.passage.key for part in layout.excerpts):
            own = masks[[n for n, line in enumerate(lines) if line.passage == key]].any(0)
            reading.vectors[key] = mean_of(heads.tokens, own[None])[0].cpu()

    def _verdicts(
        self, layout: Layout, heads: Heads, options: list[Mention], kind: Kind, weight: float
    ) -> Iterator[Candidate]:
        """Both possible answers of a closed question."""
        if options:
            logit, sides = self._compare(layout, heads, options, kind == Kind.CHOICE)
        elif kind == Kind.YES_NO:
            logit, sides = heads.yes, ()
            if self._may_count(heads, kind):
                logit = reweighed_verdict(logit, partial(self._likelihoods, layout))
        else:
            return
        texts = ["yes", "no"] if kind == Kind.YES_NO else [option.text for option in options]
        for text, sign in zip(texts, (1, -1), strict=True):
            probability = weight * _SUREST * float((sign * logit).sigmoid())
            yield Candidate(text, kind, probability, heads.summary.cpu(), sides=sides)

    def _compare(
        self, layout: Layout, heads: Heads, options: list[Mention], is_choice: bool
    ) -> tuple[Tensor, tuple[Side, ...]]:
        """The logit of the first option or of yes, and the values that decide it."""
        pair, (first, second) = contrast(layout, options, is_choice, self._models.encoder.words)
        hunch = heads.lean(*map(layout.tokens, options)) if is_choice else heads.yes
        weights, logits = self._models.reader.comparer(
            heads.tokens, heads.summary, hunch, on_device(pair, hunch.device)
        )
        by_mode = weights.exp().split([len(first) * len(second)] * 2 + [1])
        mode = Mode(int(torch.stack([part.sum() for part in by_mode]).argmax()))
        if mode == Mode.LEARNED or not self._exact:
            return logits[-1], tuple(Side(option.text, None) for option in options)
        own = slice(mode * len(by_mode[0]), (mode + 1) * len(by_mode[0]))
        if mode == Mode.SAME:
            weights[own] += _SHARED_BONUS * (logits[own] > 0)
        best = int(weights[own].argmax())
        verdict = logits[own][best]
        # The best pair decides. The others only say how sure that is.
        agreeing = weights.softmax(0) @ (logits * verdict.sign()).sigmoid()
        one, other = first[best // len(second)], second[best % len(second)]
        sides = Side(options[0].text, one.mention), Side(options[1].text, other.mention)
        return verdict.sign() * agreeing.clamp(0.51, _SUREST).logit(), sides
