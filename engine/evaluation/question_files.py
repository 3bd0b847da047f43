"""What measuring and training share: the lines of a file of labelled questions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.jsonl import read_objects

Record = Mapping[str, Any]
Item = TypeVar("Item")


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
    return {p.id: p for p in (paragraph_passage(title, text, hashed) for title, text in context)}


def paragraph_text(record: Record) -> str:
    """Of a line in SQuAD's shape, or in ReCoRD's."""
    return str(record["passage"]["text"] if "passage" in record else record["context"])


def question_text(qa: Record) -> str:
    return str(qa["query" if "query" in qa else "question"].strip())


def paragraph_passage(title: str, sentences: list[str], hashed: bool = False) -> Passage:
    if isinstance(sentences, str):
        raise TypeError("a paragraph of the context must be a list of sentences")
    digest = sha256("".join(sentences).encode()).hexdigest()[:6]
    name = f"{title}#{digest}" if hashed or not title else title
    return Passage(name, name, tuple(sentences), title)
