"""Makes any text safe to print."""

import re

_CONTROLS = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey or XML refuse. Offsets are kept."""
    return _CONTROLS.sub(" ", text)
