"""A correction as an answer, as a line of a list, and as a labelled question."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.answers import Answer, Evidence, Fact, Value, cite
from engine.corrections.grounds import Standing
from engine.corrections.quoting import is_verdict
from kb.corrections import Correction, question_key
from kb.passage_store import digest
from kb.tables.schema import NAMESPACE

if TYPE_CHECKING:
    from torch_geometric.data import Data

CORRECTED = NAMESPACE + "corrected"  # the predicate of the line that names a whole file


def as_answer(held: Standing) -> Answer:
    own = held.correction
    answer = Answer(question=own.question, source="correction", graphs={"cognitive": _graph(held)})
    if own.answer is not None:
        answer.text, answer.kind, answer.confidence = own.answer, _kind(own), 1.0
        answer.values = [Value(text, text) for text in own.items or [own.answer]]
        answer.evidence = _evidence(held)
        answer.passages = list(dict.fromkeys(passage.id for passage in held.passages))
    return answer


def as_line(own: Correction, held: Standing | None) -> dict[str, Any]:
    documents = [item.document for item in (held.passages if held else own.quotes)]
    file = held.file if held else own.file
    return {
        "question": own.question,
        "answer": own.answer,
        "made": own.made,
        "holds": held is not None,
        "documents": list(dict.fromkeys(filter(None, [file, *documents]))),
        "quotes": _sentences(own),
    }


def as_label(held: Standing, folder: Path | None) -> dict[str, Any]:
    """Training reads a `folder` as the source. With none, it has only the quoted passages."""
    own = held.correction
    types = {"list": "list", "boolean": "yesno", "quote": "explain", "span": "single"}
    text = "\n\n".join(dict.fromkeys(passage.text for passage in held.passages))
    return {
        "id": f"correction-{digest(question_key(own.question))}",
        "question": own.question,
        "answer": own.answer or "",
        "type": types[_kind(own)] if own.answer else "unanswerable",
        "quotes": _sentences(own),
        **({"items": list(own.items)} if own.items else {}),
        **({"source": str(folder)} if folder else {"context": text}),
    }


def _kind(own: Correction) -> str:
    if own.items:
        return "list"
    return "boolean" if is_verdict(own.answer or "") else "quote" if own.quotes[1:] else "span"


def _sentences(own: Correction) -> list[str]:
    return list(dict.fromkeys(quote.sentence.strip() for quote in own.quotes))


def _evidence(held: Standing) -> list[Evidence | Fact]:
    own = held.correction
    if not own.quotes:
        text = f"corrected on {own.made}, from all of {Path(held.file).name}"
        return [Fact(Path(held.file).as_uri(), CORRECTED, own.answer or "", text, held.file)]
    quoted = zip(own.quotes, held.passages, strict=True)
    return [cite(p, p.sentences.index(quote.sentence), quote.span) for quote, p in quoted]


def _graph(held: Standing) -> "Data":
    from graphs.cognitive import CognitiveGraph, Reason
    from graphs.links import QUESTION

    own = held.correction
    graph = CognitiveGraph(own.question)
    passages = list(map(graph.passage_node, held.passages))
    for node in passages:
        graph.connect(QUESTION, node, Reason("correction"))
    for node in (passages or [QUESTION]) if own.answer else ():
        graph.connect(node, graph.answer_node(own.answer or ""), Reason("correction"))
    graph.data.chosen = list(range(len(graph)))
    return graph.data
