"""Reads labelled questions: with quotations, in HotpotQA's, SQuAD's or ReCoRD's shape, or bare."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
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
from engine.evaluation.serving import Wanted
from engine.training.quoted import passages_at, quoted_passages, quoted_sentences
from kb.passage import Passage
from kb.readers.records import record_passages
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
    values: list[str] = field(default_factory=list)  # what a comparison rests on
    options: list[str] = field(default_factory=list)  # what it compares, in the question's words
    category: str | None = None
    gold_ids: list[str] = field(default_factory=list)
    loose: bool = False  # `gold` holds single sentences, whose passages are unknown
    source: Path | None = None  # the file or folder that it is asked of
    quotes: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)  # of a list
    equals: list[Passage] = field(default_factory=list)  # would do as well as a gold passage
    beside: list[Passage] = field(default_factory=list)  # the sections or rows by the last gold one

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.answers, self.category, self.quotes, self.items)


def read_labelled(paths: Iterable[Path], limit: int | None = None) -> Iterator[Labelled]:
    """At most `limit` questions of each file."""
    for path in paths:
        of_question = partial(_from_question, folder=path.parent)
        yield from islice(read_questions(path, of_question, _from_paragraph), limit)


def _from_question(record: Record, folder: Path) -> Labelled:
    question = record["question"].strip()
    answers = [a.strip() for a in (record["answer"] or "", *record.get("answer_aliases", ()))]
    item = Labelled(str(record.get("_id", record.get("id", question))), question, [])
    item.answers, item.category = list(filter(None, answers)), record.get("type")
    if "quotes" in record:
        return _with_quotes(item, record, folder)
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


def _with_quotes(item: Labelled, record: Record, folder: Path) -> Labelled:
    """If a quotation cannot be found, the question has no gold passages, and is not trained on."""
    item.quotes, item.items = list(record["quotes"]), list(record.get("items", ()))
    item.bridges, item.options, item.values = (
        list(record.get(name, ())) for name in ("bridges", "options", "values")
    )
    if "source" in record:
        item.source = (folder / record["source"]).resolve()
        files = {str(item.source / name) for name in record.get("files", ())}
        passages = [p for p in passages_at(item.source) if p.source in files or not files]
    else:
        document = {"id": item.id, "title": record.get("title", ""), "text": record["context"]}
        passages = list(record_passages(document))
    found = quoted_passages(item.wanted, passages)
    if all(found):
        needed = found[:1] if item.items else found  # a list's other items are found from there
        item.gold = list(dict.fromkeys(own[0] for own in needed))
        item.equals = [p for own in found for p in own if p not in item.gold]
        cited = ((p, n) for p in item.gold for n in quoted_sentences(item.quotes, p))
        item.support = {(p.id, p.first_sentence + number) for p, number in cited} or None
    if not item.source:
        item.distractors = [p for p in passages if p not in item.gold + item.equals]
    return item


def _from_paragraph(record: Record) -> Iterator[Labelled]:
    title = (record.get("title") or "").replace("_", " ")
    passage = paragraph_passage(title, split_sentences(paragraph_text(record)), hashed=True)
    for qa in record["qas"]:
        answers = [answer["text"] for answer in qa["answers"]]
        yield Labelled(str(qa["id"]), question_text(qa), answers, [passage])
