"""Reads labelled questions in the shapes of HotpotQA, SQuAD, ReCoRD and bare sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from engine.evaluation.question_files import (
    Record,
    context_passages,
    paragraph_passage,
    paragraph_text,
    question_text,
    read_questions,
)
from kb.passage import Passage
from kb.text.sentences import split_sentences


@dataclass
class Labelled:
    id: str
    question: str
    answers: list[str]  # empty when the passages hold no answer
    gold: list[Passage] = field(default_factory=list)
    distractors: list[Passage] = field(default_factory=list)
    support: set[tuple[str, int]] | None = field(default=None, repr=False)  # (passage id, sentence)
    bridges: list[str] = field(default_factory=list)  # what the earlier hops arrive at
    values: list[str] = field(default_factory=list)  # the objects of its evidence triples
    category: str | None = None
    gold_ids: list[str] = field(default_factory=list)
    loose: bool = False  # `gold` holds single sentences, whose passages are unknown


def read_labelled(paths: Iterable[Path], limit: int | None = None) -> Iterator[Labelled]:
    """At most `limit` questions of each file."""
    for path in paths:
        yield from islice(read_questions(path, _from_question, _from_paragraph), limit)


def _from_question(record: Record) -> Labelled:
    question = record["question"].strip()
    answers = [a.strip() for a in (record["answer"] or "", *record.get("answer_aliases", ()))]
    item = Labelled(str(record.get("_id", record.get("id", question))), question, [])
    item.answers, item.category = list(filter(None, answers)), record.get("type")
    if "sentences" in record:
        item.gold, item.loose = (
            [paragraph_passage("", [text]) for text in record["sentences"]],
            True,
        )
        return item
    facts = {(title, int(number)) for title, number in record.get("supporting_facts", ())}
    item.gold_ids = record.get("gold_passages") or sorted({title for title, _ in facts})
    context = record.get("context", [])
    if isinstance(context, str):
        item.gold = [paragraph_passage("", split_sentences(context))]
        return item
    passages = context_passages(context, item.gold_ids)
    item.gold = [passages[name] for name in item.gold_ids if name in passages]
    item.gold = item.gold if item.gold_ids else list(passages.values())
    item.distractors = [passage for passage in passages.values() if passage not in item.gold]
    if facts and record.get("granularity", "sentence") == "sentence":
        item.support = facts
    item.bridges = [step["answer"] for step in record.get("question_decomposition", ())][:-1]
    item.values = [value for _, _, value in record.get("evidences", ())]
    return item


def _from_paragraph(record: Record) -> Iterator[Labelled]:
    title = (record.get("title") or "").replace("_", " ")
    passage = paragraph_passage(title, split_sentences(paragraph_text(record)), hashed=True)
    for qa in record["qas"]:
        answers = [answer["text"] for answer in qa["answers"]]
        yield Labelled(str(qa["id"]), question_text(qa), answers, [passage])
