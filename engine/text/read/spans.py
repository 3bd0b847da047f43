"""Turns the reader's pointers into stretches of text."""

import torch
from torch import Tensor

from engine.text.layout import Layout
from engine.text.read.second_opinion import Found, Likelihoods, reweighed_spans
from engine.text.read.span_bounds import balanced, before_verb
from engine.text.reading import Hop
from kb.passage import Line, Mention
from kb.text.cells import within_cell
from kb.text.names import proper_names
from kb.text.overlap import answer_f1, answer_words
from nn.reader import NEVER, Pointer, hop_margins
from nn.tokens import TokenRole

_LONGEST, _LONGEST_HOP = 40, 16  # tokens
_CONSIDERED, _ANSWERS, _HOPS = 16, 3, 3
_NEGLIGIBLE = 0.04
_NEAR_MISS = 2.0  # in logits


class Spans:
    """A span lies inside one line, and begins and ends with a whole word."""

    def __init__(self, layout: Layout, pointers: Tensor) -> None:
        self._layout, self._pointers = layout, pointers
        self._may_start, self._may_end = layout.word_edges()
        self._lines: dict[int, Line] = {}
        self._line_numbers = torch.full([len(layout.ids)], -1)
        self._roles = torch.full([len(layout.ids)], TokenRole.FRAME)
        for number, stretch in enumerate(layout.stretches(TokenRole.QUESTION, TokenRole.BODY)):
            tokens = layout.line_tokens(stretch.line)
            self._lines[number] = stretch.line
            self._line_numbers[tokens], self._roles[tokens] = number, stretch.role

    def answers(self, likelihoods: Likelihoods | None = None) -> tuple[list[Found], float]:
        """The best distinct answers, and the probability that there is none.

        Spellings of one answer pool their probability, and the one with the best expected F1
        stands for them.
        """
        scores, nothing = self._scores(Pointer.ANSWER, TokenRole.BODY)
        if self._layout.is_cloze and (names := self._names()).any():
            scores = scores.masked_fill(~names, NEVER)
        possible = scores > NEVER
        odds = scores[possible]
        best = odds.softmax(0).topk(min(_CONSIDERED, len(odds)))
        places = possible.nonzero()[best.indices].tolist()
        left = [
            Found(self._mention(*at), p) for at, p in zip(places, best.values.tolist(), strict=True)
        ]
        left = [found for found in left if any(map(str.isalnum, found.mention.text))]
        left = [found for found in left if found.probability > left[0].probability / 100]
        left = [Found(self._tidied(found.mention), found.probability) for found in left]
        left = reweighed_spans(left, likelihoods) if likelihoods else left
        words = {found.mention: answer_words(found.mention.text) for found in left}
        answers: list[Found] = []
        while left and len(answers) < _ANSWERS:
            fits = [
                [answer_f1(words[one.mention], words[other.mention]) for other in left]
                for one in left
            ]
            expected = torch.tensor(fits) @ torch.tensor([found.probability for found in left])
            winner = int(expected.argmax())
            alike = [fit >= 0.5 for fit in fits[winner]]
            mass = sum(found.probability for found, same in zip(left, alike, strict=True) if same)
            if mass >= _NEGLIGIBLE or not answers:
                answers.append(Found(left[winner].mention, min(mass, 1.0)))
            left = [found for found, same in zip(left, alike, strict=True) if not same]
        return answers, float((nothing - odds.logsumexp(0)).sigmoid())

    def hops(self) -> tuple[list[Hop], list[Hop]]:
        """The names whose start beats that of [CLS], and those whose start nearly does."""
        margins = hop_margins(self._pointers).masked_fill(self._roles != TokenRole.BODY, NEVER)
        valid, hops = self._valid(TokenRole.BODY, _LONGEST_HOP), list[Hop]()
        for start in margins.argsort(descending=True)[
            : int((margins > -_NEAR_MISS).sum())
        ].tolist():
            if valid[start].any():
                end = int(
                    self._pointers[Pointer.HOP_END].masked_fill(~valid[start], NEVER).argmax()
                )
                name = self._mention(start, end)
                if name.text and not any(name.meets(hop.name) for hop in hops):
                    hops.append(Hop(name, float(margins[start].sigmoid())))
        sure = sum(hop.probability > 0.5 for hop in hops[:_HOPS])
        return hops[:sure], hops[sure:_HOPS]

    def options(self, *, required: bool) -> list[Mention]:
        """The two things that the question compares, in its order, or none."""
        first, no_first = self._scores(Pointer.FIRST_OPTION, TokenRole.QUESTION)
        second, no_second = self._scores(Pointer.SECOND_OPTION, TokenRole.QUESTION)
        (by_end, starts), (by_start, ends) = first.max(0), second.max(1)
        both = by_end[:, None] + by_start[None, :]
        both = both.masked_fill(torch.ones_like(both, dtype=torch.bool).tril(), NEVER)
        if both.max() <= (NEVER if required else no_first + no_second):
            return []
        end, start = divmod(int(both.argmax()), len(both))
        found = [self._mention(int(starts[end]), end), self._mention(start, int(ends[start]))]
        return [balanced(option) for option in found] if all(o.text for o in found) else []

    def _names(self) -> Tensor:
        """[start, end]: the spans that are a proper name, or end one, as a surname does."""
        names = torch.zeros(2 * self._roles.shape, dtype=torch.bool)
        for line in (stretch.line for stretch in self._layout.stretches(TokenRole.BODY)):
            for span in proper_names(line.text):
                if tokens := self._layout.tokens(Mention(line, span)):
                    names[tokens, tokens[-1]] = True
        return names & self._valid(TokenRole.BODY, _LONGEST)

    def _tidied(self, answer: Mention) -> Mention:
        rows = {p.passage.key for p in self._layout.excerpts if p.passage.row is not None}
        if answer.line.passage in rows:
            answer = Mention(answer.line, within_cell(answer.span, answer.line.text))
        return balanced(before_verb(answer, self._layout.question.text))

    def _scores(self, pointer: Pointer, role: TokenRole) -> tuple[Tensor, Tensor]:
        """[start, end] logits, and the logit of [CLS]."""
        scores = self._pointers[pointer, :, None] + self._pointers[pointer + 1, None, :]
        return scores.masked_fill(~self._valid(role, _LONGEST), NEVER), scores[0, 0]

    def _valid(self, role: TokenRole, longest: int) -> Tensor:
        same_line = self._line_numbers[:, None] == self._line_numbers[None, :]
        edges = (self._may_start & (self._roles == role))[:, None] & self._may_end[None, :]
        return (same_line & edges).triu().tril(longest - 1)

    def _mention(self, first: int, last: int) -> Mention:
        return self._layout.mention(self._lines[int(self._line_numbers[first])], first, last)
