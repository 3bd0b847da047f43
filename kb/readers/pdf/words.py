"""A page's words as a person sees them: the right way up, and without note marks or struck text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import groupby
from typing import Any, NamedTuple

from pdfplumber.page import Page
from pdfplumber.utils.text import extract_words

from kb.readers.characters import raised

Char = dict[str, Any]
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CODE = re.compile(r"\(cid:\d+\)")
_BULLET_CODE = "(cid:127)"
_SKEW = 12  # degrees. Text that slants further is a watermark.
_SMALLER = 0.9


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, other: "Box") -> bool:
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Word(NamedTuple):
    text: str
    box: Box  # as seen with the page turned so that the word is upright
    place: Box  # on the page
    size: float
    is_bold: bool = False
    turn: int = 0


def box_of(thing: Char) -> Box:
    return Box(thing["x0"], thing["top"], thing["x1"], thing["bottom"])


def upright(page: Any) -> Any:
    """The page, turned so that most of its text runs from left to right."""
    turns = Counter(turn for turn in map(_turn, page.chars) if turn is not None)
    if not (turn := max(turns, key=turns.__getitem__, default=0)):
        return page
    stored = copy(page.page_obj)
    stored.rotate = (stored.rotate + turn) % 360
    stored.attrs = stored.attrs | {"Rotate": stored.rotate}
    return Page(page.pdf, stored, page.page_number)


def is_coded(page: Any) -> bool:
    """Whether whole words have codes for letters. A lone code is a bullet, or such a sign."""
    return bool(re.search(r"(\(cid:\d+\)){3}", "".join(char["text"] for char in page.chars)))


def page_words(page: Any) -> Iterator[Word]:
    """In the order in which the file draws them."""
    rules = [box for box in map(box_of, page.lines + page.rects) if box.bottom - box.top < 2]
    for turn, chars in groupby(page.chars, key=_turn):
        if turn is not None:
            shown = [_turned(c, turn) for c in chars if turn or not _is_struck(c, rules)]
            for word in extract_words(
                list(_without_marks(shown)),
                use_text_flow=True,
                return_chars=True,
                x_tolerance_ratio=0.15,
            ):
                yield from _word(word, turn)


def _word(word: Char, turn: int) -> Iterator[Word]:
    chars = word["chars"]
    if text := _CODE.sub("", word["text"].replace(_BULLET_CODE, "•")).translate(_LIGATURES):
        is_bold = all("bold" in str(char["fontname"]).lower() for char in chars)
        size = round(max(char["size"] for char in chars), 1)
        yield Word(text, box_of(word), chars[len(chars) // 2]["place"], size, is_bold, turn)


def _turn(char: Char) -> int | None:
    """How far anticlockwise the letter is turned, if by a right angle."""
    angle = math.degrees(math.atan2(char["matrix"][1], char["matrix"][0]))
    nearest = round(angle / 90) * 90
    return nearest % 360 if abs(angle - nearest) < _SKEW else None


def _turned(char: Char, turn: int) -> Char:
    left, top, right, bottom = place = box_of(char)
    for _ in range(turn // 90):
        left, top, right, bottom = -bottom, left, -top, right
    sides = {"x0": left, "top": top, "x1": right, "bottom": bottom, "doctop": top}
    return char | sides | {"size": bottom - top, "upright": True, "place": place}


def _is_struck(char: Char, rules: Sequence[Box]) -> bool:
    baseline = char["bottom"] - (char["matrix"][5] - char["y0"])
    low, high = (baseline - share * char["size"] for share in (0.5, 0.15))
    middle = (char["x0"] + char["x1"]) / 2
    return any(low < (r.top + r.bottom) / 2 < high and r.left < middle < r.right for r in rules)


def _without_marks(chars: Sequence[Char]) -> Iterator[Char]:
    """What a superscript is read as takes the place, and the line, of the letters before it."""
    place = 0
    while place < len(chars):
        base, end = chars[place], place + 1
        while end < len(chars) and _is_shifted(chars[end], base, chars[end - 1]):
            end += 1
        if end > place + 1:
            before = "".join(char["text"] for char in chars[max(place - 12, 0) : place + 1])
            text = "".join(char["text"] for char in chars[place + 1 : end])
            is_raised = chars[place + 1]["bottom"] < base["bottom"]
            text = raised(before, text) if is_raised else text
            yield base
            yield base | {"text": text, "x0": base["x1"], "x1": chars[end - 1]["x1"]}
        else:
            yield base
        place = end


def _is_shifted(char: Char, base: Char, previous: Char) -> bool:
    size, rise = base["size"], base["bottom"] - char["bottom"]
    if char["size"] > size or not (
        0.2 * size < rise < 0.8 * size or -0.5 * size < rise < -0.04 * size
    ):
        return False
    is_near = -0.3 * size < char["x0"] - previous["x1"] < 0.25 * size
    return bool(is_near and (char["size"] < _SMALLER * size or rise > 0))
