"""A cell's value as its number format shows it, with every digit kept and dates in ISO form."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|(\[[^\]]*\])|[_*].|(General|E[-+]0+|.)', re.I
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = "0#?"


class _Token(NamedTuple):
    text: str
    is_literal: bool


def shown(value: object, form: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
        return _number(number, form) if number.is_finite() else str(value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        text = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}"
        return f"{text}:{seconds:02}" if seconds or "s" in form.lower() else text
    if isinstance(value, time):
        has_seconds = value.second or value.microsecond or "s" in form.lower()
        return value.isoformat("auto" if has_seconds else "minutes")
    if isinstance(value, datetime) and value.time() != time():
        return f"{value.date()} {shown(value.time(), form)}"
    if isinstance(value, date):
        is_month = value.day == 1 and "y" in form.lower() and "d" not in form.lower()
        return value.isoformat()[: 7 if is_month else 10]
    return "" if value is None else str(value)


def _number(value: Decimal, form: str) -> str:
    if form in ("General", "", "@"):
        return f"{value:f}"
    tokens, is_signed = _section(value, form)
    places = [
        n for n, t in enumerate(tokens) if not t.is_literal and t.text[0] in f"{_DIGITS}GgEe@"
    ]
    if not places:  # such as "Yes";;"No", or a dash for nothing
        text = _literal(tokens).strip()
        return text if any(map(str.isalpha, text)) else f"{value:f}"
    before, after = _literal(tokens[: places[0]]), _literal(tokens[places[-1] + 1 :])
    middle = tokens[places[0] : places[-1] + 1]
    pattern = "".join(token.text for token in middle if not token.is_literal)
    codes = "".join(token.text for token in tokens if not token.is_literal)
    value = value.scaleb(2 * codes.count("%"))
    if any(map(str.isalpha, after)) and (commas := re.search(r"[0#?](,+)(?![0#?,])", codes)):
        value = value.scaleb(
            -3 * len(commas[1])
        ).normalize()  # in thousands or millions, and says so
    if value < 0:
        before, after = before.replace("(", "").replace("-", ""), after.replace(")", "").rstrip("-")
    elif not value:
        before = before.replace("-", "")
    is_template = any(t.is_literal or t.text in "- )" for t in middle) and "/" not in pattern
    if is_template and value == int(value) and "." not in pattern:
        digits = _in_template(str(abs(int(value))), middle)
    else:
        digits = _digits(abs(value), pattern)
    return f"{'-' * (value < 0 and is_signed)}{before}{digits}{after}".strip()


def _digits(value: Decimal, pattern: str) -> str:
    whole, _, fraction = re.sub(r"[Ee].*", "", pattern).partition(".")
    decimals = max(-int(value.normalize().as_tuple().exponent), fraction.count("0"))
    if "," in whole.rstrip(","):
        return f"{value:,.{decimals}f}"
    width = whole.count("0") + (decimals and decimals + 1)  # a code keeps its leading zeros
    return f"{value:0{width or 1}.{decimals}f}"


def _in_template(digits: str, template: list[_Token]) -> str:
    """A telephone number, or the like."""
    text = ""
    for token in reversed(template):
        if token.is_literal or token.text not in _DIGITS:
            text = token.text + text
        else:
            text, digits = (digits[-1:] or "0" * (token.text == "0")) + text, digits[:-1]
    return digits + text


def _section(value: Decimal, form: str) -> tuple[list[_Token], bool]:
    """The part of the format for this value, and whether a minus must still be shown."""
    sections = _sections(form)[:3]
    if any(condition for condition, _ in sections):
        fitting = (t for c, t in sections if not c or _TESTS[c[1]](value, Decimal(c[2])))
        return next(fitting, sections[0][1]), True
    place = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[place if place < len(sections) else 0][1]
    is_worded = place == 1 < len(sections) and _words(tokens) != _words(sections[0][1])  # "CR"
    return tokens, not is_worded


@lru_cache(maxsize=256)
def _sections(form: str) -> list[tuple[re.Match[str] | None, list[_Token]]]:
    sections: list[tuple[re.Match[str] | None, list[_Token]]] = [(None, [])]
    for quoted, escaped, currency, bracketed, code in _TOKEN.findall(form):
        if code == ";":
            sections.append((None, []))
        elif condition := _CONDITION.fullmatch(bracketed):
            sections[-1] = condition, sections[-1][1]
        elif text := quoted or escaped or currency or code:
            sections[-1][1].append(_Token(text, not code or (code.isalpha() and len(code) == 1)))
    return sections


def _literal(tokens: list[_Token]) -> str:
    return "".join(token.text for token in tokens if token.is_literal or token.text not in ",.")


def _words(tokens: list[_Token]) -> list[str]:
    return re.findall(r"[^\W\d]+", "".join(token.text for token in tokens if token.is_literal))
