"""Rewrites a page's source before it is parsed, and leaves its code alone."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

_FLAGS = re.VERBOSE | re.MULTILINE
_CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?:[^`\n]|\n(?!\s*\n)|(?!(?P=ticks))`)+?(?P=ticks)"
_compiled = cache(re.compile)


class Rule(NamedTuple):
    sign: str  # a pattern that is quick to look for, and that every match has
    pattern: str  # verbose, with ^ and $ at each line
    becomes: str | Callable[[re.Match[str]], str] = ""


def rewritten(source: str, rules: Sequence[Rule], code_lines: Callable[[str], set[int]]) -> str:
    needed = [rule for rule in rules if _is_needed(rule, source)]
    if not needed:
        return source
    kept = code_lines(source)
    runs = groupby(enumerate(source.split("\n")), key=lambda line: line[0] in kept)
    texts = ((is_code, "\n".join(line for _, line in run)) for is_code, run in runs)
    return "\n".join(text if is_code else applied(needed, text) for is_code, text in texts)


def applied(rules: Sequence[Rule], text: str) -> str:
    def replaced(match: re.Match[str]) -> str:
        if match["ticks"]:
            return match[0]
        return match.expand(becomes) if isinstance(becomes, str) else becomes(match)

    for _, pattern, becomes in rules:  # noqa: B007
        text = _beside_code(pattern).sub(replaced, text)
    return text


def _is_needed(rule: Rule, source: str) -> bool:
    return bool(
        _compiled(rule.sign, 0).search(source) and _compiled(rule.pattern, _FLAGS).search(source)
    )


@cache
def _beside_code(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})|{_CODE_SPAN}", _FLAGS)
