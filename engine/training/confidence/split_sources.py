"""Sources in which one hop of a question is only in the text, and the other only in the facts."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple, serialize

from kb.passage_store import digest
from kb.text.names import likeness, plain_title

Record = dict[str, Any]
_LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
_OTHER_PARAGRAPHS = 3


def split_source(
    chains: Sequence[Record], others: Sequence[Record], hop: int, folder: Path
) -> Iterator[Record]:
    """Writes the source, with that hop of 2Wiki's `chains` as facts, and gives their questions."""
    facts, in_text = ({tuple(q["evidences"][n]) for q in chains} for n in (hop, 1 - hop))
    hidden = {_page_of(question, hop) for question in chains}
    facts |= {tuple(triple) for q in others for triple in q.get("evidences", ())} - in_text
    pages = {
        title: sentences
        for question in chains
        for number, (title, sentences) in enumerate(question["context"])
        if title not in hidden
        and (number < _OTHER_PARAGRAPHS or title in question["gold_passages"])
    }
    folder.mkdir(exist_ok=True)
    lines = (json.dumps({"id": t, "title": t, "sentences": text}) for t, text in pages.items())
    (folder / "pages.jsonl").write_text("\n".join(lines))
    serialize((t for fact in sorted(facts) for t in _triples(*fact)), folder / "facts.nt")
    for question in chains:
        yield {key: question[key] for key in ("_id", "question", "answer")} | {
            "source": folder.name
        }


def _page_of(question: Record, hop: int) -> str:
    subject = question["evidences"][hop][0]
    return str(max(question["gold_passages"], key=lambda t: likeness(plain_title(t), subject)))


def _triples(subject: str, relation: str, value: str) -> Iterator[Triple]:
    one, link, other = (NamedNode(f"urn:x:{digest(name)}") for name in (subject, relation, value))
    yield Triple(one, link, other)
    for node, name in ((one, subject), (link, relation), (other, value)):
        yield Triple(node, _LABEL, Literal(name))
