"""Reads the questions of a gold file, with what they should get."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from engine.evaluation.question_files import (
    Record,
    context_passages,
    paragraph_text,
    question_text,
    read_questions,
)
from engine.evaluation.serving import Wanted
from kb.errors import InputError


@dataclass
class Gold:
    line: dict[str, Any]  # as `ask --batch` takes it
    answers: list[str]  # "" where the right answer is "I don't know"
    passages: list[str] = field(default_factory=list)
    support: set[tuple[str, int]] | None = None
    category: str | None = None
    is_fact: bool = False  # the answers are one set of values, not alternatives
    is_table: bool = False  # and they are cells, as those are written
    quotes: list[str] | None = None
    items: list[str] = field(default_factory=list)
    source: Path | None = None  # the file, folder or index that it is asked of

    @property
    def wanted(self) -> Wanted:
        return Wanted([*filter(None, self.answers)], self.category, self.quotes or (), self.items)


def read_gold(
    path: Path, limit: int | None = None, *, own_context: bool = False, own_text: bool = False
) -> list[Gold]:
    """With `own_text`, only a `context` that is one text is kept, and not a list of paragraphs."""

    def of_question(record: Record) -> Gold:
        is_text = own_text and isinstance(record.get("context"), str)
        gold = _of_question(record, own_context or is_text)
        gold.source = path.parent / record["source"] if "source" in record else None
        return gold

    golds = list(islice(read_questions(path, of_question, _of_paragraph), limit))
    if not golds:
        raise InputError(f"{path}: no questions in it")
    return golds


def _of_paragraph(record: Record) -> Iterator[Gold]:
    for qa in record["qas"]:
        line = {"id": qa["id"], "question": question_text(qa), "context": paragraph_text(record)}
        yield Gold(line, [answer["text"].strip() for answer in qa["answers"]] or [""])


def _of_question(record: Record, own_context: bool) -> Gold:
    line = {"id": record.get("_id", record.get("id")), "question": record["question"]}
    if "answers" in record:
        values = [str(value) for value in record["answers"] or ()]
        category = record.get("shape") or record.get("type")
        return Gold(line, values, category=category, is_fact=True, is_table="database" in record)
    answers = [
        (text or "").strip() for text in (record["answer"], *record.get("answer_aliases", ()))
    ]
    gold = Gold(line, answers, list(record.get("gold_passages", ())), None, record.get("type"))
    if "quotes" in record:
        gold.quotes, gold.items = list(record["quotes"]), list(record.get("items", ()))
    if record.get("granularity") == "sentence":
        gold.support = {(title, number) for title, number in record["supporting_facts"]}
    if own_context and isinstance(record["context"], str):
        line["context"] = record["context"]
    elif own_context:
        passages = context_passages(record["context"], gold.passages).values()
        line["context"] = [
            {"id": p.id, "title": p.title, "sentences": p.sentences} for p in passages
        ]
    return gold
