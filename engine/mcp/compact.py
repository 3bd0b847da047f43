"""Answers and passages in few tokens: what an assistant needs to use them and to cite them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any

from engine.answers import Answer, Evidence, Fact
from engine.listing import Shown, place_of

Json = dict[str, Any]
_VALUES, _CITATIONS, _CHARACTERS = 50, 12, 1500


def of_answer(answer: Answer) -> Json:
    """Without the best guess of an "I don't know", which an assistant would pass on as known."""
    is_long = len(answer.values) > _VALUES
    labels = [value.label for value in answer.values[:_VALUES]]
    rows = [[value.label for value in row] for row in answer.rows[:_VALUES]]
    citations = list(_citations(answer.evidence))
    said = {"columns": answer.columns, "rows": rows} if rows else labels if labels[1:] else None
    return {"answer": said or answer.text} | _stated(
        confidence=round(answer.confidence, 2) if answer.text else None,
        is_correction=answer.source == "correction",
        truncated=answer.truncated or is_long,
        steps=[f"{step.question} → {step.answer}" for step in answer.steps],
        evidence=citations[:_CITATIONS],
        evidence_left_out=max(len(citations) - _CITATIONS, 0),
    )


def of_passage(passage: Shown, *, whole: bool = False) -> Json:
    text = passage["text"]
    is_cut = len(text) > _CHARACTERS and not whole
    score = {"score": round(passage["score"], 2)} if "score" in passage else {}
    return (
        _cited(passage["id"], passage)
        | {"text": f"{text[:_CHARACTERS]}…" if is_cut else text}
        | score
    )


def documents_of(passages: Iterable[Shown]) -> Iterator[Json]:
    for (name, title), own in groupby(passages, lambda p: (p["document"], p["title"])):
        yield _stated(id=name, title=title != name and title, passages=sum(1 for _ in own))


def _citations(evidence: list[Evidence | Fact]) -> Iterator[Json]:
    """A passage's sentences share one."""
    for name, group in groupby(evidence, lambda e: e.passage if isinstance(e, Evidence) else None):
        items = [next(same) for _, same in groupby(group, lambda item: item.text)]
        if name is None:
            facts = (item for item in items if isinstance(item, Fact))
            yield from (_stated(file=fact.source, fact=fact.text) for fact in facts)
        else:
            text = " ".join(item.text.strip() for item in items)
            yield _cited(name, asdict(items[0])) | {"text": text[:_CHARACTERS]}


def _cited(name: str, passage: Shown) -> Json:
    """An id has its file's path in it, unless that file holds many documents."""
    file = passage["file"] != passage["document"] and passage["file"]
    title = passage["title"] != name and passage["title"]
    return _stated(id=name, file=file, title=title, place=place_of(passage))


def _stated(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
