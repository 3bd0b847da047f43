"""System 1: reads a question with some excerpts, and says what it found and where to go next."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import torch
from torch import Tensor

from engine.models.text_models import TextModels
from engine.settings import Knowledge
from engine.text.compare.verdict import SUREST, Comparison
from engine.text.concepts.enrichment import enrich
from engine.text.excerpts import Excerpt
from engine.text.layout import Layout
from engine.text.read.second_opinion import reweighed_verdict
from engine.text.read.spans import Spans
from engine.text.reading import AnswerCandidate, Reading
from kb.passage import Mention
from nn.reader import Heads, mean_of
from nn.tokens import Kind, TokenRole

Encode = Callable[[Sequence[int]], Tensor]
_POSSIBLE_KIND = 0.1
_MAY_COUNT = 0.05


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
        self._models, self._encode = models, encode
        self._comparison = Comparison(models, exact=exact)
        self._knowledge, self._decoder = knowledge, decoder
        # A second route comes upon many of the first one's chains.
        self._states = lru_cache(maxsize=8)(self._encoded)

    def read(self, question: str, excerpts: list[Excerpt]) -> Reading:
        layout = Layout(self._models.reader_tokenizer, question, excerpts)
        heads = self.heads(layout)
        is_plain = self._knowledge == Knowledge.NONE
        concepts = None if is_plain else enrich(layout, heads, self._models, self._knowledge)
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
                    AnswerCandidate(place.text, Kind.SPAN, probability, vector, place)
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

    def _add_support(self, reading: Reading, layout: Layout, heads: Heads) -> None:
        lines = [stretch.line for stretch in layout.stretches(TokenRole.CLUE, TokenRole.BODY)]
        masks = layout.masks([layout.line_tokens(line) for line in lines]).to(heads.tokens.device)
        support = self._models.reader.support(heads, masks).sigmoid().tolist()
        reading.support = dict(zip(lines, support, strict=True))
        for key in (part.passage.key for part in layout.excerpts):
            own = masks[[n for n, line in enumerate(lines) if line.passage == key]].any(0)
            reading.vectors[key] = mean_of(heads.tokens, own[None])[0].cpu()

    def _verdicts(
        self, layout: Layout, heads: Heads, options: list[Mention], kind: Kind, weight: float
    ) -> Iterator[AnswerCandidate]:
        """Both possible answers of a closed question."""
        if options:
            logit, compared = self._comparison.verdict(layout, heads, options, kind == Kind.CHOICE)
        elif kind == Kind.YES_NO:
            logit, compared = heads.yes, ()
            if self._may_count(heads, kind):
                logit = reweighed_verdict(logit, partial(self._likelihoods, layout))
        else:
            return
        texts = ["yes", "no"] if kind == Kind.YES_NO else [option.text for option in options]
        for text, sign in zip(texts, (1, -1), strict=True):
            probability = weight * SUREST * float((sign * logit).sigmoid())
            yield AnswerCandidate(text, kind, probability, heads.summary.cpu(), compared=compared)
