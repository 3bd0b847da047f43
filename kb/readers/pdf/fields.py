"""What was typed into a PDF's form, or onto its page, as words where it stands."""

from collections.abc import Iterator, Sequence
from typing import Any

from pdfminer.psparser import PSLiteral
from pdfminer.utils import decode_text
from pdfplumber.utils.pdfinternals import resolve

from kb.readers.pdf.words import Box, Word, box_of

_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16
_SIZE = 10.0
_NEAR = 30  # points, between a tick box and its label
_DEEPEST_FIELD = 20


def with_fields(words: Sequence[Word], page: Any) -> list[Word]:
    """Each value follows its label. One with no label beside it has the field's own name."""
    placed = list(words)
    for box, name, value, is_tick in _fields(page):
        middle = box.top + min(box.bottom - box.top, 2.5 * _SIZE) / 2
        level = [
            w for w in placed if not w.turn and abs((w.box.top + w.box.bottom) / 2 - middle) < _SIZE
        ]
        left = max(
            (w for w in level if w.box.left < box.left), key=lambda w: w.box.left, default=None
        )
        right = next((w for w in level if 0 < w.box.left - box.left < _NEAR), None)
        if is_tick and right:
            placed[placed.index(right)] = right._replace(
                text=f"[{'x' if value else ' '}] {right.text}"
            )
            continue
        value = (value or "No") if is_tick else value
        if left:
            label = left.text.rstrip("_.")
            text = f"{label}{'' if label[-1:] in ':?' else ':'} {value}\n"
            placed[placed.index(left)] = left._replace(text=text)
        else:
            own = Box(box.left, middle - _SIZE / 2, box.right, middle + _SIZE / 2)
            above = [n for n, word in enumerate(placed) if word.box.bottom <= middle]
            word = Word(f"{name}: {value}\n" if name else f"{value}\n", own, own, _SIZE)
            placed.insert(max(above, default=-1) + 1, word)
    return placed


def _fields(page: Any) -> Iterator[tuple[Box, str, str, bool]]:
    for note in page.annots:
        stated, box = note["data"], box_of(note)
        kind, flags = _text(stated.get("Subtype")), _inherited(stated, "Ff") or 0
        name = _text(_inherited(stated, "TU") or _inherited(stated, "T")).replace("_", " ")
        if kind == "FreeText" and (value := _text(stated.get("Contents"))):
            yield box, "", value, False
        elif kind != "Widget" or flags & (_PASSWORD | _PUSH_BUTTON):
            continue
        elif _text(_inherited(stated, "FT")) == "Btn":
            state = _text(stated.get("AS") or _inherited(stated, "V"))
            is_on = state not in ("", "Off")
            if is_on or not flags & _RADIO:
                yield box, name, (state if flags & _RADIO else "Yes") if is_on else "", True
        elif value := _shown_choice(_inherited(stated, "V"), _inherited(stated, "Opt")):
            yield box, name, value, False


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if not isinstance(field, dict) or key in field:
            break
        field = resolve(field.get("Parent"))
    return resolve(field.get(key)) if isinstance(field, dict) else None


def _shown_choice(value: Any, options: Any) -> str:
    """A list may store a code for what it shows."""
    pairs = (option for option in map(resolve, options or ()) if isinstance(option, list))
    shown = {_text(pair[0]): _text(pair[-1]) for pair in pairs}
    chosen = map(_text, value if isinstance(value, list) else [value])
    return ", ".join(shown.get(text, text) for text in chosen if text)


def _text(value: Any) -> str:
    value = value.name if isinstance(value := resolve(value), PSLiteral) else value
    text = decode_text(value) if isinstance(value, bytes) else value
    return " ".join(text.split()) if isinstance(text, str) else ""
