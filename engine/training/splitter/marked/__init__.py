"""Model-labelled questions with their parts marked.

The `.txt` files hold invented questions. `public.marks` holds no text: each line has the digest of
a question from the training sets, then the place and the sign of each mark.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path

_HERE = Path(__file__).parent


def question_digest(question: str) -> str:
    return blake2b(question.encode(), digest_size=5).hexdigest()


def marked_questions(public: Iterable[str]) -> Iterator[str]:
    """The invented ones, then those of the given questions that have been marked."""
    for path in sorted(_HERE.glob("*.txt")):
        yield from path.read_text("utf-8").splitlines()
    known = {question_digest(text): text for text in (" ".join(q.split()) for q in public)}
    for line in (_HERE / "public.marks").read_text().splitlines():
        digest, _, marks = line.partition(" ")
        if question := known.get(digest):
            for place, sign in reversed(re.findall(r"(\d+)(\S+)", marks)):
                question = question[: int(place)] + sign + question[int(place) :]
            yield question
