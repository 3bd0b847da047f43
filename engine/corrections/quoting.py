"""Finds where the passages say what a user gives as the answer."""

import re
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate

from kb.corrections import Quote, with_plain_marks
from kb.passage import Passage
from kb.source import PassageSource
from kb.text.enumerations import enumerated
from kb.text.words import composed, terms

Rank = Callable[[Sequence[Passage]], list[Passage]]  # best first, as answers to the question
_CANDIDATES = 30


def is_verdict(answer: str) -> bool:
    return answer.lower().rstrip(".") in ("yes", "no")


def items_of(answer: str) -> list[str]:
    """None, unless it reads as a list."""
    items = [span.of(answer) for span in enumerated(answer)]
    return items if len(items) > 1 else []


def candidates(source: PassageSource, question: str, answer: str) -> list[Passage]:
    """Those that may have the answer, or one of its items."""
    mentions = source.mentioning([answer, *items_of(answer)], question, _CANDIDATES)
    hits = source.search(f"{question} {answer}", _CANDIDATES)
    found = [*(p for own in mentions for p in own.passages), *(hit.passage for hit in hits)]
    return list(dict.fromkeys(found))


def quotes_for(
    question: str, texts: Sequence[str], passages: Sequence[Passage], rank: Rank
) -> list[Quote]:
    """For all the texts, or else none. A passage that has more of them is preferred."""
    having = {text: _having(text, passages)[:_CANDIDATES] for text in texts}
    if not texts or not all(having.values()):
        return []
    ranked = rank(list(dict.fromkeys(p for own in having.values() for p in own)))
    ranked.sort(key=lambda passage: sum(passage in own for own in having.values()), reverse=True)
    chosen = ((text, next(p for p in ranked if p in having[text])) for text in texts)
    return [quote for text, passage in chosen for quote in _quotes(question, text, passage)]


def telling_quote(question: str, passage: Passage) -> Quote:
    """The sentence that has most in common with the question."""
    sentence = max(passage.sentences, key=lambda sentence: _overlap(question, sentence))
    return Quote(passage.document, sentence, None, digest_of(passage))


def digest_of(passage: Passage) -> str:
    """Without the title, which may be only the file's name."""
    content = repr((passage.headings_below_title, passage.sentences))
    return blake2b(content.encode(errors="replace"), digest_size=12).hexdigest()


def _having(text: str, passages: Sequence[Passage]) -> list[Passage]:
    """Failing the sentences, a heading may have it."""
    said = [p for p in passages if any(_matches(text, " ".join(p.sentences)))]
    return said or [p for p in passages if p.sentences and any(_matches(text, p.caption))]


def _quotes(question: str, text: str, passage: Passage) -> list[Quote]:
    """One for each sentence that the text runs through."""
    starts = accumulate((len(sentence) + 1 for sentence in passage.sentences), initial=0)
    sentences, digest = list(zip(starts, passage.sentences, strict=False)), digest_of(passage)

    def through(found: re.Match[str]) -> list[Quote]:
        spans = (
            (own, max(found.start() - at, 0), min(found.end() - at, len(own)))
            for at, own in sentences
        )
        return [Quote(passage.document, own, (a, b), digest) for own, a, b in spans if a < b]

    return max(
        map(through, _matches(text, " ".join(passage.sentences))),
        key=lambda quotes: _overlap(question, quotes[0].sentence),
        default=[telling_quote(question, passage)],
    )


def _matches(wanted: str, text: str) -> Iterator[re.Match[str]]:
    """As whole words and numbers, in any case."""
    parts = with_plain_marks(composed(wanted.rstrip(".") or wanted)).split()
    pattern = r"(?<!\w)(?<!\d[.,])" + r"\s+".join(map(re.escape, parts)) + r"(?!\w|[.,]\d)"
    return re.finditer(pattern, with_plain_marks(text), re.IGNORECASE)


def _overlap(question: str, sentence: str) -> int:
    return len(set(terms(question)) & set(terms(sentence)))
