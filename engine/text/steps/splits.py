"""A marked part of a question: what to ask about it, and what is left to ask afterwards."""

import re
from dataclasses import dataclass

from kb.text.names import Span, likeness
from nn.tokens import Role

_SINGULAR = {"are": "is", "were": "was", "do": "does", "have": "has"}
_PLURAL_VERB = re.compile(rf"\b(?:{'|'.join(_SINGULAR)})\b", re.IGNORECASE)
_QUANTIFIER = re.compile(
    r"\b(?:both|all(?: three| four)?|each|either|any)(?: of)?\b ?", re.IGNORECASE
)
_ARTICLE = re.compile(r"(?:The|An?) ")
_OR = re.compile(r"\bor\b", re.IGNORECASE)


@dataclass(frozen=True)
class Split:
    question: str
    role: Role
    pieces: tuple[Span, ...]  # a description, or the items of a list
    probability: float = 1.0

    @property
    def span(self) -> Span:
        return Span(self.pieces[0].start, self.pieces[-1].end)

    @property
    def asked(self) -> str:
        first, *others = self._texts
        if self.role == Role.EACH:
            return self._about_one(first)
        if self.role == Role.CHOICE:
            return self._among([first, others[0]])
        if not self.span.start and _ARTICLE.match(first):
            first = first[0].lower() + first[1:]
        return f"{'Who' if self.role == Role.PERSON else 'What'} is {first}?"

    def after(self, answer: str) -> str | None:
        """The question that remains, or None where this answer settles the whole one."""
        first, *others = self._texts
        if self.role == Role.EACH:
            is_any = bool(_OR.search(self._last_joint))
            if (answer == "yes") == is_any:
                return None
            rest = Span(self.pieces[1].start, self.span.end).of(self.question)
            return self._with(rest) if others[1:] else self._about_one(rest)
        if self.role == Role.CHOICE:
            winner = max((first, others[0]), key=lambda option: likeness(option, answer))
            return self._among([winner, *others[1:]])
        return self._with(answer)

    @property
    def _texts(self) -> list[str]:
        return [piece.of(self.question) for piece in self.pieces]

    @property
    def _last_joint(self) -> str:
        return self.question[self.pieces[-2].end : self.pieces[-1].start]

    def _with(self, text: str) -> str:
        return self.question[: self.span.start] + text + self.question[self.span.end :]

    def _among(self, options: list[str]) -> str:
        joint = " and " if "and" in self._last_joint else " or "
        return self._with(f"{', '.join(options[:-1])}{joint}{options[-1]}")

    def _about_one(self, item: str) -> str:
        """ "Are A and B both open?" becomes "Is A open?"."""
        before, after = self.question[: self.span.start], self.question[self.span.end :]
        before, dropped = _QUANTIFIER.subn("", before, count=1)
        after = after if dropped else _QUANTIFIER.sub("", after, count=1)
        if verb := _PLURAL_VERB.match(before):
            singular = _SINGULAR[verb[0].lower()]
            before = (singular.title() if verb[0].istitle() else singular) + before[verb.end() :]
        return before + item + after
