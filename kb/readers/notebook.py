"""Jupyter notebooks: prose, code, and what the code printed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kb.readers.blocks import Block, Code, Document
from kb.readers.html import html_blocks
from kb.readers.json_data import parsed_json
from kb.readers.markdown import markdown_blocks
from kb.readers.markdown.front_matter import front_matter
from kb.readers.titles import headed

_OBJECT = re.compile(r"\[?<[^<>]*>\]?")  # how a figure prints
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read_notebook(path: Path) -> Document:
    notebook: Any = parsed_json(path)
    cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
    opening = "".join(cells[0].get("source", "")) if cells else ""
    fields, rest = front_matter(opening)
    if fields:
        cells[0]["source"] = rest
    blocks = [block for cell in cells for block in _cell_blocks(cell)]
    title = fields.get("title") or notebook.get("metadata", {}).get("title")
    return Document(blocks, str(title)) if title else headed(path, blocks)


def _cell_blocks(cell: dict[str, Any]) -> Iterator[Block]:
    source = "".join(cell.get("source") or cell.get("input") or "")
    yield from [Code(source)] if cell["cell_type"] == "code" else markdown_blocks(source, {})
    for output in cell.get("outputs", ()):
        forms = {
            name: "".join(text) for name, text in output.get("data", {}).items() if "text/" in name
        }
        if "text/markdown" in forms:
            yield from markdown_blocks(forms["text/markdown"], {})
        elif "text/html" in forms:
            yield from html_blocks(forms["text/html"])
        elif output.get("name") != "stderr":
            printed = forms.get("text/plain") or "".join(output.get("text", ""))
            yield from (
                [] if _OBJECT.fullmatch(printed.strip()) else [Code(_COLOUR.sub("", printed))]
            )
