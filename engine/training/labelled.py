"""Reads labelled questions in the shapes of HotpotQA, SQuAD, ReCoRD and bare sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.jsonl import read_objects
from kb.text.sentences import split_sentences

Record = Mapping[str, Any]
Item = TypeVar("Item")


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


def read_questions(
    path: Path,
    of_question: Callable[[Record], Item],
    of_paragraph: Callable[[Record], Iterator[Item]],
) -> Iterator[Item]:
    """A line is one question, or a paragraph with several."""
    for place, record in read_objects(path):
        try:
            yield from of_paragraph(record) if "qas" in record else [of_question(record)]
        except KeyError as error:
            raise InputError(f"{place}: a labelled question needs {error}") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{place}: not a labelled question ({error})") from error


def context_passages(context: Sequence[Any], gold_ids: Iterable[str]) -> dict[str, Passage]:
    """Where titles repeat, an id is the title and a hash of the text."""
    hashed = not {title for title, _ in context}.issuperset(gold_ids)
    return {p.id: p for p in (_passage(title, text, hashed) for title, text in context)}


def paragraph_text(record: Record) -> str:
    """Of a line in SQuAD's shape, or in ReCoRD's."""
    return str(record["passage"]["text"] if "passage" in record else record["context"])


def question_text(qa: Record) -> str:
    return str(qa["query" if "query" in qa else "question"].strip())


def _from_question(record: Record) -> Labelled:
    question = record["question"].strip()
    answers = [a.strip() for a in (record["answer"] or "", *record.get("answer_aliases", ()))]
    item = Labelled(str(record.get("_id", record.get("id", question))), question, [])
    item.answers, item.category = list(filter(None, answers)), record.get("type")
    if "sentences" in record:
        item.gold, item.loose = [_passage("", [text]) for text in record["sentences"]], True
        return item
    facts = {(title, int(number)) for title, number in record.get("supporting_facts", ())}
    item.gold_ids = record.get("gold_passages") or sorted({title for title, _ in facts})
    context = record.get("context", [])
    if isinstance(context, str):
        item.gold = [_passage("", split_sentences(context))]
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
    passage = _passage(title, split_sentences(paragraph_text(record)), hashed=True)
    for qa in record["qas"]:
        answers = [answer["text"] for answer in qa["answers"]]
        yield Labelled(str(qa["id"]), question_text(qa), answers, [passage])


def _passage(title: str, sentences: list[str], hashed: bool = False) -> Passage:
    if isinstance(sentences, str):
        raise TypeError("a paragraph of the context must be a list of sentences")
    digest = sha256("".join(sentences).encode()).hexdigest()[:6]
    name = f"{title}#{digest}" if hashed or not title else title
    return Passage(name, name, tuple(sentences), title)
