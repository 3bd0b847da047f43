"""System 1: reads a question with some excerpts, and says what it found and where to go next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

import torch
from torch import Tensor

from engine.models.text_models import TextModels
from engine.settings import Knowledge
from engine.text.compare.verdict import SUREST, Comparison
from engine.text.concepts.enrichment import enrich
from engine.text.excerpts import Excerpt
from engine.text.layout import Layout
from engine.text.read.lists import Lists
from engine.text.read.quotes import quotation
from engine.text.read.second_opinion import yes_or_no_prompt
from engine.text.read.spans import Spans
from engine.text.reading import AnswerCandidate, Listing, Reading
from kb.passage import Line, Mention
from nn.frozen_encoder import Encode
from nn.reader import Heads, mean_of
from nn.tokens import Kind, TokenRole

Widen = Callable[[list[Listing], Reading], Iterable[Listing]]
_POSSIBLE_KIND, _POSSIBLE_LIST = 0.1, 0.06
_MAY_COUNT = 0.05
_SURE_SPAN = 0.8  # below it, the span's sentence is offered too
_OWN_SAY, _SECOND_SAY = 0.5, 1.0  # of the reader and of the decoder, on yes or no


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
        self._states = lru_cache(maxsize=24)(self._encoded)

    def read(self, question: str, excerpts: list[Excerpt], widen: Widen) -> Reading:
        """`widen` gives the lists that go beyond the excerpts."""
        layout = Layout(self._models.reader_tokenizer, question, excerpts)
        heads = self.heads(layout)
        is_plain = self._knowledge == Knowledge.NONE
        concepts = None if is_plain else enrich(layout, heads, self._models, self._knowledge)
        spans, kinds = Spans(layout, heads.pointers.cpu()), heads.kind.exp().tolist()
        reading = Reading(excerpts, float(heads.complete.sigmoid()), kinds, concepts=concepts)
        reading.hops, reading.weak_hops = spans.hops()
        self._add_support(reading, layout, heads)
        for kind in (Kind.YES_NO, Kind.CHOICE):
            if kinds[kind] >= _POSSIBLE_KIND:
                options = spans.options(required=kind == Kind.CHOICE)
                reading.candidates += self._verdicts(reading, layout, heads, options, kind)
        if reading.openness >= _POSSIBLE_KIND or not reading.candidates:
            self._add_spans(reading, layout, heads, spans)
            reading.candidates += _quotes(reading, heads.summary.cpu())
        if kinds[Kind.LIST] >= _POSSIBLE_LIST:
            lists = list(Lists(layout, heads.pointers.cpu()))
            found = widen(lists, reading)
            reading.candidates += (
                x.as_answer(kinds[Kind.LIST], heads.summary.cpu()) for x in found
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

    def _may_count(self, reading: Reading, kind: Kind) -> bool:
        """Whether answers of this kind are worth the decoder's time."""
        return self._decoder and reading.complete * reading.kinds[kind] >= _MAY_COUNT

    def _likelihoods(self, prompt: Sequence[int], texts: Sequence[str]) -> Tensor:
        answers = [self._models.reader_tokenizer.encode(text).ids for text in texts]
        likelihoods: Tensor = self._models.decoder(self._states(tuple(prompt)), answers)
        return likelihoods

    def _add_support(self, reading: Reading, layout: Layout, heads: Heads) -> None:
        lines = [stretch.line for stretch in layout.stretches(TokenRole.CLUE, TokenRole.BODY)]
        masks = layout.masks([layout.line_tokens(line) for line in lines]).to(heads.tokens.device)
        support = self._models.reader.support(heads, masks).sigmoid().tolist()
        reading.support = dict(zip(lines, support, strict=True))
        for key in (part.passage.key for part in layout.excerpts):
            own = masks[[n for n, line in enumerate(lines) if line.passage == key]].any(0)
            reading.vectors[key] = mean_of(heads.tokens, own[None])[0].cpu()

    def _add_spans(self, reading: Reading, layout: Layout, heads: Heads, spans: Spans) -> None:
        opinion, share = partial(self._likelihoods, layout.ids), reading.kinds[Kind.SPAN]
        answers, nothing = spans.answers(opinion if self._may_count(reading, Kind.SPAN) else None)
        reading.no_span = nothing * reading.openness
        for place, probability in answers[: None if share >= 0.5 else 1]:
            vector = heads.tokens[layout.tokens(place)].mean(0).cpu()
            reading.candidates.append(
                AnswerCandidate(place.text, Kind.SPAN, probability * share, vector, place)
            )

    def _verdicts(
        self, reading: Reading, layout: Layout, heads: Heads, options: list[Mention], kind: Kind
    ) -> Iterator[AnswerCandidate]:
        """Both possible answers of a closed question."""
        if options:
            logit, compared = self._comparison.verdict(layout, heads, options, kind == Kind.CHOICE)
        elif kind == Kind.YES_NO:
            logit, compared = heads.yes, ()
            if self._may_count(reading, kind):
                prompt = yes_or_no_prompt(layout.question.text, reading)
                ids = self._models.reader_tokenizer.encode(prompt).ids
                yes, no = self._likelihoods(ids, ["yes", "no"]).tolist()
                reading.affirmed = yes - no
                logit = _OWN_SAY * logit + _SECOND_SAY * reading.affirmed
        else:
            return
        texts = ["yes", "no"] if kind == Kind.YES_NO else [option.text for option in options]
        for text, sign in zip(texts, (1, -1), strict=True):
            probability = reading.kinds[kind] * SUREST * float((sign * logit).sigmoid())
            yield AnswerCandidate(text, kind, probability, heads.summary.cpu(), compared=compared)


def _quotes(reading: Reading, vector: Tensor) -> Iterator[AnswerCandidate]:
    """For how and why, and wherever the passage may be right though the span or list is not."""
    spans = [answer for answer in reading.candidates if answer.place]
    doubt = 1 - sum(reading.kinds[Kind.YES_NO : Kind.LIST]) - sum(a.probability for a in spans[:1])
    read = {line: e.passage for e in reading.excerpts if not e.is_clue for line in e.lines}
    lines: list[Line] = [line for line in reading.support if line in read]
    if doubt < 1 - _SURE_SPAN or not lines:
        return
    share = reading.kinds[Kind.QUOTE]
    if share < 0.5 and reading.kinds[Kind.LIST] < 0.5 and spans and spans[0].place:
        items = quotation(read[line := spans[0].place.line], {line: 1.0}, line)
    else:
        line = max(lines, key=reading.support.__getitem__)
        items = quotation(read[line], reading.support, line)
    text = " ".join(item.text.strip() for item in items)
    yield AnswerCandidate(text, Kind.QUOTE, share + (doubt - share) / 8, vector, items=items)
