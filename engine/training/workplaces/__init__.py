"""Fictional handbooks and spreadsheets with questions about them, all written by a model.

The public collections have no spreadsheets, and few roles or chains that run across files.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parent
HELD = ("dental-group", "payments-platform", "public-consultancy", "mapping-foundation")  # System 2
TUNE = ("freight-firm", "city-museum")
TAUGHT = tuple(
    sorted({path.parent.name for path in _ROOT.glob("*/questions.jsonl")} - {*HELD, *TUNE})
)


def workplace_questions(names: Iterable[str]) -> Iterator[dict[str, Any]]:
    for name in names:
        lines = (_ROOT / name / "questions.jsonl").read_bytes().splitlines()
        for number, line in enumerate(map(json.loads, lines)):
            quotes = line.get("quotes", [])
            answer = ", ".join(line.get("items", ())) or " ".join(quotes)
            place = {"_id": f"{name}-{number}", "source": str(_ROOT / name / "docs")}
            yield place | {"answer": answer, "quotes": quotes, "items": []} | line
