"""Model-labelled questions of two to four hops over MuSiQue's training paragraphs.

A line names its paragraphs by digests, so it means something only beside that set.
"""

import json
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from engine.evaluation.question_files import paragraph_passage

Record = dict[str, Any]
_FILE = Path(__file__).with_name("questions.jsonl")


def page_digest(title: str, text: str) -> str:
    return blake2b(f"{title}\n{text}".encode(), digest_size=4).hexdigest()


def written_chains(musique: Sequence[Record]) -> Iterator[Record]:
    """In HotpotQA's shape. The look-alikes of the last paragraph are the distractors."""
    pages = {
        page_digest(title, " ".join(text)): ([title, text], record["context"])
        for record in musique
        for title, text in record["context"]
    }
    for number, line in enumerate(map(json.loads, _FILE.read_bytes().splitlines())):
        if all(digest in pages for digest in line["in"]):
            gold = [pages[digest][0] for digest in line["in"]]
            others = [page for page in pages[line["in"][-1]][1] if page not in gold]
            yield {
                "_id": f"written-{number}",
                "question": line["question"],
                "answer": line["answer"],
                "context": gold + others,
                "granularity": "paragraph",
                "gold_passages": [paragraph_passage(t, text, True).id for t, text in gold],
                "question_decomposition": [{"answer": x} for x in [*line["via"], line["answer"]]],
            }
