"""What typography adds to text, and a model would misread: odd spaces, note marks, exponents."""

import re
import unicodedata
from collections.abc import Container

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
# What Word stores for the commonest signs of the fonts Wingdings and Symbol.
_STAND_INS = str.maketrans(
    "\uf0fc\uf0fb\uf0fe\uf0fd\uf0a8\uf0b1\uf06d\uf0b0\uf0b4\uf0a3\uf0b3\uf0b7\u2011",
    "✓✗☑☒☐±\u03bc°\xd7≤≥•-",
)
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RAISE, _LOWER = (
    str.maketrans(*pair)
    for pair in [("0123456789-", _RAISED_DIGITS), (_RAISED_DIGITS, "0123456789-")]
)
_TYPED_RAISED = re.compile(f"[{_RAISED_DIGITS}]+")
_MARK = re.compile(r"[\[(]?(\d{1,3}|[a-z]|[ivx]{2,4})([,\u2013 ]+\d{1,3})*[\])]?|[*†‡§¶]+|\[.*\]")
_EXPONENT = re.compile(r"[-+]?\d+|[a-z]")
_POWER_BASE = re.compile(r"(?<![\d.,$€£])(\d|10|16|256|1024|1\.\d+)$")
_TYPED_FRACTION = re.compile("([⁰¹²³⁴-⁹]+)[/\u2044]([₀-₉]+)")
_SYMBOL = re.compile(r"(?<![^\W\d])(?<!['\u2019])([^\W\d_]|[cdkmµ]m|ft|in|yd|mi|sec|mol|kg|mc)$")
_GLUED = re.compile(r"st|nd|rd|th|e|er|re|o|TM|SM|[™®©°]")
_NUMBERED = re.compile(r"(?<![^\W_])[A-Z]$")  # "Plan B", which has a note and is not squared


def tidy(text: str) -> str:
    """On one line."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_STAND_INS)
        text = _TYPED_FRACTION.sub(lambda f: unicodedata.normalize("NFKC", f" {f[1]}/{f[2]}"), text)
        text = _TYPED_RAISED.sub(lambda run: raised(_before(run), run[0].translate(_LOWER)), text)
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_lines(text: str) -> str:
    """Keeps the line breaks, but for those that plainly fall inside a sentence."""
    if "\n" not in text:
        return tidy(text)
    lines: list[str] = []
    for line in filter(None, map(tidy, text.split("\n"))):
        if lines and (line[0].islower() or lines[-1][-1] == ","):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return "\n".join(lines)


def raised(before: str, text: str, notes: Container[str] | None = None) -> str:
    """What a superscript after `before` is read as. A note's mark is left out.

    `notes` has the marks that the document explains, where those are known.
    """
    inner, space = text.strip().replace("\u2212", "-"), " " * text[-1:].isspace()
    is_exponent = _EXPONENT.fullmatch(inner) and inner != "1"
    is_unexplained = len(inner) > 1 if notes is None else inner.isdigit() and inner not in notes
    if _GLUED.fullmatch(inner):
        return inner + space
    if is_exponent and before[-1:].isdigit():
        is_power = _POWER_BASE.search(before) or inner[0] in "-+" or is_unexplained
        return f"^{inner}{space}" if is_power else space
    if is_exponent and _SYMBOL.search(before) and not _NUMBERED.search(before):
        return (inner.translate(_RAISE) if inner[-1].isdigit() else f"^{inner}") + space
    if _MARK.fullmatch(inner) or not inner:
        is_isotope = inner.isdigit() and len(inner) > 1 and before.endswith(" ") and not space
        return inner.translate(_RAISE) if is_isotope else space
    return f"{' ' if ' ' in inner or not before[-1:].strip() else '^'}{inner}{space}"


def lowered(before: str, text: str) -> str:
    """A subscript joins a letter, as in CO2, and must not join a number."""
    return f"_{text}" if before[-1:].isdigit() and text[:1].isdigit() else text


def _before(match: re.Match[str]) -> str:
    return match.string[max(match.start() - 20, 0) : match.start()]
