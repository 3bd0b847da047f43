"""A folder says that "the treasurer" signs, and somewhere else who the treasurer is."""

import re

from kb.passage import Line, Mention, Passage
from kb.text.names import locate, proper_names

_ASKS_WHO = re.compile(r"\bwho(?:m|se)?\b", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:the|our) ", re.IGNORECASE)
_BESIDE = 10  # characters between a role and its holder, as in `(CFO): ` or ` is our `


def is_role(answer: Mention, question: str) -> bool:
    """Whether a question about a person got a description, and no name."""
    return bool(_ASKS_WHO.search(question)) and not any(
        map(str.istitle, _ARTICLE.sub("", answer.text).split())
    )


def holder_lines(passage: Passage, role: Mention) -> tuple[Line, ...]:
    """The lines that have the role right beside someone's name."""

    def has_holder(text: str) -> bool:
        place = locate(_ARTICLE.sub("", role.text), text)
        people = (name for name in proper_names(text) if " " in name.of(text))
        return place is not None and any(
            0 < max(name.start - place.end, place.start - name.end) <= _BESIDE for name in people
        )

    return tuple(line for line in passage.lines if has_holder(line.text))
