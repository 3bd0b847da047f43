"""Model-labelled questions about the public collections, with none of their text.

A line names its sentences by digests, and its answers by the places of their words, so it means
something only beside the collection.
"""

import json
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from engine.training.quoted import passages_at
from kb.passage import Passage

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))


def sentence_digest(file: str, sentence: str) -> str:
    return blake2b(f"{file}\n{sentence}".encode(), digest_size=4).hexdigest()


def written_questions(collections: Path) -> Iterator[dict[str, Any]]:
    """With their `quotes`. One whose sentence is now read in another way is left out."""
    for path in FILES:
        source, known = (collections / path.stem).resolve(), dict[str, tuple[Passage, str]]()
        for passage in passages_at(source):
            file = Path(passage.source).relative_to(source).as_posix()
            known |= {sentence_digest(file, s): (passage, s) for s in reversed(passage.sentences)}
        for number, line in enumerate(map(json.loads, path.read_bytes().splitlines())):
            if all(digest in known for digest in line["in"]):
                labels = _labels(line, [known[digest] for digest in line["in"]])
                yield {"_id": f"{path.stem}-{number}", "source": str(source), **labels}


def shown(cited: Sequence[tuple[Passage, str]]) -> str:
    """The text that an answer's places are counted in."""
    return " ".join([*(sentence for _, sentence in cited), *(p.caption for p, _ in cited)])


def _labels(line: dict[str, Any], cited: list[tuple[Passage, str]]) -> dict[str, Any]:
    quotes = [sentence for _, sentence in cited]
    spans = [shown(cited)[start:end] for start, end in line.get("at", ())]
    return {
        "question": line["question"],
        "type": line["type"],
        "answer": line.get("answer") or ", ".join(spans) or " ".join(quotes),
        "files": sorted({passage.source for passage, _ in cited}),
        "quotes": quotes,
        "items": spans if line["type"] == "list" else [],
    }
