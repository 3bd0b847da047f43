"""Lays a question and its excerpts out as one sequence of tokens, and maps tokens back to text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from engine.text.excerpts import Excerpt
from kb.passage import Line, Mention, Passage
from kb.text.names import Span
from nn.tokens import SENTENCE_NUMBERS, Setting, TokenRole

MAX_TOKENS = 900  # reached only by text that the vocabulary spells letter by letter
_PLACEHOLDER, _BLANK = "@placeholder", "___"  # a missing name, and how the encoder knows a gap


class Stretch(NamedTuple):
    """Where a line, or the question, lies in the prompt."""

    line: Line
    offset: int
    excerpt: int  # -1 for the question
    role: TokenRole


class Layout:
    """The prompt has the form that the encoder saw in its instruction tuning."""

    def __init__(self, tokenizer: Tokenizer, question: str, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = list(excerpts)
        self.question = Line("", 0, 0, question.replace(_PLACEHOLDER, _BLANK))
        self.is_cloze = _PLACEHOLDER in question
        self.prompt = "Question: "
        self._stretches: list[Stretch] = []
        self._append(self.question, -1, TokenRole.QUESTION, "\nContext: ")
        for number, part in enumerate(excerpts):
            if part.passage.caption:
                self._append(
                    Line("", 0, 0, part.passage.caption[-200:]), number, TokenRole.TITLE, ": "
                )
            for line in part.lines:
                is_item = line.text[-1:].isalnum()  # it has no full stop
                role = TokenRole.CLUE if part.is_clue else TokenRole.BODY
                self._append(line, number, role, ". " if is_item else " ")
        self.prompt += "\nAnswer:"
        encoding = tokenizer.encode(self.prompt)
        self.ids: list[int] = encoding.ids[:MAX_TOKENS]
        # The closing token has no place in the text.
        self._ends = [end or len(self.prompt) + 1 for _, end in encoding.offsets[:MAX_TOKENS]]
        self._starts = [start for start, _ in encoding.offsets[:MAX_TOKENS]]
        self._offsets = {s.line: s.offset for s in self._stretches if s.role != TokenRole.TITLE}

    def stretches(self, *roles: TokenRole) -> list[Stretch]:
        return [s for s in self._stretches if s.role in roles and self.line_tokens(s.line)]

    def tokens(self, mention: Mention) -> range:
        start, end = (self._offsets[mention.line] + place for place in mention.span)
        return self._covering(start, end)

    def line_tokens(self, line: Line) -> range:
        return self.tokens(Mention(line, Span(0, len(line.text))))

    def content_tokens(self, span: Span) -> range:
        """The tokens of a stretch of the prompt; none, if it is only the prompt's own wording."""
        stretch = self._stretches[
            bisect_right(self._stretches, span.start, key=lambda s: s.offset) - 1
        ]
        is_content = 0 <= span.start - stretch.offset < len(stretch.line.text)
        return self._covering(*span) if is_content else range(0)

    def masks(self, groups: Sequence[range]) -> Tensor:
        """[groups, tokens]: which tokens each group holds."""
        bounds = torch.tensor([(group.start, group.stop) for group in groups]).view(-1, 2)
        places = torch.arange(len(self.ids))
        return (places >= bounds[:, :1]) & (places < bounds[:, 1:])

    def shows(self, mention: Mention) -> bool:
        return mention.line in self._offsets and bool(self.tokens(mention))

    def mention(self, line: Line, first: int, last: int) -> Mention:
        """The text of an inclusive range of the line's tokens."""
        start = max(self._starts[first] - self._offsets[line], 0)
        end = min(self._ends[last] - self._offsets[line], len(line.text))
        text = line.text[start:end]
        return Mention(line, Span(end - len(text.lstrip()), start + len(text.rstrip())))

    def word_edges(self) -> tuple[Tensor, Tensor]:
        """For each token, whether a span may start there, and whether one may end there."""

        def inside_word(place: int) -> bool:
            pair = self.prompt[max(place - 1, 0) : place + 1]
            return pair.isalnum() and all(ord(letter) < 0x2E80 for letter in pair)  # not in CJK

        starts = [not inside_word(start) for start in self._starts]
        return torch.tensor(starts), torch.tensor([not inside_word(end) for end in self._ends])

    def marks(self) -> Tensor:
        """[tokens, 5]: role, sentence number, two flags for words that recur, and setting."""
        marks = torch.zeros(len(self.ids), 5, dtype=torch.long)
        owners: dict[int, set[int]] = {}
        places = [
            (s, self._covering(s.offset, s.offset + len(s.line.text))) for s in self._stretches
        ]
        for stretch, tokens in places:
            for token in tokens:
                owners.setdefault(self.ids[token], set()).add(stretch.excerpt)
        for stretch, tokens in places:
            elsewhere = [owners[self.ids[token]] - {stretch.excerpt} for token in tokens]
            rows = marks[tokens.start : tokens.stop]
            rows[:, 0] = stretch.role
            rows[:, 1] = min(stretch.line.sentence, SENTENCE_NUMBERS - 1)
            rows[:, 2] = torch.tensor([-1 in found for found in elsewhere])
            rows[:, 3] = torch.tensor([bool(found - {-1}) for found in elsewhere])
            if stretch.line.passage:
                rows[:, 4] = _setting(stretch.line, self.excerpts[stretch.excerpt].passage)
        marks[0, 0] = TokenRole.CLS
        return marks

    def _covering(self, start: int, end: int) -> range:
        last = min(bisect_left(self._ends, end) + 1, len(self.ids))
        return range(bisect_right(self._ends, start), last)

    def _append(self, line: Line, excerpt: int, role: TokenRole, separator: str) -> None:
        self._stretches.append(Stretch(line, len(self.prompt), excerpt, role))
        self.prompt += line.text + separator


def _setting(line: Line, passage: Passage) -> Setting:
    part, opens = passage.part_of(line), passage.opens_part(line)
    if part.kind == "code":
        return Setting.CODE
    if part.marker and opens:
        return Setting.OPENS_ITEM if part.depth == 1 else Setting.OPENS_INNER_ITEM
    if part.depth:
        return Setting.IN_ITEM
    return Setting.OPENS_PARAGRAPH if opens else Setting.PLAIN
